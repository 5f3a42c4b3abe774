"""Stage 3: fitting candidates on splits, and keeping their predictions."""
