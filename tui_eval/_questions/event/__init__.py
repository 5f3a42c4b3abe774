"""The risk of an event by a time, from rows that were not all followed that long."""
