"""Reading files, column roles, data checks and demos."""
