"""The app. Widgets display `State`, `Session` changes it, and child processes do the work."""
