"""The `labphys` command."""
