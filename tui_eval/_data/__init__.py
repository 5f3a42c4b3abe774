"""From a file to a `Dataset`, in layers: table, parsing, readers, dataset, profile."""
