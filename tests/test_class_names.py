import ast
from collections import defaultdict
from pathlib import Path

import tui_eval_builtin

import tui_eval


def test_each_class_name_has_one_meaning():
    homes = defaultdict(list)
    for package in (tui_eval, tui_eval_builtin):
        for path in Path(package.__file__).parent.rglob("*.py"):
            for node in ast.parse(path.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(str(path))
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
