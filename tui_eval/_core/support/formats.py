"""The version that every stored format carries."""

from tui_eval._core.support.errors import InputError


def check_format(found: object, newest: int, subject: str, field: str | None = None) -> None:
    """Refuses a version that this tui-eval cannot read."""
    if type(found) is not int or found < 1:
        raise InputError(f'{subject} has no valid "format": it must be {newest}.', field)
    if found > newest:
        raise InputError(
            f"{subject} has format {found}, and this tui-eval reads up to format {newest}. "
            "Upgrade tui-eval to open it.",
            field,
        )
