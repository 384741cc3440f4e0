"""Rule candidates, their proof and their matching. Pure."""
