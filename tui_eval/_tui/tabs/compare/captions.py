"""The leaderboard's title, its verdict, and a candidate's details as text."""

from collections.abc import Sequence

from rich.text import Text

from tui_eval._core.results.result import CandidateResult, Result
from tui_eval._core.scores.estimate import Estimate
from tui_eval._core.support.text import counted
from tui_eval._report import sentences
from tui_eval._report.names import full_name, method_name, short_name, value_in_full
from tui_eval._report.numbers import criterion_text, level, number, percent
from tui_eval._report.tables import BEHIND, why_dropped
from tui_eval._report.units import ROOT, Units, units_of_truth
from tui_eval._tui.explanation import Explanation
from tui_eval._tui.state import State
from tui_eval._tui.tabs.compare.view import ORDERS, Listing, Scores, ViewOptions
from tui_eval._tui.text import plain


def title(scores: Scores, *, briefly: bool) -> str:
    result = scores.result
    better = f"{'higher' if scores.higher_is_better else 'lower'} is better"
    if scores.is_criterion or briefly:
        return f"{scores.name} · {better}"
    by = "on all rows" if result.is_score_only else f"by {method_name(result, scores.method)}"
    name = {ROOT: "Typical miss (rmse)", "mistakes": "Share of mistakes"}.get(
        scores.name, scores.name
    )
    return f"{name} {by} · {better} · {level(result.confidence)} ranges"


def subtitle(view: ViewOptions, listing: Listing, scores: Scores, *, briefly: bool) -> str:
    shown, total = len(listing.rows), len(scores.result.candidates)
    count = counted(total, "model") if shown == total else f"{shown:,} of {total:,} models"
    keys = [f"o order: {view.order or ORDERS[0]}"]
    if not briefly and (listing.hidden or not view.by_family):
        keys.append("b show all" if view.by_family else "b group")
    if not briefly and scores.has_differences:
        keys.append("d own ranges" if view.differences else "d gaps")
    return " · ".join([count, *keys])


def verdict(state: State, scores: Scores, best_first: Sequence[CandidateResult]) -> Text:
    """The sentences under the leaderboard, on the winner and what to expect of it."""
    result = scores.result
    winner = result.winner
    if winner is not None and state.before_pick and state.ran and state.ran.picked_by_hand:
        first = plain(f"★ {short_name(winner)}, picked by hand. ", "bold")
        first += Text("u goes back.", "dim")
    elif winner is not None:
        first = plain(f"★ {short_name(winner)} wins. ", "bold")
        rivals = sentences.single_sentence(result) or sentences.ties_sentence(result)
        first += plain(rivals.replace("as good", "as good (=)"))
    elif scores.stored(leader := best_first[0]).value is None:
        first = Text("No model has a score yet.")
    else:
        first = plain(f"Leading so far: {short_name(leader)}.")
    if state.phase == "running":
        waiting = "Estimating its error on new rows…" if winner else "Rows with … are partial."
        second = Text(f"{waiting} Press s to stop.", "dim")
    elif state.phase != "done":
        style = "red" if state.phase == "failed" else "yellow"
        second = plain(state.why_no_result().replace("\n", " "), style)
    elif state.outdated:
        second = Text(state.outdated, "yellow")
    else:
        more = " Press 5 for the lesson." if state.knows_truth else " Press 4 for more."
        second = plain(_expectation(result)) + Text(more, "dim")
    return Text("\n").join([first, second])


def _expectation(result: Result) -> str:
    """The final estimate, why it is not the table's figure, and what it might hide."""
    if result.selected is None or (final := result.selected.final) is None:
        return sentences.selection_sentence(result)
    has_figure = final.metrics.get(result.metric.name, Estimate(None)).value is not None
    is_apart = has_figure and sentences.is_final_apart(result)
    said = (
        sentences.final_sentence(result),
        f"Unlike the table's, this figure is {final.kind.brief}." * is_apart,
        sentences.interval_sentence(result),
        sentences.outcomes_sentence(result),
    )
    return " ".join(filter(None, said))


def details(row: CandidateResult, result: Result) -> Explanation:
    """Its whole spec, and every figure of it."""
    facts = [
        ("failed", row.reason or ""),
        ("not scored", why_dropped(row) * (row.status == "dropped")),
    ]
    for method, by_metric in row.estimates.items():
        for metric, estimate in by_metric.items():
            units = Units.of(result, metric)
            value, ends = units.texts(estimate)
            said = f"{value}{ends and f' ({ends})'} {estimate.note or ''}"
            facts.append((f"{units.name}, {method_name(result, method)}", said.strip()))
    units = Units.of(result)
    own = row.estimate(result.select_by, result.metric.name)
    facts += [(BEHIND, units.ends(units.behind(row.difference, own)))]
    facts += [(name, e.note or criterion_text(e)) for name, e in row.criteria.items()]
    for metric, score in row.training.items():
        if score is not None:
            units = Units.of(result, metric)
            facts.append((f"{units.name}, training rows", units.cell(Estimate(score))))
    if row.true_error is not None:
        truth = units_of_truth(result)
        facts.append((f"true {truth.name}", truth.exact(row.true_error)))
    figures = {"degrees of freedom": row.dof}
    if result.data.positive is not None:
        figures["threshold"] = row.threshold
    facts += [(name, number(value)) for name, value in figures.items() if value is not None]
    pickers = (method for method, pick in result.picks.items() if pick == row.index)
    facts += [("picked by", ", ".join(method_name(result, method) for method in pickers))]
    facts += [(option, value_in_full(value, 6)) for option, value in row.options.items()]
    facts += [(f"weight {percent(w)}", full_name(result.candidates[m])) for m, w in row.members]
    width = max((len(name) for name, said in facts if said), default=0)
    lines = (f" {name:<{width}}  {said}" for name, said in facts if said)
    return Explanation(full_name(row), "\n".join(lines))


def as_tsv(scores: Scores, rows: Sequence[CandidateResult]) -> str:
    lines = [("model", scores.name, "low", "high")]
    for row in (*rows, scores.result.baseline):
        e = scores.estimate(row)
        value, low, high = ("" if v is None else repr(v) for v in (e.value, e.low, e.high))
        lines.append((row.label, value, low, high))
    return "\n".join("\t".join(plain(cell).plain for cell in line) for line in lines)
