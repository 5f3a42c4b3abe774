"""Comparing what this release gives with what an earlier one stored."""

import pytest

from tests.flats import read_csv


def holds(new, old):
    """Whether a document has all of an older one. Keys may have been added."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def assert_same_findings(now, before):
    """The same candidates, splits, scores and winner. Intervals are free to improve."""
    for key in ("task", "metric", "select_by", "rule", "evaluators", "criteria"):
        assert now[key] == before[key], key
    assert {m["name"] for m in now["metrics"]} >= {m["name"] for m in before["metrics"]}
    assert holds(now["dropped"], before.get("dropped", []))
    metric = before["metric"]
    assert [c["family"] for c in now["candidates"]] == [c["family"] for c in before["candidates"]]
    for new, old in zip(now["candidates"], before["candidates"], strict=True):
        assert holds(new, {key: old[key] for key in ("params", "status")}), old["label"]
        assert _scores(new, metric) == pytest.approx(_scores(old, metric)), old["label"]
    new, old = now["selected"], before["selected"]
    assert (new["index"], new["confusion"]) == (old["index"], old["confusion"])
    assert new["final"]["method"] == old["final"]["method"]
    final = old["final"]["metrics"][metric]["value"]
    assert new["final"]["metrics"][metric]["value"] == pytest.approx(final)


def _scores(candidate, metric):
    estimates = candidate.get("estimates") or {}
    return {evaluator: found[metric]["value"] for evaluator, found in estimates.items()}


def assert_same_predictions(done, saved):
    assert done.status == 0, done.err
    now, before = read_csv(done.out), read_csv(saved.read_text())
    assert list(now[0]) == list(before[0])
    for new, old in zip(now, before, strict=True):
        assert _cells(new) == pytest.approx(_cells(old))


def _cells(row):
    """A forecast's keys and a class are compared as they are spelt, as 1.10 is not 1.1."""
    has_classes = any(name.startswith("p(") for name in row)
    as_text = {"shop", "month", *["prediction"] * has_classes}
    return [cell if not cell or name in as_text else float(cell) for name, cell in row.items()]
