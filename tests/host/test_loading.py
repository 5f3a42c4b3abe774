import pytest

from tests.plugin_files import write_plugin
from tui_eval._core.support.errors import InputError
from tui_eval._host.loading import load_plugins

FROZEN = "@dataclass(frozen=True)\n"
RULE = "class Other(api.Rule):\n    def choose(self, standings): ...\n"
ADD_RULE = "registry.add_rule('other', Other)"
FORGETFUL = f"""{FROZEN}class Other(api.Family):
    def fit(self, rows): ...
    def fit_grid(cls, grid, rows): ...
"""


def names(catalogue):
    return {component.name for component in catalogue.components}


def test_the_built_ins_load_through_entry_points_without_a_problem():
    catalogue = load_plugins()
    assert catalogue.find("kfold", "evaluator").origin == "tui-eval"
    assert (catalogue.failed, catalogue.noisy) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        ({"top": "import no_such_module"}, "no_such_module"),
        ({"top": "def ("}, "SyntaxError"),
        ({"top": "raise SystemExit(3)"}, "SystemExit"),
        ({"registering": "1 / 0"}, "ZeroDivisionError"),
        ({"registering": "registry.require_api(99)"}, "upgrade tui-eval"),
        ({"registering": "registry.add_evaluator('bad', Mine)"}, "evaluator from bad.py"),
        ({"registering": "registry.add_evaluator('My Idea', Mine)"}, "lower-case"),
        ({"registering": "registry.add_evaluator('other', Mine())"}, "not an instance"),
        ({"registering": "registry.add_family('other', dict)"}, "tui_eval.api.Family"),
        ({"registering": "registry.add_family('other', Mine)"}, "with add_evaluator"),
        ({"registering": "registry.add_family('other', api.Ensemble)"}, "with add_ensemble"),
        ({"top": FORGETFUL, "registering": "registry.add_family('other', Other)"}, "@classmethod"),
        ({"top": "@api.hookimpl\ndef register(registry): ..."}, "exactly tui_eval_register("),
        ({"top": "import mine"}, "cannot import mine.py beside it"),
        ({"top": "api.option(1, help='', grid=[1, 2])"}, 'grid="1,2,5"'),
        ({"top": "api.option(1, help='', simpler='low')"}, '"lower" or "higher"'),
        ({"top": "api.Traits(tasks=('regression'))"}, '("regression",)'),
        ({"top": "api.Traits(output='proba')"}, "probabilities"),
        ({"top": RULE, "registering": ADD_RULE}, "@dataclass"),
        ({"top": f"{FROZEN}class Other(api.Rule): ...", "registering": ADD_RULE}, "define choose"),
        ({"top": f"{FROZEN}{RULE}    size: int = 1", "registering": ADD_RULE}, "with option("),
    ],
)
def test_a_broken_plugin_is_reported_and_adds_nothing_while_the_rest_load(tmp_path, lines, reason):
    catalogue = load_plugins([write_plugin(tmp_path, "bad", **lines), write_plugin(tmp_path)])
    (problem,) = catalogue.failed
    assert problem.origin == "bad.py"
    assert reason in problem.reason
    assert "Traceback" in problem.traceback
    assert names(catalogue) == names(load_plugins()) | {"mine"}


def test_an_unknown_name_points_to_the_plugin_that_did_not_load(tmp_path):
    catalogue = load_plugins([write_plugin(tmp_path, top="1 / 0")])
    with pytest.raises(InputError, match=r"failed to load: mine\.py"):
        catalogue.find("mine", "evaluator")


def test_a_file_without_the_hook_says_so(tmp_path):
    (tmp_path / "empty.py").write_text("def tui_eval_register(registry): ...")
    assert "@hookimpl" in load_plugins([str(tmp_path / "empty.py")]).failed[0].reason


def test_a_plugin_that_prints_is_loaded_and_reported_and_its_text_is_held_back(tmp_path, capsys):
    catalogue = load_plugins([write_plugin(tmp_path, top="print('hello')")])
    assert "mine" in names(catalogue)
    assert [(p.origin, "hello" in p.reason) for p in catalogue.noisy] == [("mine.py", True)]
    assert capsys.readouterr() == ("", "")


def test_a_file_named_twice_loads_once_and_another_of_its_name_is_reported(tmp_path):
    (tmp_path / "other").mkdir()
    first, second = write_plugin(tmp_path), write_plugin(tmp_path / "other")
    assert not load_plugins([first, first]).failed
    assert "rename" in load_plugins([first, second]).failed[0].reason


def test_a_missing_file_is_the_users_mistake(tmp_path):
    with pytest.raises(InputError, match="no Python file"):
        load_plugins([str(tmp_path / "absent.py")])


def test_the_version_changes_with_the_code(tmp_path):
    def version(top):
        return load_plugins([write_plugin(tmp_path, top=top)]).find("mine", "evaluator").version

    assert version("a = 1") == version("a = 1") != version("a = 2")


def test_installed_plugins_are_isolated_and_hide_no_built_in(tmp_path, monkeypatch):
    write_plugin(tmp_path, "installed")
    write_plugin(tmp_path, "loo")
    for distribution, module in {"a-rival": "loo", "gone": "absent", "good": "installed"}.items():
        info = tmp_path / f"{distribution.replace('-', '_')}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Name: {distribution}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[tui_eval]\nplugin = {module}\n")
    monkeypatch.syspath_prepend(tmp_path)
    catalogue = load_plugins()
    assert [problem.origin for problem in catalogue.failed] == ["gone"]
    assert catalogue.find("installed", "evaluator").origin == "good"
    assert catalogue.find("loo", "evaluator").origin == "a-rival"
    assert catalogue.find("tui-eval.loo", "evaluator").origin == "tui-eval"
