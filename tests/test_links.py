"""Each link between the Markdown pages, and each page that the code names, leads somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("plugins/*/*.md")])
CODE_FOLDERS = ("tui_eval", "plugins/tui_eval_builtin", "benchmarks")


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    """The anchors of a page's headings, as GitHub spells them."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_each_relative_link_resolves(page):
    links = re.findall(r"\]\(([^)\s:]+)\)", prose(page))
    assert [link for link in links if not resolves(link, page)] == []


def test_each_page_that_the_code_names_exists():
    named = {
        page
        for folder in CODE_FOLDERS
        for pattern in ("*.py", "*.in")
        for source in (ROOT / folder).rglob(pattern)
        for page in re.findall(r"docs/[\w/-]+\.md", source.read_text("utf-8"))
    }
    assert named
    assert [page for page in named if not (ROOT / page).exists()] == []
