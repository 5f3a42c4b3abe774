"""The questions that a study can ask. Each is turned into rows that the engine fits and scores."""
