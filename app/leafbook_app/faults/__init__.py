"""What happens when Leafbook meets an error that it did not expect."""
