"""Reading each file format into a `Table`."""
