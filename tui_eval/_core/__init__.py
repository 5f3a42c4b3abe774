"""Plain types and maths. Imports nothing else from the project."""
