import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from tui_eval_builtin.families.linear import Linear, Pls

from tests.builtin.families.linear.awkward import awkward
from tests.samples import dataset_of, generated, rows_of
from tui_eval._core.models.fitting import fit_models
from tui_eval.api import fit_model


@pytest.mark.parametrize("count", [25, 200], ids=["wide", "tall"])
def test_pls_agrees_with_scikit_learn_on_smooth_spectra(count):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(count + 10, 60)).cumsum(axis=1).cumsum(axis=1)
    y = x[:, 20] - 2 * x[:, 25] + x[:, 30] + rng.normal(size=len(x))
    sizes = (7, 1, 20, 3)
    rows = rows_of(dataset_of(x[10:], y[10:]))
    predicted = fit_models([Pls(size=size) for size in sizes], rows).predict(x[:10])
    expected = [PLSRegression(size).fit(rows.x, rows.y).predict(x[:10]) for size in sizes]
    np.testing.assert_allclose(predicted, expected, atol=1e-6)


@pytest.mark.parametrize("dataset", [generated(), awkward("collinear"), awkward("wide")])
def test_past_the_rank_pls_is_least_squares(dataset):
    rows = rows_of(dataset)
    ours, line = fit_model(Pls(size=40), rows), fit_model(Linear(), rows)
    np.testing.assert_allclose(ours.predict(rows.x + 1), line.predict(rows.x + 1), atol=1e-8)
    assert ours.facts().dof == pytest.approx(line.facts().dof)
