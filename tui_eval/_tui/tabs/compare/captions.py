"""The leaderboard's title, its verdict, and a candidate's details as text."""

from collections.abc import Sequence

from rich.text import Text

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.study.options import spell
from tui_eval._core.support.text import counted
from tui_eval._report import sentences
from tui_eval._report.numbers import (
    criterion_text,
    interval_text,
    level,
    number,
    percent,
    value_text,
)
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.state import State
from tui_eval._tui.tabs.compare.view import ORDERS, Listing, Scores, ViewOptions
from tui_eval._tui.text import plain


def title(scores: Scores, *, briefly: bool) -> str:
    parts = [scores.method, f"{'higher' if scores.higher_is_better else 'lower'} is better"]
    if not scores.is_criterion:
        intervals = [] if briefly else [f"{level(scores.result.confidence)} intervals"]
        parts = [scores.metric.name, *parts, *intervals]
    return " · ".join(parts)


def subtitle(view: ViewOptions, listing: Listing, scores: Scores, *, briefly: bool) -> str:
    shown, total = len(listing.rows), len(scores.result.candidates)
    count = counted(total, "candidate") if shown == total else f"{shown:,} of {total:,}"
    keys = [f"o {view.order or ORDERS[0]}"]
    if not briefly and (listing.hidden or not view.by_family):
        keys.append("b show all" if view.by_family else "b by family")
    if not briefly and scores.has_differences:
        keys.append("d own intervals" if view.differences else "d differences")
    return " · ".join([count, *keys])


def verdict(state: State, result: Result, best_first: Sequence[CandidateResult]) -> Text:
    """The two lines under the leaderboard, on the winner and what to expect of it."""
    winner = result.winner
    if winner is not None and state.before_pick and state.ran and state.ran.picked_by_hand:
        first = plain(f"★ {winner.label}, picked by hand. ", "bold") + Text("u goes back.", "dim")
    elif winner is not None:
        first = plain(f"★ {winner.label} wins. ", "bold")
        first += plain(sentences.single_sentence(result) or sentences.ties_sentence(result))
    else:
        leader = next((row for row in best_first if row.status == "ok"), None)
        first = plain(f"Leading so far: {leader.label}." if leader else "No candidate is complete.")
    if state.phase == "running":
        waiting = "Estimating its error on new rows…" if winner else "Rows with … are partial."
        second = Text(f"{waiting} Press s to stop.", "dim")
    elif state.phase != "done":
        style = "red" if state.phase == "failed" else "yellow"
        second = plain(state.why_no_result().replace("\n", " "), style)
    elif state.outdated:
        second = Text(state.outdated, "yellow")
    else:
        said = sentences.final_sentence(result) or sentences.selection_sentence(result)
        second = plain(said) + Text(" More in tab 4.", "dim")
    return Text("\n").join([first, second])


def details(row: CandidateResult, result: Result) -> Explanation:
    facts = []
    for method, by_metric in row.estimates.items():
        for metric, e in by_metric.items():
            said = f"{value_text(e)}  {interval_text(e)}  {e.note or ''}"
            facts.append((f"{metric}, {method}", said.strip()))
    if difference := row.difference:
        facts += [
            ("minus winner", f"{value_text(difference)}  {interval_text(difference, ' to ')}")
        ]
    facts += [(name, e.note or criterion_text(e)) for name, e in row.criteria.items()]
    facts += [
        (f"{metric}, training", number(v)) for metric, v in row.training.items() if v is not None
    ]
    figures = {"true mse": row.true_error, "degrees of freedom": row.dof}
    if result.data.positive is not None:
        figures["threshold"] = row.threshold
    facts += [(name, number(value)) for name, value in figures.items() if value is not None]
    facts += [("failed", row.reason or "")]
    facts += [("picked by", ", ".join(m for m, pick in result.picks.items() if pick == row.index))]
    facts += [(option, spell(value, 6)) for option, value in row.options.items()]
    facts += [
        (f"weight {percent(w)}", result.candidates[member].label) for member, w in row.members
    ]
    width = max((len(name) for name, said in facts if said), default=0)
    return Explanation(row.label, "\n".join(f" {n:<{width}}  {said}" for n, said in facts if said))


def as_tsv(scores: Scores, rows: Sequence[CandidateResult]) -> str:
    lines = [("model", scores.name, "low", "high")]
    for row in (*rows, scores.result.baseline):
        e = scores.estimate(row)
        value, low, high = ("" if v is None else repr(v) for v in (e.value, e.low, e.high))
        lines.append((row.label, value, low, high))
    return "\n".join("\t".join(plain(cell).plain for cell in line) for line in lines)
