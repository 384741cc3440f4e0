"""What keeps going wrong."""
