import numpy as np
import pytest

from tests.data.files import dataset_from
from tests.prose import FILLER, reviews
from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.parsing.words import WordCodes
from tui_eval._data.profile import profile_columns
from tui_eval._data.readers.formats import read_table
from tui_eval._store.migrations.reading_rules import LACKING_IN_0_2

RNG = np.random.default_rng(0)
NAMES = [word.title() for word in FILLER]
HAN = [chr(0x4E00 + place) for place in range(60)]


def drawn(words, count, space=" "):
    return space.join(RNG.choice(words, count))


def column_of(make):
    return [make() for _ in range(200)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don’t  BUY,\tok?", ["don't", "buy", ",", "ok", "?"]),
        ("Ｓtraße cafe\u0301", ["strasse", "café"]),
        ("很好用good", ["很", "好", "用", "good"]),
        ("おいしいです。", [*"おいしいです。"]),
        ("बहुत अच्छा", ["बहुत", "अच्छा"]),
        ("ดีมาก", ["ดี", "ม", "า", "ก"]),
        ("ОЧЕНЬ хорошо👍", ["очень", "хорошо", "👍"]),
        ("a\x1b[31m", ["a", "[", "31m"]),
        (" ", []),
    ],
)
def test_words_are_cut_in_any_script(text, words):
    cut = WordCodes.of(["first one", text, "last"])
    assert [cut.spellings[code] for code in cut.first(20)[1] if code] == words


@pytest.mark.parametrize(
    ("name", "cells", "is_text"),
    [
        ("a", column_of(lambda: drawn(FILLER, 9)), True),
        ("a", column_of(lambda: drawn(HAN, 20, "")), True),
        ("a", column_of(lambda: f"{drawn(NAMES, RNG.integers(1, 5))} of {drawn(NAMES, 1)}"), True),
        ("title", column_of(lambda: drawn(NAMES, 3)), True),
        ("a", [drawn(FILLER, 9) if row % 4 else "" for row in range(200)], True),
        ("a", column_of(lambda: f"{drawn(NAMES, 1)}, Mr. {drawn(NAMES, 2)}"), False),
        ("a", column_of(lambda: drawn(FILLER, 3)), False),
        ("a", column_of(lambda: drawn(HAN, 3, "")), False),
        ("full_name", column_of(lambda: f"{drawn(NAMES, 3)} de {drawn(NAMES, 2)}"), False),
        ("rownames", column_of(lambda: drawn(FILLER, 9)), False),
        ("a", column_of(lambda: f"example.org/{drawn(FILLER, 9, '/')}"), False),
        ("a", [drawn(FILLER, 9) for _ in range(25)] * 8, False),
    ],
)
def test_sentences_and_titles_are_text_but_names_and_labels_are_not(tmp_path, name, cells, is_text):
    frame = reviews().drop(columns="review").assign(x=RNG.normal(size=200), **{name: cells})
    dataset = dataset_from(tmp_path, frame.to_csv(index=False))
    assert [feature.name for feature in dataset.features if feature.words] == [name] * is_text
    assert (f'"{name}" is free text' in dataset.reading) == is_text


def test_the_user_and_an_earlier_release_overrule_what_is_found(tmp_path):
    content = reviews().assign(x=np.resize([7, 8, 10], 200)).to_csv(index=False)

    def texts(**options):
        return [f.name for f in dataset_from(tmp_path, content, **options).features if f.words]

    assert texts(text=("x",)) == ["review", "x"]
    assert texts(categorical=("review",)) == []
    old = dataset_from(tmp_path, content, read_without=LACKING_IN_0_2)
    assert old.left_out == (("review", "identifier"),)
    with pytest.raises(InputError, match='Both --categorical and --text name "x"'):
        texts(text=("x",), categorical=("x",))
    with pytest.raises(InputError, match="Remove it from --text"):
        texts(text=("y",))


def test_one_huge_text_is_cut_and_the_run_says_so(tmp_path):
    frame = reviews()
    frame.loc[0, "review"] = "word " * 20_000
    dataset = dataset_from(tmp_path, frame.to_csv(index=False))
    assert dataset.x.shape == (200, 32)
    assert '"review" is free text, read up to word 32' in dataset.reading


def test_the_data_tab_shows_text_as_a_feature_of_words(tmp_path):
    reviews().to_csv(path := tmp_path / "reviews.csv", index=False)
    table = read_table(str(path), study := Study(target="y"))
    review, _ = profile_columns(table, build_dataset(table, study))
    assert (review.kind, review.role) == ("words", "feature")
