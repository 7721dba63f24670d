"""Reading real measurements, and fitting the engine to them."""
