"""A model as data: the names of its classes, its tree of parts, and the pickle of what is left."""
