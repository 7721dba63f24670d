"""What lets plain Python functions be compiled. There is no physics here."""
