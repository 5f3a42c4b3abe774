"""The checks that every kind of component takes."""

import pickle

from tui_eval._core.study.options import spell
from tui_eval._core.support.pickling import dumps
from tui_eval.testing._check import (
    Exercise,
    Fault,
    Requirement,
    Skip,
    Subject,
    check,
    during,
    require_agreement,
)
from tui_eval.testing._settings import candidates, methods, samples

_WRITE_REFUSED = ("read-only", "WRITEABLE")
_PICKLING = (
    "Define classes and functions at the top level of the module. Keep no lambda, generator, lock "
    "or open file in a model, nor in a global of a --plugin file."
)


def instances(subject: Subject) -> list[object]:
    if subject.component.kind in ("family", "ensemble", "step"):
        return [each.instance for one in samples(subject) for each in candidates(subject, one)]
    return [each.instance for each in methods(subject)]


@check(
    "options",
    "its defaults and its default grid are valid",
    fix="Give each option a default within its own limits, and write grids as a spec does, "
    'such as "1,2,5" or "log(0.01,100,5)".',
    blocking=True,
)
def options(subject: Subject) -> None:
    for option in subject.component.options:
        with during(f"The default of {option.name}"):
            option.convert(spell(option.default))
    subject.once(instances)


def keeps_input(exercise: Exercise) -> Requirement:
    @check(
        "input",
        "it leaves what it is given unchanged",
        fix="Other candidates and methods share those arrays. Work on a copy: write "
        "x = x - mean for x -= mean, and np.sort(x) for x.sort().",
        blocking=True,
    )
    def look(subject: Subject) -> None:
        try:
            subject.once(exercise)
        except Fault as fault:
            if any(words in str(fault) for words in _WRITE_REFUSED):
                raise
            raise Skip("it did not run to the end") from fault

    return look


def answers(exercise: Exercise, fix: str) -> Requirement:
    @check("shape", "it runs, and answers in the right shape", fix=fix, blocking=True)
    def look(subject: Subject) -> None:
        subject.once(exercise)

    return look


def repeats(exercise: Exercise, source: str = "a fixed seed") -> Requirement:
    @check(
        "repeatable",
        "the same input and seed give the same answer",
        fix=f"Draw random numbers only from {source}, never from np.random's functions, the "
        "random module or the clock. Keep nothing from one call to the next.",
        blocking=True,
    )
    def look(subject: Subject) -> None:
        again = exercise(subject)
        for where, first in subject.once(exercise).items():
            with during(where):
                require_agreement(first, again.get(where, ()), "a second run differs", 1e-12)

    return look


@check("pickle", "it can be sent to a worker", fix=_PICKLING)
def pickles(subject: Subject) -> None:
    for instance in subject.once(instances):
        pickle.loads(pickle.dumps(instance))
    if subject.component.origin.endswith(".py"):
        # Workers cannot import a lone file, so they get its code and the globals that it uses.
        dumps(subject.once(instances))


def standard(exercise: Exercise, fix: str) -> tuple[Requirement, ...]:
    """All of these, in their usual order. `fix` says what shape the answers must have."""
    return options, keeps_input(exercise), answers(exercise, fix), repeats(exercise), pickles
