"""Stage 2: which rows a selection uses, and the splits drawn from them."""
