"""Default grids that span whole powers of ten, so that their values read well."""

import math


def decades(low: float, high: float, per_decade: int = 2) -> str:
    """A spec's range that covers `low` to `high`."""
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))
    return f"log(1e{first},1e{last},{(last - first) * per_decade + 1})"
