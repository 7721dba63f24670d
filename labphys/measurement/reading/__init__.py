"""Tracks and bounce times, from what Tracker, phyphox, Vernier, PASCO and spreadsheets export."""

from .readers import MeasurementWarning, read_bounces, read_track

__all__ = ["MeasurementWarning", "read_bounces", "read_track"]
