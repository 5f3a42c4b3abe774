import csv
import io
import re
from collections import Counter
from dataclasses import replace
from html.parser import HTMLParser

import pandas as pd
import pytest
from markdown_it import MarkdownIt

from tests.flats import flats, studied, write_csv
from tui_eval._core.explanations.finding import DiagnosticResult
from tui_eval._report.document.files import report_files
from tui_eval._report.document.html import Html
from tui_eval._report.document.markdown import Markdown
from tui_eval._report.text_table import TextTable
from tui_eval._workflow.procedure import procedure_of
from tui_eval.api import Chart, Estimate, Finding

pytestmark = pytest.mark.slow

MARKUP = r"=<b>*a*_b_ `c` [d](e) ![f](g) | ~~h~~ $\frac{$ &amp; http://i.j</svg><script>"
MARKDOWN = MarkdownIt("gfm-like", {"linkify": False})


class Page(HTMLParser):
    def __init__(self, content):
        super().__init__()
        self.tags, self.attributes, self.texts = Counter(), [], []
        self.feed(content.decode())

    def handle_starttag(self, tag, attributes):
        self.tags[tag] += 1
        self.attributes += attributes

    def handle_data(self, text):
        self.texts.append(text)


def files_of(path, **options):
    plan, result = studied(path, **options)
    return report_files(result, procedure_of(plan))


def frame(content):
    return pd.read_csv(io.BytesIO(content))


@pytest.mark.parametrize("text", [MARKUP, "- a", "+ a", "1. a", "2) a", "---", "===", "# a", "> a"])
def test_a_paragraph_of_markdown_is_rendered_as_its_text(text):
    opening, inline, _ = MARKDOWN.parse(Markdown().paragraph(text))
    assert opening.type == "paragraph_open"
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_users_text_stays_text_and_nothing_is_fetched(tmp_path):
    columns = flats()
    columns[MARKUP] = [f"{MARKUP} {label}" for label in columns.pop("sold")]
    columns["=1+1"] = columns["area"]
    path = write_csv(tmp_path / "markup.csv", columns)
    # The candidate that fails brings a warning, whose code is in bold.
    options = {"separator": ",", "features": ("=1+1",), "models": ("logistic", "knn k=500")}
    files = files_of(path, target=MARKUP, **options)

    page = Page(files["report.html"])
    assert f"Models for {MARKUP}" in page.texts
    assert not {"script", "img", "link", "iframe", "a", "image"} & set(page.tags)
    links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
    ids = Counter(value for name, value in page.attributes if name == "id")
    assert links and all(ids[link.removeprefix("#")] == 1 for link in links)
    assert not re.search(rb"url\((?!#)|@import", files["report.html"])

    tokens = MARKDOWN.parse(files["report.md"].decode())
    inline = [child for token in tokens for child in token.children or ()]
    shown = [token.attrs["src"] for token in inline if token.type == "image"]
    assert shown == [name for name in files if name.endswith(".svg")]
    assert len(shown) == page.tags["svg"] > 3
    assert {token.type for token in inline} == {"text", "image", "strong_open", "strong_close"}
    assert sum(token.type == "table_open" for token in tokens) == page.tags["table"]

    assert {"figure-candidates.svg", "figure-grid.svg", "figure-roc.svg"} <= set(files)
    sheets = [content.decode() for name, content in files.items() if name.endswith(".csv")]
    cells = {cell for sheet in sheets for row in csv.reader(io.StringIO(sheet)) for cell in row}
    assert len(sheets) >= page.tags["table"]
    assert "'=1+1" in cells
    assert not any(cell.startswith("=") for cell in cells)


def test_the_data_tables_match_pandas(tmp_path, no_figures):
    columns = flats()
    columns["price"] = ["", *columns["price"][1:]]
    columns["age"] = ["", "", "", *columns["age"][3:]]
    path = write_csv(tmp_path / "gaps.csv", columns)
    files = files_of(path, target="price", features=("age", "town"), models=("linear",))
    used = pd.read_csv(path).dropna(subset="price")
    numbers = frame(files["table-numbers.csv"]).set_index("column")
    for name in ("price", "age"):
        found = numbers.loc[name, "mean":"maximum"].tolist()
        assert found == pytest.approx(used[name].describe().tolist()[1:])
        assert numbers.missing[name] == used[name].isna().sum()
    levels = frame(files["table-categories.csv"]).set_index("level").rows
    assert levels.to_dict() == used.town.value_counts().to_dict()
    assert "Of 40 rows, 39 were used. Left out: 1 with no target." in files["report.md"].decode()


def test_the_shares_of_scored_classes_count_the_rows_that_were_described(tmp_path, no_figures):
    columns = {"sold": ["no"] * 30 + ["yes"] * 10, "risk": [""] * 15 + [0.2, 0.7] * 12 + [0.9]}
    path = write_csv(tmp_path / "gaps.csv", columns)
    files = files_of(path, target="sold", predictions=("risk",), score_only=True)
    report = files["report.md"].decode()
    assert "Of 40 rows, 25 were used." in report
    assert "no: 30 (75%); yes: 10 (25%)" in report
    assert "The tables describe all 40 rows that have a target." in report


def test_no_caption_claims_intervals_that_are_not_there(flats_csv):
    options = {"evaluators": ("resubstitution",), "final": "none", "diagnostics": ("none",)}
    files = files_of(flats_csv, target="price", models=("ridge alpha=1,2,3",), **options)
    report = files["report.md"].decode().partition("## Comparison")[2]
    assert "The score against alpha" in report and "95%" not in report
    files = files_of(flats_csv, target="sold", models=("logistic c=1",), **options)
    assert frame(files["table-tripod-ai.csv"]).set_index("item")["in this report"]["23a"] == "–"


def test_captions_say_what_flatters_widens_or_is_cut_off(flats_csv):
    options = {"target": "sold", "features": ("area",), "models": ("logistic c=0.1,1",)}
    plan, result = studied(flats_csv, **options, diagnostics=("none",))
    rows = [{"x": 1, "y": 2, "low": 1, "high": 9}]
    finding = Finding(rows=rows, chart=Chart(x="x", y=("y",), y_limits=(0, 5)))
    found = DiagnosticResult(title="Cut", question="", asked=True, finding=finding)
    result = replace(result, selected=replace(result.selected, diagnostics={"cut": found}))
    report = report_files(result, procedure_of(plan))["report.md"].decode()
    assert "Some intervals run past the axis" in report
    assert "with 95% intervals, widened for the number of candidates" in report
    assert "also chosen on these rows" in report.partition("## Final estimate")[2]


def test_right_to_left_names_leave_the_numbers_after_them_in_place():
    # Without the mark, the bidirectional algorithm draws the whole list from the right.
    text = "סוג אחד: 71 (36%); بصحة: 42"
    marked = "סוג אחד\u200e: 71 (36%); بصحة\u200e: 42"
    assert Page(Html().paragraph(text).encode()).texts == [marked]
    assert MARKDOWN.renderInline(Markdown().paragraph(text)) == marked


def test_a_long_heading_may_break_so_that_a_wide_table_fits_the_paper():
    table = TextTable("", ["", "sensitivity", "Adenocarcinoma"], [["a", "1.5e-12", "2"]])
    markup = Html().table("Table 1.", table)
    assert '<th>sensitivity</th><th class="long">Adenocarcinoma</th>' in markup
    assert "<td>1.5e-12</td>" in markup


def test_any_diagnostic_is_shown_and_no_name_reaches_another_file(flats_csv):
    plan, result = studied(flats_csv, target="price", models=("linear",), diagnostics=("none",))
    finding = Finding(
        summary="It drifts.",
        values={"drift": Estimate(0.123456789, 0.1, 0.2)},
        rows=[{"month": "May", "shift": 1.5}, {"month": "June", "shift": None}],
        notes=["By month."],
        chart=Chart(x="month", y=("shift",)),
    )
    found = DiagnosticResult(title="Drift", question="Does it?", asked=True, finding=finding)
    names = ("../Final", "table", "Table", "漂移")
    selected = replace(result.selected, diagnostics=dict.fromkeys(names, found))
    before = report_files(result, procedure_of(plan))
    files = report_files(replace(result, selected=selected), procedure_of(plan))
    new = set(files) - set(before)
    assert len(new) == 3 * len(names)
    assert all(re.fullmatch(r"(table|figure)-[a-z0-9-]+\.(csv|svg)", name) for name in new)
    assert files["table-final.csv"] == before["table-final.csv"]
    assert frame(files["table-table-values.csv"]).value[0] == 0.123456789
    texts = Counter(Page(files["report.html"]).texts)
    assert texts["Does it? It drifts."] == texts["By month."] == len(names)
    assert texts["June"] == 2 * len(names)


def test_a_figure_that_cannot_be_drawn_costs_nothing_else(flats_csv):
    plan, result = studied(flats_csv, target="price", models=("linear",), diagnostics=("none",))
    rows = [{"x": size, "y": size} for size in (-1.7e308, 1.7e308)]
    finding = Finding(rows=rows, chart=Chart(x="x", y=("y",)))
    found = DiagnosticResult(title="Huge", question="", asked=True, finding=finding)
    result = replace(result, selected=replace(result.selected, diagnostics={"huge": found}))
    files = report_files(result, procedure_of(plan))
    assert b"No figure could be drawn: Huge" in files["report.html"]
    assert {"table-huge.csv", "figure-predictions.svg"} <= set(files)


def test_the_same_run_gives_the_same_bytes(flats_csv):
    options = {"target": "price", "features": ("area",), "models": ("linear",)}
    assert files_of(flats_csv, **options) == files_of(flats_csv, **options)


def test_the_checklist_names_every_item_and_claims_only_what_was_done(flats_csv, no_figures):
    def checklist(**options):
        files = files_of(flats_csv, target="sold", features=("area",), **options)
        return frame(files["table-tripod-ai.csv"]).set_index("item")

    plain, full = checklist(models=("knn k=5",)), checklist(models=("logistic c=1",), by=("town",))
    numbers = set()
    for part in ", ".join(plain.index).split(", "):
        ends = list(map(int, re.findall(r"\d+", part)))
        numbers |= set(range(ends[0], ends[-1] + 1))
    assert numbers == set(range(1, 28))
    assert "Coefficients" in full["in this report"]["22"]
    assert "Coefficients" not in plain["in this report"]["22"]
    assert "subgroups" in plain["left to the author"]["23a"]
    assert "subgroups" not in full["left to the author"]["23a"]


def test_a_number_has_no_checklist_and_its_comparison_comes_first(flats_csv, no_figures):
    files = files_of(flats_csv, target="price", features=("area",), models=("linear",))
    report = files["report.md"].decode()
    assert "TRIPOD" not in report
    assert "## Result\n\nWinner: linear" in report
    assert report.index("## Comparison") < report.index("## Data")


def test_the_result_section_says_what_the_diagnostics_found(flats_csv):
    options = {"target": "price", "features": ("area", "age"), "models": ("linear",)}
    report = files_of(flats_csv, **options, diagnostics=("importance",))["report.md"].decode()
    assert "**Importance**: It relies most on area" in report.partition("## Data")[0]
