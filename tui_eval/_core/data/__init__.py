"""The rows that are modelled: the dataset, its training parts and their encoding."""
