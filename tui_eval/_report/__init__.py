"""A result as JSON, tables, Markdown and figures."""
