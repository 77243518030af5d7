"""Personal exports and title matching."""
