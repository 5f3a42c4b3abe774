"""Loading plugins, and turning specs into their components."""
