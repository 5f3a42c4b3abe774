"""A neural network with one hidden layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from tui_eval.api import (
    DataShape,
    Facts,
    Family,
    Floats,
    Ints,
    Model,
    Rows,
    Traits,
    option,
    saved_as,
)
from tui_eval_builtin.families.nonlinear.scikit_models import (
    Standardised,
    classes_seen,
    fit_quietly,
    probabilities,
)

_MINIBATCH = 500


@dataclass(frozen=True, kw_only=True)
class Mlp(Family):
    """Neural network: one hidden layer, with weight decay.

    f(x) = b + Σ vⱼ·tanh(bⱼ + wⱼ·z) on standardised columns z, through a softmax for classes. It
    minimises the summed log-loss, or half the squared error of the standardised target, plus
    α/2 times the squared weights. Use it for smooth effects and interactions. Give it enough
    neurons, and let α decide how closely it fits.

    Source: Bishop (1995), Neural Networks for Pattern Recognition.

    French: perceptron multicouche.
    """

    neurons: int = option(10, minimum=1, maximum=10_000, simpler="lower", help="Hidden units")
    alpha: float = option(1.0, minimum=0, simpler="higher", help="Weight decay")
    solver: Literal["lbfgs", "adam"] = option(
        "lbfgs", help="Steps on all rows at once, or on batches, which suits over 10,000 rows"
    )

    sampling_weights = True

    def traits(self) -> Traits:
        return Traits(output="probabilities")

    def fit(self, rows: Rows) -> Model:
        return Standardised.fit(self._fit_network, rows)

    @classmethod
    def default_grid(cls, data: DataShape) -> str:
        if data.rows <= 2_000:
            return "neurons=3,10 alpha=0.1,1,10"
        return "neurons=5,20 alpha=0.1,10" if data.rows <= 10_000 else "neurons=5,20 solver=adam"

    def _fit_network(self, rows: Rows) -> Model:
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        network = (MLPClassifier if rows.classes else MLPRegressor)(
            hidden_layer_sizes=(self.neurons,), activation="tanh", random_state=rows.seed
        )
        if self.solver == "lbfgs":
            network.set_params(solver="lbfgs", alpha=self.alpha, max_iter=1_000, tol=1e-3)
        else:
            # scikit-learn applies the whole penalty to each batch.
            batch = min(_MINIBATCH, len(rows))
            alpha = self.alpha * batch / len(rows)
            network.set_params(
                alpha=alpha, batch_size=batch, learning_rate_init=0.005, n_iter_no_change=3
            )
        converged = fit_quietly(network, rows)
        seen = classes_seen(network)
        return _Network(network.coefs_, network.intercepts_, seen, rows.classes, converged)


@saved_as("network")
@dataclass(frozen=True, eq=False)
class _Network(Model):
    """A fitted network as plain arrays, so that a saved one needs no scikit-learn."""

    weights: Sequence[Floats]
    offsets: Sequence[Floats]
    seen: Ints
    classes: int
    converged: bool

    def predict(self, x: Floats) -> Floats:
        hidden = np.tanh(x @ self.weights[0] + self.offsets[0])
        outputs: Floats = hidden @ self.weights[1] + self.offsets[1]
        return probabilities(outputs, self.seen, self.classes) if self.classes else outputs[:, 0]

    def facts(self) -> Facts:
        return Facts(converged=self.converged)
