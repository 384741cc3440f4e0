"""Where rule candidates come from."""
