from dataclasses import replace

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from tui_eval_builtin.families.linear import Kernel, kernel
from tui_eval_builtin.families.linear.solvers import newton
from tui_eval_builtin.families.linear.solvers.log_loss import LogLossObjective

from tests.builtin.families.linear.awkward import awkward
from tests.samples import generated, rows_of
from tui_eval.api import fit_model

NEW = generated(seed=1).x


@pytest.mark.parametrize("alpha", [1e-4, 2])
def test_with_every_row_as_a_centre_it_solves_the_kernel_equations(alpha):
    rows = rows_of(awkward("categories"))
    numbers = ~rows.columns.is_level
    z = rows.x.copy()
    z[:, numbers] = StandardScaler().fit_transform(z[:, numbers])
    among, n = rbf_kernel(z, gamma=1 / (2 * 0.7**2 * z.var(axis=0).sum())), len(z)
    # The intercept is free, so the weights sum to 0.
    system = np.block([[among + alpha * np.eye(n), np.ones((n, 1))], [np.ones(n), 0]])
    smoother = np.c_[among, np.ones(n)] @ np.linalg.inv(system)[:, :n]
    model = fit_model(Kernel(width=0.7, alpha=alpha), rows)
    np.testing.assert_allclose(model.predict(rows.x), smoother @ rows.y, atol=1e-7)
    assert model.facts().dof == pytest.approx(np.trace(smoother))


@pytest.mark.parametrize("centres", [15, 500])
@pytest.mark.parametrize("classes", [0, 2, 4])
def test_it_is_ridge_or_logistic_regression_on_nystrom_features(classes, centres):
    dataset = generated(rows=90, classes=classes)
    rows = rows_of(dataset, 1 + np.arange(90) % 3, seed=5)
    scaler = StandardScaler().fit(rows.x, sample_weight=rows.weights)
    z = scaler.transform(rows.x)
    chosen = z[np.random.default_rng(5).choice(90, min(centres, 90), replace=False)]
    features = Nystroem(gamma=1 / 6, n_components=len(chosen)).fit(chosen)
    peer = LogisticRegression(C=1 / 0.3, tol=1e-9, max_iter=10_000) if classes else Ridge(0.3)
    peer.fit(features.transform(z), rows.y, sample_weight=rows.weights)
    expected = (peer.predict_proba if classes else peer.predict)(
        features.transform(scaler.transform(NEW))
    )
    predicted = fit_model(Kernel(alpha=0.3, centres=centres), rows).predict(NEW)
    np.testing.assert_allclose(predicted, expected, atol=2e-3)


def test_a_hessian_for_each_class_leads_to_the_same_fit(monkeypatch):
    rows, family = rows_of(generated(rows=150, classes=5, noise=0.3)), Kernel(width=0.5, alpha=1e-3)
    assert newton._suits_class_blocks(LogLossObjective.of(np.ones((150, 150)), rows)[0])
    by_class = fit_model(family, rows).predict(NEW)
    monkeypatch.setattr(newton, "_suits_class_blocks", lambda loss: False)
    whole = fit_model(family, rows).predict(NEW)
    assert 0 < np.abs(by_class - whole).max() < 5e-3


def test_a_row_far_from_all_others_gets_the_intercept():
    model = fit_model(Kernel(), rows_of(generated()))
    far = model.predict(np.array([[1e3, 0, 0], [0, -1e200, 0]]))
    assert far[0] == pytest.approx(far[1]) and abs(far[0]) < 5


def test_classes_are_refused_where_their_design_would_not_fit(monkeypatch):
    monkeypatch.setattr(kernel, "_MOST_CELLS", 1_000)
    rows = rows_of(generated(classes=2))
    with pytest.raises(ValueError, match="3,600; lower centres"):
        fit_model(Kernel(), rows)
    assert np.isfinite(fit_model(Kernel(), replace(rows, classes=0)).predict(NEW)).all()
