"""Other tools' stores, one module each, and the way in and out."""
