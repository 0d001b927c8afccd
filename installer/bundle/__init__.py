"""What `start.py package` does: it freezes the app with PyInstaller, and wraps it for this system."""
