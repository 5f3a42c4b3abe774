"""Reading a saved run's result, with no fit and without its model."""

import json
from pathlib import Path

from tui_eval._core.results.result import Result
from tui_eval._core.support.errors import InputError
from tui_eval._report.result_json import from_document, to_document
from tui_eval._store.files import read_text
from tui_eval._store.migrations.result_1 import with_todays_keys
from tui_eval._store.run_folder import RESULT, finished_file


def load_result(directory: str | Path) -> Result:
    path = finished_file(Path(directory).expanduser(), RESULT)
    try:
        result = from_document(with_todays_keys(json.loads(read_text(path, "result"))))
        # Writing it out again visits every value, so a wrong one shows here.
        to_document(result)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f'"{path}" is damaged. Run its study again to write it anew.') from error
    return result
