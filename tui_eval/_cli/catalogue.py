"""Loading the plugins for a command, and saying which of them failed."""

import sys
from collections.abc import Sequence

from tui_eval._cli.output import warn
from tui_eval._host.catalogue import Catalogue
from tui_eval._host.loading import load_plugins


def load_catalogue(plugin_files: Sequence[str], *, debug: bool) -> Catalogue:
    catalogue = load_plugins(plugin_files)
    for problem in catalogue.failed:
        warn(f"The plugin {problem.origin} did not load: {problem.reason}")
        if debug:
            sys.stderr.write(problem.traceback)
    for problem in catalogue.noisy:
        warn(f"The plugin {problem.origin} {problem.reason}")
    return catalogue
