"""Built-in linear."""
