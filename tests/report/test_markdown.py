from markdown_it import MarkdownIt

from tests.flats import flats, studied, write_csv
from tui_eval._report.markdown import escaped, report_files
from tui_eval._report.methods import methods_paragraph, references
from tui_eval._workflow.procedure import procedure_of

MARKUP = r"<b>*a*_b_ `c` [d](e) ![f](g) | ~~h~~ $\frac{$ &amp; http://i.j"


def test_markup_in_users_text_is_rendered_as_that_text():
    (inline,) = MarkdownIt("gfm-like", {"linkify": False}).parseInline(escaped(MARKUP))
    assert [(token.type, token.content) for token in inline.children] == [("text", MARKUP)]


def test_the_report_shows_its_figures_whatever_the_names(tmp_path):
    columns = flats()
    columns[MARKUP] = [f"{MARKUP} {label}" for label in columns.pop("sold")]
    path = write_csv(tmp_path / "markup.csv", columns)
    # The candidate that fails brings a warning, whose code is in bold.
    options = {"separator": ",", "features": ("area",), "models": ("logistic", "knn k=500")}
    plan, result = studied(path, target=MARKUP, **options)
    files = report_files(result, procedure_of(plan))
    tokens = MarkdownIt("gfm-like", {"linkify": False}).parse(files.pop("report.md").decode())
    inline = [child for token in tokens for child in token.children or ()]
    shown = [token.attrs["src"] for token in inline if token.type == "image"]
    assert shown == list(files) == ["candidates.png", "grid.png", "roc.png"]
    assert all(png.startswith(b"\x89PNG") for png in files.values())
    assert {token.type for token in inline} == {"text", "image", "strong_open", "strong_close"}


def test_the_methods_paragraph_states_the_whole_procedure(flats_csv):
    plan, result = studied(
        flats_csv,
        target="price",
        features=("area", "age"),
        group="town",
        models=("linear", "knn k=1..9"),
        evaluators=("kfold folds=3",),
        rule="one-se",
        final="nested folds=3",
        seed=7,
    )
    paragraph = methods_paragraph(result, procedure_of(plan))
    for fact in (
        '10 candidate models for predicting "price" from 2 features in 40 observations',
        "9 values of k from 1 to 9",
        "mean squared error of each was estimated by k-fold cross-validation (folds = 3",
        'share a value of "town"',
        "within one standard error",
        "inside outer folds (folds = 3; Stone, 1974)",
        "seed 7",
    ):
        assert fact in paragraph
    assert any(source.startswith("Breiman") for source in references(procedure_of(plan)))
