"""What the app calls each option of a study, and which tab holds it."""

from tui_eval._core.study.study_option import Group, StudyOption

QUESTION = (
    *("group", "time", "independent", "horizon", "series", "known"),
    *("weight", "exposure", "event", "within", "competing"),
)
"""The options that say what is asked, with which the Plan tab opens."""

_LABELS = {
    "by": "Subgroups",
    "categorical": "Code columns",
    "cost": "Costs",
    "drop": "Left out",
    "evaluators": "Tested by",
    "final": "Final estimate",
    "found": "Found earlier",
    "horizon": "Steps ahead",
    "independent": "Independent rows",
    "interval": "Interval method",
    "known": "Known in advance",
    "metrics": "Scored by",
    "missing": "Words for a gap",
    "naive": "Naive lag",
    "non_negative": "Never below 0",
    "numeric": "Amount columns",
    "positive": "Class to find",
    "predictions": "Rival columns",
    "read_without": "Rules turned off",
    "rounds": "Race rounds",
    "rule": "Rule for the winner",
    "select_by": "Method that picks",
    "splits": "Splits file",
    "task": "Kind of target",
    "test": "Test file",
    "text": "Free text columns",
}


def label_of(option: StudyOption) -> str:
    return _LABELS.get(option.name) or option.name.replace("_", " ").capitalize()


def is_about_data(option: StudyOption) -> bool:
    """Whether the Data tab holds it. The Plan tab holds every other."""
    return option.group in (Group.COLUMNS, Group.READING) and option.name not in QUESTION
