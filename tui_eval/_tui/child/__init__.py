"""The processes that work for the app, so that keys never wait and any fit can be stopped."""
