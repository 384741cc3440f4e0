"""The domain's frozen types."""
