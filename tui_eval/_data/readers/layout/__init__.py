"""Where a table lies in a file of text cells: its header, its first row and its footer."""
