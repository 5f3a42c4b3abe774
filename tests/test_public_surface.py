import re
from importlib import resources
from pathlib import Path

from tests.public_surface import GIVEN, LISTING, is_class, listing, members, public_names

REFERENCE = Path(__file__).parents[1] / "docs" / "reference"


def words_in_code(*pages):
    text = "\n".join(page.read_text("utf-8") for page in pages)
    spans = re.findall(r"```.*?```|`[^`]+`", text, re.DOTALL)
    return set(re.findall(r"\w+", " ".join(spans)))


def test_public_names_and_signatures_are_those_of_the_listing():
    assert listing() == LISTING.read_text("utf-8"), (
        "What is public must keep working. For an addition, run: python -m tests.public_surface"
    )


def test_every_public_name_and_member_is_documented():
    for_plugins = words_in_code(REFERENCE / "plugin-reference.md")
    anywhere = words_in_code(*REFERENCE.glob("*.md"))
    missing = [
        f"{module}: {word}"
        for module, name, value in public_names()
        for word in (name, *(members(value) if is_class(value) else ()))
        if word not in (anywhere if module == "tui_eval" else for_plugins)
    ]
    assert not missing


def test_the_reference_names_each_class_whose_constructor_is_not_public():
    page = (REFERENCE / "plugin-reference.md").read_text("utf-8")
    promise = page.partition("## What is promised")[2].partition("\n## ")[0]
    assert set(re.findall(r"`(\w+)`", promise)) >= GIVEN


def test_type_checkers_are_told_that_the_package_is_typed():
    assert (resources.files("tui_eval") / "py.typed").is_file()
