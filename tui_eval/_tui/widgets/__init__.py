"""Widgets that several tabs or dialogs use."""
