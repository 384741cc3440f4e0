"""Which failures and patterns recur across campaigns."""
