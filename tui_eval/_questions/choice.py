"""Which question a study asks."""

from tui_eval._core.study.study import Study
from tui_eval._questions.event.question import EventRisk
from tui_eval._questions.exposure import Exposure
from tui_eval._questions.forecast.question import Forecast
from tui_eval._questions.question import Question

QUESTIONS: tuple[type[Question], ...] = (Forecast, EventRisk, Exposure)
"""A study asks the first that it fits. Importing them here lets a saved model name them."""


def question_of(study: Study) -> type[Question]:
    return next((each for each in QUESTIONS if each.is_asked(study)), Question)
