"""Three published methods, added to tui-eval as any third party would add them."""

from tui_eval.api import Registry, hookimpl
from tui_eval_example.five_by_two import FiveByTwo
from tui_eval_example.hannan_quinn import HannanQuinn
from tui_eval_example.subspaces import RandomSubspaces


@hookimpl
def tui_eval_register(registry: Registry) -> None:
    registry.require_api(1)
    registry.add_evaluator("example.5x2cv", FiveByTwo)
    registry.add_criterion("example.hannan-quinn", HannanQuinn)
    registry.add_ensemble("example.subspaces", RandomSubspaces)
