import itertools
import random

from rich.cells import cell_len

from tui_eval._report.labels import shortened


def test_candidates_of_one_grid_keep_the_option_in_which_they_differ():
    sizes = (12, 25, 50, 100, 200, 400)
    labels = [f"calendar | lightgbm size={size} leaves=8 extra-trees=true" for size in sizes]
    assert shortened(labels, 20) == [f"lightgbm size={size} ~" for size in sizes]
    assert shortened(labels, 32)[0] == "calendar | lightgbm size=12 ~"
    assert shortened(labels, 80) == labels


def test_a_scikit_learn_estimator_keeps_its_class():
    labels = [f"sklearn:sklearn.ensemble.RandomForestRegressor max_depth={d}" for d in (2, 3)]
    assert shortened(labels, 34) == [f"RandomForestRegressor max_depth={d}" for d in (2, 3)]
    narrow = shortened(labels, 26)
    assert [(each[:12], each[-3:]) for each in narrow] == [("RandomForest", f"h={d}") for d in "23"]


def test_a_step_tells_candidates_apart_too():
    labels = [f"{steps}clip margin=0.25 | ridge alpha=1" for steps in ("", "log-target | ")]
    assert shortened(labels, 24) == ["clip | ridge alpha=1 ~", "log-target | ridge ~"]


def test_other_text_loses_its_middle():
    assert shortened(["Neighborhood=Northridge_Heights"], 15) == ["Neighbo~Heights"]


def test_any_labels_fit_and_stay_distinct_where_two_options_have_room():
    rng = random.Random(0)
    for _ in range(50):
        shared = [f"option{n}={rng.random():.3f}" for n in range(5)]
        labels = []
        for a, b in itertools.product(range(3), repeat=2):
            words = [*shared[:2], f"a={a}", *shared[2:4], f"b={b}", shared[4]]
            labels.append(f"漢字 | family {' '.join(words)}")
        width = rng.randrange(1, 70)
        short = shortened(labels, width)
        assert max(map(cell_len, short)) <= width
        assert width < len("family a=0 b=0 ~") or len(set(short)) == len(labels)
