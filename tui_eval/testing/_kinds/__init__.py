"""The conformance checks of each kind of component."""
