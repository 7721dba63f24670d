"""How the surfaces, gravity and the air move the ball. docs/model.md has the equations."""
