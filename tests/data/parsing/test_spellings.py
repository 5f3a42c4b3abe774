import numpy as np
import pytest

from tests.data.files import codes_of, csv_text, dataset_from, new_matrix, read_values, table_of
from tui_eval._data.dataset.new_rows import build_test_set

TENURES = ["Owner", "owner", "OWNER ", "Owner", "Social  rent", "Social rent", "Social rent"]
TRAINING = csv_text(tenure=TENURES, y=np.arange(7) + 0.5)


def labels(folder, cells, **options):
    return read_values(folder, csv_text(a=cells, b=range(len(cells))), **options)["a"]


@pytest.mark.parametrize(
    "spellings",
    [
        ["Owner", "owner", "OWNER "],
        ["no", "No", "NO"],
        ["M", "m"],
        ["NY", "ny", "Ny"],
        ["New York", "new  york", "NewYork", "New\u00a0York"],
        ["10-20", "10 - 20"],
        ["McKay", "MCKAY", "mckay"],
        ["Straße", "STRASSE"],
        ["Évry", "évry", "Éｖｒｙ"],
    ],
)
def test_labels_that_differ_in_case_or_spacing_take_the_commonest_spelling(tmp_path, spellings):
    cells = ["other", *spellings, spellings[0]]
    assert labels(tmp_path, cells) == ["other", *[spellings[0]] * (len(cells) - 1)]


@pytest.mark.parametrize(
    "codes",
    [
        ["AA", "Aa", "aa"],
        ["AaBb", "aabb", "AABB"],
        ["mW", "MW", "kW"],
        ["a", "A", "b", "B"],
        ["x7Kq", "X7kq", "z"],
        ["a 1 23", "a 12 3"],
    ],
)
def test_codes_stay_apart(tmp_path, codes):
    assert labels(tmp_path, codes * 2) == codes * 2


def test_a_rare_letter_in_another_case_is_a_slip(tmp_path):
    assert labels(tmp_path, [*"AAAABBBBa"]) == [*"AAAABBBBA"]


def test_the_run_says_what_it_merged_and_does_not_warn(tmp_path):
    dataset = dataset_from(tmp_path, TRAINING)
    assert dataset.features[0].levels == ("Owner", "Social rent")
    assert any('"owner", "OWNER" as "Owner"' in note for note in dataset.reading)
    assert "similar-labels" not in codes_of(dataset)


@pytest.mark.parametrize(
    "options", [{"categorical": ("tenure",)}, {"read_without": ("merged-labels",)}]
)
def test_labels_can_be_kept_as_typed_in_training_and_in_new_rows(tmp_path, options):
    dataset = dataset_from(tmp_path, TRAINING, **options)
    assert len(dataset.features[0].levels) == 5
    assert new_matrix(tmp_path, dataset.features, TRAINING) == dataset.x.tolist()


def test_classes_and_groups_are_merged_too(tmp_path):
    content = csv_text(g=["Ann", "ann", "Bob", "Bob"], x=[3, 1, 4, 2], y=["yes", "No", "YES", "No"])
    dataset = dataset_from(tmp_path, content, group="g")
    assert (dataset.classes, dataset.y.tolist()) == (("No", "yes"), [1, 0, 1, 0])
    assert dataset.info.groups.tolist() == [0, 0, 1, 1]
    assert any('"ann" as "Ann"' in note for note in dataset.reading)


def test_a_test_file_may_spell_labels_and_classes_its_own_way(tmp_path):
    train = dataset_from(tmp_path, "a,y\nOwner,yes\nowner,no\nTenant,no\n")
    test = build_test_set(table_of(tmp_path, "a,y\nOWNER,YES\ntenant,No\n"), train)
    assert (test.x.tolist(), test.y.tolist(), test.warnings) == ([[1, 0], [0, 1]], [1, 0], ())


def test_a_test_file_shares_a_group_that_it_spells_another_way(tmp_path):
    train = dataset_from(tmp_path, "g,x,y\nAnn,1,1.5\nBob,4,2\nBob,2,4\n", group="g")
    test = build_test_set(table_of(tmp_path, "g,x,y\nANN,1,2\nCy,2,3\n"), train, "g")
    assert codes_of(test) == ["leakage"]


def test_a_word_for_a_gap_holds_in_any_case(tmp_path):
    cells = ["Unknown", "unknown", "Na", "K"]
    assert labels(tmp_path, cells, missing=("unknown", "NA")) == [None, None, "Na", "K"]


@pytest.mark.parametrize("seed", range(3))
def test_any_casing_of_words_gives_the_same_rows_the_same_label(tmp_path, seed):
    rng = np.random.default_rng(seed)
    words = rng.choice(["north bay", "eastport", "no", "type 2", "côte"], 60)
    cells = [rng.choice([str.lower, str.upper, str.title])(str(word)) for word in words]
    read = labels(tmp_path, cells)
    assert [label.lower() for label in read] == words.tolist()
    assert len(set(read)) == 5
