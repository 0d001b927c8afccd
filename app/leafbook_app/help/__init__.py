"""The user guide and the About box."""
