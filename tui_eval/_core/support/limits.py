"""Sizes past which input is refused. Each is well above real use."""

FILE_BYTES = 4 * 2**30
COLUMNS = 50_000
CLASSES = 200
CANDIDATES = 20_000
SPLITS = 1_000_000
FITS = 200_000_000
