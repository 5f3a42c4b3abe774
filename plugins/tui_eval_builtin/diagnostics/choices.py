"""Which classes and rows a diagnostic looks at, where there are too many to look at all."""

import numpy as np

from tui_eval.api import DiagnosticContext, Ints, NotApplicable


def commonest(codes: Ints, most: int) -> Ints:
    """The codes that occur most often, ascending."""
    counts = np.bincount(codes)
    first = np.argsort(-counts, kind="stable")[:most]
    return np.sort(first[counts[first] > 0])


def classes_to_show(context: DiagnosticContext, most: int) -> tuple[list[int], list[str]]:
    """The positive class or else the commonest, and a note if that leaves some out."""
    if context.positive is not None:
        return [context.positive], []
    codes = commonest(context.held_out.predictions.truth, most).tolist()
    notes = ["Each class is taken against all the others."]
    if len(context.classes) > most:
        notes.append(f"These are the {most} commonest classes. The option classes sets how many.")
    return codes, notes


def sample_rows(context: DiagnosticContext, most: int) -> tuple[Ints, list[str]]:
    """Held-out rows, ascending, and a note if that leaves some out."""
    count = len(context.held_out.positions)
    if count <= most:
        return np.arange(count), []
    rows = np.sort(np.random.default_rng(context.seed).choice(count, most, replace=False))
    return rows, [f"It uses {most:,} of those rows, at random. The option rows sets how many."]


def has_model(context: DiagnosticContext) -> bool:
    """Whether the winner was fitted here, and is not a column of predictions."""
    try:
        return not context.from_elsewhere or bool(context.features)
    except NotApplicable:
        return False
