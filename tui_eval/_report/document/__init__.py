"""The report: one description of its contents, written as HTML and as Markdown."""
