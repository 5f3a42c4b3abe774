"""Fitting a family, alone, behind steps or in a blend, and the fitted winner."""
