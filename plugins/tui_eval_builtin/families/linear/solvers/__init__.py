"""The numerical methods that fit a linear model on one training part."""
