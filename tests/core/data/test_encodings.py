import pickle
from dataclasses import replace

import numpy as np
import pytest

from tests.samples import dataset_of, with_info
from tests.spies import GIVEN, Watcher, mixed
from tui_eval._core.data import preprocessing as module
from tui_eval._core.data.dataset import Feature
from tui_eval._core.data.preprocessing import Encoding, prepare, reencode
from tui_eval._core.splitting.block import Block
from tui_eval.api import Columns, Split, fit_model, member_fitter

NAN = np.nan
RAW = Encoding(codes=True, gaps=True)
ENCODINGS = [Encoding(codes, gaps) for codes in (False, True) for gaps in (False, True)]


def small():
    features = (
        Feature("colour", ("blue", "green", "red")),
        Feature("size"),
        Feature("shop", ("a", "b", "c", "d"), coded=True),
    )
    x = np.c_[np.eye(3)[[0, 1, 2, 2]], [1, NAN, 3, 5], [1, 3, 0, 3]]
    return dataset_of(x, np.arange(4), features=features)


def test_codes_number_the_levels_of_the_training_part_and_others_are_nan():
    dataset = small()
    rows, preprocessing = prepare(dataset, np.array([0, 1, 1, 1]), 0, Encoding(codes=True))
    assert rows.x.tolist() == [[0, 4, 1], [1, 3, 0], [1, 5, 1]]
    assert rows.columns.is_code.tolist() == [True, False, True]
    assert rows.columns.levels.tolist() == [("green", "red"), (), ("a", "d")]
    unknown = [0, 0, 0, 2, -1]
    new = preprocessing.apply(np.array([dataset.x[0], unknown]))
    np.testing.assert_equal(new, [[NAN, 1, NAN], [NAN, 2, NAN]])


def test_gaps_stay_for_a_family_that_takes_them_and_many_levels_stay_out_without_codes():
    rows, _ = prepare(small(), np.array([0, 1, 1, 1]), 0, Encoding(gaps=True))
    np.testing.assert_equal(rows.x, [[1, 0, NAN], [0, 1, 3], [0, 1, 5]])
    assert rows.columns.names == ["colour=green", "colour=red", "size"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encoding_by_way_of_codes_and_gaps_equals_encoding_at_once(encoding):
    dataset = mixed()
    counts = np.random.default_rng(0).poisson(1, len(dataset)) * (dataset.x[:, 2] == 0)
    expected, directly = prepare(dataset, counts, 0, encoding)
    raw, first = prepare(dataset, counts, 0, RAW)
    rows, second = reencode(raw, encoding)
    asked = first.apply(dataset.x)
    np.testing.assert_equal(rows.x, expected.x)
    np.testing.assert_equal(second.apply(asked) if second else asked, directly.apply(dataset.x))
    np.testing.assert_equal(vars(rows.columns), vars(expected.columns))


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_large_table_is_encoded_in_pieces_to_the_same_values(encoding, monkeypatch):
    dataset, counts = mixed(), np.arange(90) % 3
    at_once = prepare(dataset, counts, 0, encoding)[0].x
    monkeypatch.setattr(module, "_CELLS_AT_ONCE", 50)
    np.testing.assert_equal(prepare(dataset, counts, 0, encoding)[0].x, at_once)


def test_a_family_that_takes_no_codes_sees_no_trace_of_a_many_level_category():
    dataset = mixed()
    without = replace(dataset, x=dataset.x[:, :-1], features=dataset.features[:-1])
    splits = [Split(test=np.arange(20))]
    ours, expected = (Block(each, splits, range(1), all_rows=False) for each in (dataset, without))
    for look in (
        lambda block: (block.x, block.fills(0), block.gappy_columns, vars(block.columns)),
        lambda block: (block.prepared(0)[0].x, block.prepared(0)[1]),
    ):
        np.testing.assert_equal(look(ours), look(expected))


def test_a_member_gets_the_encoding_that_it_asks_for_whatever_its_ensemble_got():
    raw, matrix = (prepare(small(), np.ones(4, int), 0, each)[0] for each in (RAW, Encoding()))
    fit_model(Watcher(), raw)
    assert GIVEN[-1].x.tolist() == matrix.x.tolist()
    member_fitter(Watcher(codes=True), matrix)(np.ones(4), 0)
    assert GIVEN[-1].x.tolist() == [[0, 1], [1, 3], [2, 3], [2, 5]]


def test_columns_as_release_0_1_pickled_or_replaced_them_still_work():
    old = object.__new__(Columns)
    vars(old).update(feature=np.array([0, 1, 1]), is_level=np.array([False, True, True]))
    loaded = pickle.loads(pickle.dumps(old))
    assert loaded.take([0, 2]).is_number.tolist() == [True, False]


def test_columns_refuse_a_field_left_at_its_old_length():
    with pytest.raises(ValueError, match=r'"is_code" has 2.*columns\.take'):
        replace(Columns.numbers(["a", "b"]), feature=np.arange(5), is_level=np.zeros(5, bool))


@pytest.mark.parametrize("places", [[0, 1], [0, 1, 2, 3, 0, 1]])
def test_rows_refuse_times_left_at_their_old_length(places):
    rows, _ = prepare(with_info(small(), times=np.arange(4.0)), np.ones(4, np.intp), 0)
    assert rows.take(places).times.tolist() == places
    fields = {name: getattr(rows, name)[places] for name in ("x", "y", "weights", "origin")}
    with pytest.raises(ValueError, match=r'"times" has 4.*rows\.take'):
        replace(rows, **fields)
