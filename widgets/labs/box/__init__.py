"""BoxLab."""
