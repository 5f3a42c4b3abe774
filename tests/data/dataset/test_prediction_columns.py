import pytest

from tests.data.files import csv_text, dataset_from

P = [0.9, 0.8, 0.7, 0.2]


def scored(folder, name, classes=("no", "yes"), **options):
    """The column, read as the probability of the commoner class, which is not the positive one."""
    content = csv_text(y=[classes[1]] * 3 + [classes[0]], **{name: P})
    dataset = dataset_from(folder, content, score_only=True, predictions=(name,), **options)
    return dataset.predictions[0].values[:, 1].tolist()


@pytest.mark.parametrize("name", [".pred_yes", "prob_yes", "P.Yes", "yes_prob", "xgb_proba_yes"])
def test_a_column_that_names_a_class_is_its_probability(tmp_path, name):
    assert scored(tmp_path, name) == P
    assert scored(tmp_path, name, read_without=("class-in-name",))[0] == pytest.approx(0.1)


@pytest.mark.parametrize("name", [".pred_1", "prob_1", "proba_class_1"])
def test_the_class_may_be_a_number(tmp_path, name):
    assert scored(tmp_path, name, (0, 1)) == P


@pytest.mark.parametrize(
    ("name", "classes"),
    [("y_prob", ("no", "yes")), ("pred_1", (0, 1)), ("model_1", (0, 1)), ("p_not_b", "ab")],
)
def test_other_names_say_nothing_of_the_class(tmp_path, name, classes):
    assert scored(tmp_path, name, classes)[0] == pytest.approx(0.1)


@pytest.mark.parametrize("name", [".pred", ".pred_b"])
def test_the_columns_of_several_classes_are_found_by_their_names(tmp_path, name):
    content = "y,.pred_c,.pred_a,.pred_b\na,0.25,0.5,0.25\nb,0,0,1\nc,1,0,0\n"
    [column] = dataset_from(tmp_path, content, score_only=True, predictions=(name,)).predictions
    assert (column.name, column.values[0].tolist()) == (".pred", [0.5, 0.25, 0.25])
