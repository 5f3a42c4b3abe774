"""Generated reviews, in which one word of each tells whether it is good."""

import numpy as np
import pandas as pd

FILLER = [f"{start}{end}" for start in "bdfgklmnpr" for end in ("ane", "olt", "urb", "isk")]
GOOD, BAD = ("Lovely", "superb!"), ("awful", "Broken.")


def reviews(rows=200, seed=0, good=GOOD, bad=BAD, filler=FILLER, space=" "):
    rng = np.random.default_rng(seed)
    is_good = rng.random(rows) < 0.5
    texts = [
        space.join(rng.permutation([rng.choice(good if own else bad), *rng.choice(filler, 9)]))
        for own in is_good
    ]
    return pd.DataFrame({"review": texts, "y": np.where(is_good, "yes", "no")})
