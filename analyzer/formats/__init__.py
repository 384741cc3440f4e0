"""Other tools' learning stores, one module each. Pure."""
