"""What is simulated, and the handle on the engine that does it."""
