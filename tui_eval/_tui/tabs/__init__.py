"""The six tabs, each imported when it is first shown."""
