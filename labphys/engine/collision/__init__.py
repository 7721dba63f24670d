"""Where the surfaces are: a gap, a normal and a kind for each one near the ball."""
