from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.preprocessing import StandardScaler
from tui_eval_builtin.families.nonlinear.extra_trees import ExtraTrees

from tests.samples import generated, rows_of
from tui_eval.api import fit_model


@pytest.mark.parametrize(
    ("classes", "columns", "share"), [(0, None, 1.0), (0, 0.5, 0.5), (2, None, "sqrt"), (3, 1, 1.0)]
)
def test_extra_trees_are_scikit_learns(classes, columns, share):
    # Large leaves, as two cuts of a small node can tie and rounding would then choose.
    rows = rows_of(generated(rows=400, columns=5, classes=classes), seed=3)
    new, scaler = generated(columns=5, seed=1).x, StandardScaler().fit(rows.x)
    kind = ExtraTreesClassifier if classes else ExtraTreesRegressor
    peer = kind(4, min_samples_leaf=15, max_features=share, random_state=3)
    peer.fit(scaler.transform(rows.x), rows.y)
    expected = (peer.predict_proba if classes else peer.predict)(scaler.transform(new))
    ours = fit_model(ExtraTrees(size=4, min_leaf=15, columns=columns and float(columns)), rows)
    np.testing.assert_allclose(ours.predict(new), expected, atol=1e-9)


def test_the_last_digits_of_the_target_choose_no_cut():
    """They differ between processors, and in a node of two rows every column's cut ties."""
    rows, new = rows_of(generated(rows=80)), generated(seed=1).x
    in_other_units = replace(rows, y=0.3 * rows.y + 7)
    own, other = (fit_model(ExtraTrees(size=5), r).predict(new) for r in (rows, in_other_units))
    np.testing.assert_allclose(other, 0.3 * own + 7)
