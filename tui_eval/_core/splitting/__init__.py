"""How rows are divided into training and test parts."""
