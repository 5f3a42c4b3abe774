"""Running one diagnostic on a generated dataset."""

import numpy as np

from tests.studies import result_of
from tui_eval.api import Split


def diagnosed(dataset, model, diagnostic, **options):
    """The result of a study of one model that runs this diagnostic alone, and its part of that."""
    result = result_of(dataset, model, diagnostics=("none", diagnostic), **options)
    assert "plugin-failed" not in {warning.code for warning in result.warnings}, result.warnings
    (found,) = result.selected.diagnostics.values()
    return result, found


def finding_of(dataset, model, diagnostic, **options):
    _, found = diagnosed(dataset, model, diagnostic, **options)
    assert found.reason is None
    return found.finding


def column(finding, name):
    return [row[name] for row in finding.rows]


def ends(estimate):
    return [estimate.value, estimate.low, estimate.high]


def folds_in_turn(rows, count=4):
    return [Split(test=np.arange(fold, rows, count)) for fold in range(count)]
