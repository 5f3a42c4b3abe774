"""Small tools that know nothing of models: arrays, errors, text, seeds and limits."""
