"""Groups of controls that several labs share."""
