"""The columns that a linear family builds from the features."""
