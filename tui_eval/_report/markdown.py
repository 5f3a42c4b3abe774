"""The report: Markdown, with its figures beside it."""

import re
from collections.abc import Iterable

from tui_eval._core.result import Result
from tui_eval._core.text import printable
from tui_eval._report import outline
from tui_eval._report.methods import Procedure, methods_paragraph, references
from tui_eval._report.text_table import TextTable

_MOST_ROWS = 40
_MARKUP = re.compile(r"[\\`*_\[\]|~$#@]|:(?=//)|(?<=www)\.")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})


def report_files(result: Result, procedure: Procedure) -> dict[str, bytes]:
    """`report.md` and the images that it shows, by name."""
    from tui_eval._report.figures import comparison_figures, winner_figures

    of_candidates, of_winner = comparison_figures(result), winner_figures(result)
    warnings = (f"**{escaped(w.code)}**: {escaped(w.message)}" for w in result.warnings)
    sections = {
        "Result": _parts(outline.verdict(result)),
        "Warnings": _bullets(warnings),
        "Data": _parts(outline.about_data(result.data)),
        "Candidates": [
            *_parts(outline.about_candidates(result, _MOST_ROWS)),
            *(_image(figure.name, figure.caption) for figure in of_candidates),
        ],
        "The winner": [
            *_parts(outline.about_winner(result)),
            *(_image(figure.name, figure.caption) for figure in of_winner),
        ],
        "Methods": _parts([methods_paragraph(result, procedure)]),
        "Sources": _bullets(map(escaped, references(procedure))),
    }
    blocks = [f"# Models for {escaped(result.data.target)}"]
    for title, content in sections.items():
        blocks += [f"## {title}", *content] if content else []
    images = {figure.name: figure.png for figure in (*of_candidates, *of_winner)}
    return {"report.md": "\n\n".join(blocks).encode() + b"\n", **images}


def escaped(text: str) -> str:
    """Text that is shown as it is: no emphasis, link, table cell, formula or HTML."""
    return _MARKUP.sub(r"\\\g<0>", printable(text)).translate(_ENTITIES)


def _parts(parts: Iterable[outline.Part]) -> list[str]:
    return [escaped(part) if isinstance(part, str) else _table(part) for part in parts]


def _bullets(items: Iterable[str]) -> list[str]:
    lines = [f"- {item}" for item in items]
    return ["\n".join(lines)] if lines else []


def _image(name: str, caption: str) -> str:
    return f"![{name.removesuffix('.png')}]({name})\n\n{escaped(caption)}"


def _table(table: TextTable) -> str:
    rule = ["---" if place < table.names else "--:" for place in range(len(table.header))]
    rows = [map(escaped, table.header), rule, *(map(escaped, row) for row in table.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return "\n\n".join(filter(None, [f"{escaped(table.title)}:", lines, escaped(table.footnote)]))
