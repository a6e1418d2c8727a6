"""Finding what an API is known to refuse, and repairing it."""
