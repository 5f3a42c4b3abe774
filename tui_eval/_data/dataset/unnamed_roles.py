"""Columns whose names plainly give them a role, which would mislead as features."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tui_eval._core.study.study import OPTIONS, Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.target import Target
from tui_eval._data.structure.names import says
from tui_eval._data.table import Column, quoted

_WEIGHT = "(weights?|wts?|wgts?|wght)"
_SAMPLING_WEIGHT = (
    rf"(.* )?(sampling|sample|samp|survey|svy|design|person|household|hh|probability|replicate|rep"
    rf"|raking|raked|post ?strat\w*|non ?response|expansion|importance) ?{_WEIGHT}( ?\d+)?"
    rf"|{_WEIGHT} (sampling|survey|design)|(expansion|weighting|grossing) factor"
    r"|ipt?w|poids de sondage|pond[eé]ration|factor de expansi[oó]n"
    # As Stata and the large public surveys name theirs.
    r"|[pd]weight|anweight|pspwght|fnlwgt|finalwgt|perwt|asecwt|wtfinl|p?wgtp\d*|llcpwt"
    r"|wt(mec|int)(\dyr|prp)|wtss(all|nr|ps)?"
)
_SPAN = "(time|years?|yrs?|months?|mos?|weeks?|days?)"
_EXPOSURE = (
    rf"(earned |policy )?exposures?( {_SPAN})?|expo|{_SPAN} (at risk|exposed|of exposure)"
    rf"|(person|patient|policy|vehicle) ?{_SPAN}|pyears|pyrs"
)
_FOLLOW_UP = (
    rf"follow ?up( ?\(?{_SPAN}\)?)?|(fup?|os|pfs|dfs|rfs|dss|efs|surv|(overall )?survival) ?{_SPAN}"
    rf"|{_SPAN} (of )?(follow ?up|fu|followed)|{_SPAN} to (event|death)|len ?fol"
)


@dataclass(frozen=True, kw_only=True)
class Role:
    option: str
    """The field of `Study` that gives a column this role."""
    noun: str
    names: re.Pattern[str]
    advice: str
    """What the option does, with {flag}, {name} and {target} for it and the two columns."""
    suits: Callable[[Target], bool] = lambda target: True

    def is_plain_in(self, column: Column, target: Target) -> bool:
        """Whether the column is named so, and holds amounts that vary."""
        if column.kind != "number" or not says(self.names, column.name):
            return False
        values = column.distinct
        is_a_flag = len(values) == 2 and values.tolist() == [0, 1]
        return len(values) > 1 and values[0] >= 0 and not is_a_flag and self.suits(target)


def _is_amount(target: Target) -> bool:
    """Counts, or amounts that are often 0. Beside a measurement, an exposure is a dose."""
    y = target.y
    return not target.classes and y.min() >= 0 and (y.min() == 0 or not (y % 1).any())


ROLES = (
    Role(
        option="weight",
        noun="a sampling weight",
        names=re.compile(_SAMPLING_WEIGHT),
        advice="To count each row by it, pass {flag} {name}.",
    ),
    Role(
        option="exposure",
        noun="an exposure",
        names=re.compile(_EXPOSURE),
        advice="If the target is a count over it, pass {flag} {name}.",
        suits=lambda target: len(target.classes) == 2 or _is_amount(target),
    ),
    Role(
        option="event",
        noun="a follow-up time",
        names=re.compile(_FOLLOW_UP),
        advice="To predict the risk by a time T, pass --target {name} {flag} {target} --within T.",
        suits=lambda target: len(target.classes) == 2,
    ),
)


def unnamed_roles(columns: Sequence[Column], target: Target, study: Study) -> dict[Column, str]:
    """Stops the run at a column whose role no option settles. `columns` are those with none.

    Where the study gives that role to another column, as to one of a survey's several weights,
    this one is returned with the reason to leave it out.
    """
    if study.features or not study.reading_rules.named_roles:
        return {}
    found = [(c, role) for role in ROLES for c in columns if role.is_plain_in(c, target)]
    for column, role in found:
        if not getattr(study, role.option):
            name, of_target = quoted(column.name), quoted(study.target or "")
            advice = role.advice.format(flag=OPTIONS[role.option].flag, name=name, target=of_target)
            raise InputError(
                f"Column {name} looks like {role.noun}, which is no feature. {advice} Otherwise "
                "name it in --drop, or in --features to predict from it.",
                role.option,
            )
    return {column: f"also {role.noun}" for column, role in found}
