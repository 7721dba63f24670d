"""The catalogue of materials, the ready-made boards and the sample measurements."""
