"""A study of an earlier format spells out what its release assumed."""

import pytest

from tests.flats import command
from tui_eval._core.support.errors import InputError
from tui_eval._store.study_file import open_study


@pytest.fixture
def opened(flats_csv):
    def opened(text, **options):
        (path := flats_csv.with_name("study.toml")).write_text(text)
        return open_study(str(path), options).study

    return opened


def test_only_an_old_study_takes_rows_as_independent_and_keeps_old_reading_rules(opened):
    first, second, third, typed = map(opened, ("format = 1", "format = 2", "format = 3", ""))
    assert [s.independent for s in (first, second, third, typed)] == [True, True, False, False]
    assert set(first.read_without) > set(second.read_without) > set(third.read_without) == set()


@pytest.mark.parametrize("head", ["format = 1", 'format = 2\ndefaults = "0.1"'])
def test_the_first_releases_models_follow_the_target_that_is_used(opened, head):
    text = f'{head}\ndata = "flats.csv"\ntarget = "price"'
    assert opened(text).models[:2] == ("linear", "ridge")
    assert opened(text, target="sold").models[:2] == ("logistic", "lda")
    assert opened(text, effort="quick").models == ()


def test_rows_from_a_pipe_are_not_used_up_to_find_the_task(opened):
    text = 'format = 1\ndata = "-"\ntarget = "price"'
    with pytest.raises(InputError, match="--task"):
        opened(text)
    assert opened(text, task="regression").models[0] == "linear"


def test_kfold_as_the_first_release_spelt_it_still_selects(flats_csv):
    (study := flats_csv.with_name("study.toml")).write_text(
        'format = 1\ndata = "flats.csv"\ntarget = "price"\nfeatures = "area"\nmodels = "linear"\n'
        'evaluators = ["holdout", "kfold folds=3"]\nselect-by = "kfold folds=3 repeats=1"'
    )
    assert command("run", study, "--jobs", "1", "--json").json["select_by"] == "kfold"
