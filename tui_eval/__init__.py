"""Which model should I use, and how wrong will it really be?"""
