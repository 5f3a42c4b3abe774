"""Reading text as a file, the way that a command does."""

from types import SimpleNamespace

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._data.dataset.new_rows import encode_features
from tui_eval._data.dataset.roles import build_dataset
from tui_eval._data.readers.formats import read_table
from tui_eval._store.model_file import SavedModel
from tui_eval._workflow.predicting import read_new_rows


def csv_text(**columns):
    rows = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def saved(folder, content):
    path = folder / f"file{len(list(folder.iterdir()))}.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return str(path)


def table_of(folder, content, **options):
    return read_table(saved(folder, content), Study(**options))


def dataset_from(folder, content, **options):
    options = {"target": "y", **options}
    return build_dataset(table_of(folder, content, **options), Study(**options))


def values_of(table):
    """Each column as a list of numbers or labels, with None for a gap."""

    def decoded(column):
        levels = None if column.levels is None else column.levels.to_pylist()
        values = table.checked(column).tolist()
        return [None if v != v else levels[int(v)] if levels else v for v in values]

    return {column.name: decoded(column) for column in table.columns}


def codes_of(dataset):
    return [notice.code for notice in dataset.warnings]


def outcome(function, *arguments, **options):
    """What a function gives, or else the message with which it refuses."""
    try:
        return function(*arguments, **options)
    except InputError as error:
        return str(error)


def read_values(folder, content, **options):
    return outcome(lambda: values_of(table_of(folder, content, **options)))


def new_matrix(folder, features, content, **options):
    """The rows that `predict` hands to a model with these features, or the refusal."""
    model = SavedModel(SimpleNamespace(features=features), "a test")

    def encode():
        table = read_new_rows(model, saved(folder, content), Study(**options))
        x, _ = encode_features(table, features)
        return [[None if v != v else v for v in row] for row in x.tolist()]

    return outcome(encode)
