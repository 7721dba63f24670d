"""Pictures of boards and balls. Nothing here exerts a force."""
