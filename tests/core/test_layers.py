"""A folder calls only those before it, in macros and in Python alike."""

import ast
import re
from graphlib import TopologicalSorter
from itertools import pairwise

import jinja2
from support.project import REPOSITORY


def test_a_folder_of_macros_calls_only_those_that_the_architecture_lists_before_it():
    order = re.findall(r"(?m)^\| `macros/(\w+)`", (REPOSITORY / "docs/architecture.md").read_text())
    files = {path: path.read_text() for path in REPOSITORY.glob("macros/*/**/*.sql")}
    folders = {path: path.relative_to(REPOSITORY).parts[1] for path in files}
    assert sorted(order) == sorted(set(folders.values()))
    home = {name: folders[path] for path, text in files.items() for name in re.findall(r"\{% macro (\w+)", text)}
    calls = {(folders[path], name) for path, text in files.items() for name in re.findall(r"rowledger\.(\w+)\(", text)}
    assert [(folder, name) for folder, name in calls if order.index(home[name]) > order.index(folder)] == []


def test_no_python_modules_or_packages_import_each_other():
    root = REPOSITORY / "src"
    modules = {".".join(path.relative_to(root).with_suffix("").parts): path for path in root.glob("rowledger/**/*.py")}
    by_module, by_package = {}, {}
    for module, path in modules.items():
        for node in (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)):
            for other in {node.module, *(f"{node.module}.{alias.name}" for alias in node.names)} & modules.keys():
                by_module.setdefault(module, set()).add(other)
                by_package.setdefault(module.split(".")[1], set()).add(other.split(".")[1])
    assert len(by_package) > 8
    TopologicalSorter(by_module).prepare()
    TopologicalSorter({package: others - {package} for package, others in by_package.items()}).prepare()


def test_no_quote_of_sql_is_swallowed_by_the_quotes_of_jinja():
    """Jinja reads 'coalesce(a, '')' as two strings, and DuckDB takes the `coalesce(a, )` that they make."""
    for path in REPOSITORY.glob("macros/**/*.sql"):
        tokens = pairwise(jinja2.Environment().lex(path.read_text()))
        assert [(path.name, one[0]) for one, other in tokens if one[1] == other[1] == "string"] == []
