import pytest

from tui_eval._core.study.study import Study
from tui_eval._core.support.errors import InputError
from tui_eval._store.study_file import StudyFile, read_study, write_study


def test_a_study_moves_with_its_data(tmp_path):
    (tmp_path / "a" / "runs").mkdir(parents=True)

    def study_in(folder):
        study = Study(
            data=str(folder / "d.csv"), test="/far/t.csv", header_row=0, missing=("", "?")
        )
        return StudyFile(study, (str(folder / "runs" / "mine.py"),))

    write_study(tmp_path / "a/runs/study.toml", study_in(tmp_path / "a"))
    moved = (tmp_path / "a").rename(tmp_path / "b")
    assert read_study(moved / "runs/study.toml") == study_in(moved)


def test_a_file_typed_by_hand_on_windows_is_read(tmp_path):
    lines = ["data = 'demo:wine'", "models = 'knn k=1,3'", "threshold = 0.3", "positive = 1"]
    lines += ["select_by = 'loo'", "fit-timeout = 5"]
    (tmp_path / "s.toml").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_study(tmp_path / "s.toml").study == Study(
        data="demo:wine",
        models=("knn k=1,3",),
        threshold="0.3",
        positive="1",
        select_by="loo",
        fit_timeout=5.0,
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("targt = 'y'", 'Did you mean "target"'),
        ("seed = 1.5", '"seed" must be a whole number'),
        ("seed = true", '"seed" must be a whole number'),
        ("task = 'ranking'", '"regression" or "classification"'),
        ("target = ['a', 'b']", '"target" must be text'),
        ("[models]\nk = 1", '"models" must be text'),
        ("target = y", "not valid TOML.*line 1"),
        ("format = '1'", 'no valid "format"'),
    ],
)
def test_a_mistake_is_named_with_its_file(tmp_path, text, message):
    (tmp_path / "s.toml").write_text(text)
    with pytest.raises(InputError, match=rf"s\.toml.*{message}"):
        read_study(tmp_path / "s.toml")
