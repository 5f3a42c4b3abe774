"""What the user asks for: the study's options, and those of each component."""
