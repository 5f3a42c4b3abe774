"""Jobs that run in a child process, and the plain values that they return.

The app imports these modules to name their functions, so each imports what is heavy where it runs.
"""
