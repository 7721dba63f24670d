"""MazeLab."""
