"""What every lab stands on: its life cycle, the stage, charts and file buttons."""
