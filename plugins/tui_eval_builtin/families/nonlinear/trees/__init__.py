"""Growing trees, and holding fitted ones as arrays."""
