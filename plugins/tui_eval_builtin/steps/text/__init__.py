"""The step that reads free text, with its TF-IDF and its solver."""
