"""The boundaries that docs/architecture.md describes."""

import ast
import re
from graphlib import TopologicalSorter
from itertools import pairwise

import jinja2
from support.project import REPOSITORY

SOURCE = REPOSITORY / "src"
MACROS = {path: path.read_text() for path in REPOSITORY.glob("macros/**/*.sql")}
MODULES = {path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text()) for path in SOURCE.rglob("*.py")}
GENERIC_TESTS = {
    name for path in REPOSITORY.glob("tests/generic/*.sql") for name in re.findall(r"\{% test (\w+)", path.read_text())
}
MACRO_NAMES = {name for text in MACROS.values() for name in re.findall(r"\{% macro (\w+)", text)}


def nodes(kind, *, outside=()):
    """Each node of this kind in the source, with its file, but for the files whose paths begin so."""
    return [
        (file, node)
        for file, tree in MODULES.items()
        for node in ast.walk(tree)
        if isinstance(node, kind) and not file.startswith(outside)
    ]


def imports(*, outside):
    whole = [(file, alias.name) for file, node in nodes(ast.Import, outside=outside) for alias in node.names]
    parts = nodes(ast.ImportFrom, outside=outside)
    return whole + [(file, f"{node.module}.{alias.name}") for file, node in parts for alias in node.names]


def test_only_the_warehouse_package_reaches_a_connection():
    private = r"rowledger\.(warehouse\.(session|Session)|dbt_internals\.connection\.Connection)\b"
    assert [one for one in imports(outside="rowledger/warehouse/") if re.match(private, one[1])] == []
    attributes = nodes(ast.Attribute, outside="rowledger/warehouse/")
    assert [(file, node.lineno) for file, node in attributes if node.attr in ("session", "_session", "raw")] == []


def test_only_the_warehouse_package_writes_a_query():
    texts = nodes(ast.Constant | ast.JoinedStr, outside="rowledger/warehouse/")
    query = r"(?s)\bselect\s.*\sfrom\s"
    assert [(file, node.lineno) for file, node in texts if re.search(query, ast.unparse(node))] == []


def test_every_macro_that_the_warehouse_package_calls_exists():
    calls = [node for _, node in nodes(ast.Call) if getattr(node.func, "attr", "") in ("call", "ask", "sql")]
    called = {getattr(node.args[node.func.attr == "ask"], "value", None) for node in calls} - {None}
    assert len(called) > 40
    assert called - MACRO_NAMES == set()


def test_only_dbt_internals_and_the_two_plugins_import_dbt():
    allowed = ("rowledger/dbt_internals/", "dbt_rowledger.py", "rowledger/lock_message.py")
    assert [one for one in imports(outside=allowed) if re.match(r"dbt(_common)?\b", one[1])] == []


def test_every_documented_macro_exists():
    documented = re.findall(r"(?m)^  - \{?name: (\w+)", (REPOSITORY / "macros/public.yml").read_text())
    assert documented
    assert [
        name for name in documented if {name, name.removeprefix("test_")}.isdisjoint(MACRO_NAMES | GENERIC_TESTS)
    ] == []


def test_only_the_macros_of_dbt_internals_use_dbts_undocumented_context():
    private = r"\bcontext[.\[]\w|\bbuiltins\.|\bgraph\.(setdefault|update)|\bconfig\.model\b"
    assert [path.parent.name for path, text in MACROS.items() if re.search(private, text)] == ["dbt_internals"]


def test_a_folder_of_macros_calls_only_those_that_the_architecture_lists_before_it():
    order = re.findall(r"(?m)^\| `macros/(\w+)`", (REPOSITORY / "docs/architecture.md").read_text())
    folders = {path: path.relative_to(REPOSITORY).parts[1] for path in MACROS}
    assert sorted(order) == sorted(set(folders.values()))
    home = {name: folders[path] for path, text in MACROS.items() for name in re.findall(r"\{% macro (\w+)", text)}
    calls = {(folders[path], name) for path, text in MACROS.items() for name in re.findall(r"rowledger\.(\w+)\(", text)}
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
    for path, text in MACROS.items():
        tokens = pairwise(jinja2.Environment().lex(text))
        assert [(path.name, one[0]) for one, other in tokens if one[1] == other[1] == "string"] == []
