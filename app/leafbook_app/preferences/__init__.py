"""The theme, the threads and the number format."""
