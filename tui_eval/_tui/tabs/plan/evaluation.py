"""How the candidates are judged: every option of the study but the data's and the models'."""

from __future__ import annotations

from dataclasses import replace

from tui_eval._core.errors import InputError
from tui_eval._tui.dialogs.choice import Choice
from tui_eval._tui.explanation import Explanation, explain_offers
from tui_eval._tui.tabs.plan.checklist import KINDS, ChecklistDialog
from tui_eval._tui.tabs.plan.spec_form import spec_dialog
from tui_eval._tui.widgets.entries import Entry
from tui_eval._tui.widgets.settings import Settings

_ABOUT = {
    "evaluators": "Ways to estimate each candidate's error on new rows. Several can share fits.",
    "criteria": "Ways to rank candidates from one fit on all rows, with no resampling.",
    "metrics": "How predictions are scored. The first one selects.",
    "select_by": "The evaluator or criterion that picks the winner.",
    "rule": "How the winner follows from the scores.",
    "final": "How the winner's error is estimated. The score that picked it flatters it.",
    "threshold": "The probability from which a row is called positive, such as 0.3. Or write "
    "sensitivity=0.9 to have it tuned to find 90% of the positive rows.",
    "interval": "Overrules the interval that suits the metric.",
    "confidence": "Of every interval, between 0 and 1.",
    "seed": "Decides the splits and all else that is random.",
    "test": "A separate file. It never selects, and gives the final estimate.",
    "splits": "A JSON file of splits, in place of those of the first evaluator.",
    "fit_timeout": "Seconds after which a fit fails its candidate.",
}


class EvaluationSettings(Settings):
    def settings(self) -> dict[str, Entry]:
        methods = dict.fromkeys(self.state.outline.methods if self.state.outline else (), "")
        select_by = self._settled("select_by")
        entries = {
            **{field: self._several(field) for field in ("evaluators", "criteria", "metrics")},
            "select_by": self.chosen("select_by", select_by, _ABOUT["select_by"], methods),
            **{field: self._one(field) for field in ("rule", "final")},
            "threshold": self.typed("threshold", "0.5", _ABOUT["threshold"]),
            "interval": self._one("interval"),
            "confidence": self.typed("confidence", "0.95", _ABOUT["confidence"], float),
            "seed": self.typed("seed", "0", _ABOUT["seed"], int),
            **{field: self.file(field, _ABOUT[field]) for field in ("test", "splits")},
            "fit_timeout": self.typed("fit_timeout", "none", _ABOUT["fit_timeout"], float),
        }
        summary = self.state.data.summary if self.state.data else None
        if summary and summary.positive is None and self.state.study.threshold is None:
            del entries["threshold"]
        return entries

    def _settled(self, field: str) -> str:
        outline = self.state.outline
        is_known = outline is not None and getattr(self.state.study, field) is None
        return outline.settled[field] if outline and is_known else "automatic"

    def _several(self, field: str) -> Entry:
        specs = self.state.menu.chosen(self.state.study, field) if self.state.menu else ()

        def ask() -> None:
            self.app.push_screen(ChecklistDialog(self.session, field))

        entry = self.entry(field, "", _ABOUT[field], ask)
        offers = (self.state.inventory.find(spec, *KINDS[field]) for spec in specs)
        help = [*entry.help, *explain_offers(*offers)]
        return replace(entry, value=", ".join(specs) or "none", help=help)

    def _one(self, field: str) -> Entry:
        """A component of the kind that the field is named for, and then its options."""
        inventory = self.state.inventory
        spec = getattr(self.state.study, field) or self._settled(field)
        current = inventory.find(spec, field)

        def explain(name: str) -> list[Explanation]:
            return explain_offers(inventory.find(name, field))

        async def appraise(spec: str) -> str:
            found = await self.session.try_out(**{field: spec})
            if isinstance(found, InputError) and found.field == field:
                raise found
            return ""

        def configure(name: str) -> None:
            offer = inventory.find(name, field)
            if offer is None or not offer.options:
                self.put(field, name)
            else:
                form = spec_dialog(offer, spec if offer is current else name, inventory, appraise)
                self.ask(form, lambda spec: self.put(field, spec))

        def ask() -> None:
            options = {offer.name: offer.summary for offer in inventory.of_kind(field)}
            name = current.name if current else None
            self.ask(Choice(field.capitalize(), options, name, explain), configure)

        entry = self.entry(field, spec, _ABOUT[field], ask)
        return replace(entry, help=[*entry.help, *explain_offers(current)])
