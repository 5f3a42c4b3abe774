"""Child processes that run jobs, so that keys never wait and any fit can be stopped."""
