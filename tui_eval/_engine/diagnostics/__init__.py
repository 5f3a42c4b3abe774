"""Running diagnostics on the winner."""
