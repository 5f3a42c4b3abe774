"""The command palette's entries."""

from collections.abc import Iterator
from functools import partial

from textual.app import App, SystemCommand

from tui_eval._tui.file_actions import DEMO_SOURCES

_COMMANDS = (
    ("Run", "r · fits only what is not known yet", "run"),
    ("Stop", "s · finished fits are kept", "stop"),
    ("Open data or a study", "ctrl+o", "open"),
    ("Save the study", "ctrl+s · every choice, as a .toml file", "save"),
    ("Export the run", "x · report, table, predictions and the fitted winner", "export"),
    ("Resume an unfinished run", "One that was stopped or cut off", "resume"),
    ("Open a finished run", "A recent one, or a run's folder", "reopen"),
    ("Compare two runs", "Did my change help?", "compare_runs"),
    ("Check the winner on a file", "Does it still hold on new rows?", "check_winner"),
    ("Start afresh", "Keep the file, and drop every setting", "start_afresh"),
    ("Copy the command line", "It repeats this study without the app", "copy_command"),
    ("Warnings", "w · about the data, the run and the plugins", "warnings"),
    ("Help", "? · the focused item's formula, use and source, and the keys", "explain"),
    ("Data tab", "1 · Was my file read correctly?", "show_tab('data')"),
    ("Plan tab", "2 · What will run, and how long?", "show_tab('plan')"),
    ("Compare tab", "3 · Which is best, and is the gap real?", "show_tab('compare')"),
    ("Winner tab", "4 · How wrong will it be?", "show_tab('winner')"),
    ("Methods tab", "5 · Would another method choose otherwise?", "show_tab('methods')"),
    ("Predict tab", "6 · Can I use it now?", "show_tab('predict')"),
    ("Light or dark", "Switch the theme", "toggle_dark"),
    ("Theme", "Choose among all themes", "change_theme"),
    ("ASCII mode", "For a font or a terminal that lacks the line characters", "toggle_ascii"),
    ("Quit", "q · an unfinished run is offered again at the next start", "quit"),
)


def palette_commands(app: App[None]) -> Iterator[SystemCommand]:
    for title, about, action in _COMMANDS:
        yield SystemCommand(title, about, partial(app.run_action, action))
    for source, about in DEMO_SOURCES.items():
        yield SystemCommand(f"Try {source}", about, partial(app.run_action, f"open({source!r})"))
