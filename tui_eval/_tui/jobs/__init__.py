"""What the app asks of a child process, and the plain values that come back.

The app imports these modules to name their functions, so each imports what is heavy where it runs.
"""
