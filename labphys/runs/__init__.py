"""Finished runs: making them, their tables, and their files."""
