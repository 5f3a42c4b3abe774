"""Finding what a table's rows depend on: subjects, time, series, copies and row numbers."""
