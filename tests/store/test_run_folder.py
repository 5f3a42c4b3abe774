import contextlib
import errno
import itertools
import os
from pathlib import Path

import pytest

from tui_eval._core.support.errors import InputError, RunFailed
from tui_eval._store.run_folder import MODEL, RESULT, STUDY, claim, finished_file

OLD = {RESULT: b"old", MODEL: b"old", "roc.svg": b"old"}
NEW = {RESULT: b"new", MODEL: b"new", "grid.svg": b"new"}


def save(path, files):
    with claim(path) as folder:
        return folder.finish(files)


def visible(path):
    return {f.name: f.read_bytes() for f in path.iterdir() if f.is_file() and f.name[0] != "."}


def test_a_folder_that_holds_something_else_is_left_untouched(tmp_path):
    (tmp_path / "report.md").write_text("my thesis")
    with pytest.raises(InputError, match=r'holds other things, such as "report\.md"'):
        save(tmp_path, NEW)
    assert [file.name for file in tmp_path.iterdir()] == ["report.md"]


def test_a_second_run_is_refused_until_the_first_ends(tmp_path):
    with claim(tmp_path), pytest.raises(InputError, match="Another run is using"):
        save(tmp_path, NEW)
    save(tmp_path, NEW)
    assert visible(tmp_path) == NEW


def test_different_results_move_aside_and_the_users_own_files_stay(tmp_path):
    save(tmp_path, OLD)
    (tmp_path / "notes.txt").write_bytes(b"mine")
    assert save(tmp_path, OLD) is None
    assert save(tmp_path, NEW) == tmp_path / "earlier/1"
    assert visible(tmp_path) == {**NEW, "notes.txt": b"mine"}
    assert visible(tmp_path / "earlier/1") == OLD


def test_an_edited_report_is_kept(tmp_path):
    save(tmp_path, {**NEW, "report.md": b"made"})
    (tmp_path / "report.md").write_bytes(b"edited")
    earlier = save(tmp_path, {**NEW, "report.md": b"made"})
    assert (earlier / "report.md").read_bytes() == b"edited"


def test_a_failure_at_any_step_never_mixes_or_loses_results(tmp_path, monkeypatch):
    replace = Path.replace
    for failing_step in itertools.count():
        path, steps = tmp_path / str(failing_step), itertools.count()
        save(path, OLD)

        def failing(source, target, steps=steps, failing_step=failing_step):
            if next(steps) == failing_step:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            return replace(source, target)

        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", failing)
            try:
                save(path, NEW)
                break
            except RunFailed:
                pass
        if (path / RESULT).exists():
            assert visible(path) == OLD
        else:
            assert visible(path / "earlier/1") == OLD
            with pytest.raises(InputError, match="has not finished"):
                finished_file(path, MODEL)
        save(path, NEW)
        assert visible(path) == NEW
    assert failing_step > 2 * len(NEW)


def test_a_read_only_folder_is_refused_at_once(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))

    # Permissions do not bind the administrator, as whom tests may run.
    monkeypatch.setattr(Path, "touch", refuse)
    with pytest.raises(InputError, match="Permission denied"), claim(tmp_path):
        pass


def test_the_run_after_a_killed_one_points_to_the_whole_earlier_results(tmp_path, monkeypatch):
    old, new = OLD | {STUDY: b"old"}, NEW | {STUDY: b"new"}
    for last_step in itertools.count():
        path, steps = tmp_path / str(last_step), itertools.count()
        save(path, old)

        def killed(change, steps=steps, last_step=last_step):
            def change_or_die(*args, **options):
                if next(steps) >= last_step:
                    raise KeyboardInterrupt
                return change(*args, **options)

            return change_or_die

        with monkeypatch.context() as patch, contextlib.suppress(KeyboardInterrupt):
            for name in ("replace", "rename", "unlink"):
                patch.setattr(Path, name, killed(getattr(Path, name)))
            save(path, new)
            break
        had_finished = visible(path) == new
        with claim(path) as folder:
            folder.begin(new[STUDY])
            earlier = folder.finish(new, new[STUDY])
        assert visible(path) == new
        assert had_finished or visible(earlier) == old
        assert all(visible(kept) == old for kept in (path / "earlier").iterdir())
    assert last_step > 2 * len(new)
