"""What the store admits, ranks and prunes, and which failures repeat. Pure."""
