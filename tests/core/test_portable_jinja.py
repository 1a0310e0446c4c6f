"""The macros keep to the Jinja that dbt-core and dbt 2 read alike. tests/dbt_2/test_its_own_faults.py shows why."""

import re

import pytest
from dbt_common.clients.jinja import get_environment
from jinja2 import nodes
from support.project import REPOSITORY

FILES = [*(REPOSITORY / "macros").rglob("*.sql"), *(REPOSITORY / "tests/generic").glob("*.sql")]
CHANGING = {"append", "extend", "update", "setdefault", "pop", "remove", "insert", "clear"}
METHODS = {
    "format": "_each",
    "fullmatch": "_groups",
    "match": "_groups",
    "finditer": "re.split",
    "fromisoformat": "_read_moment or _day_number",
    "strftime": "_moment_text",
    "toordinal": "_day_number",
    "fromordinal": "_day_text",
    "timedelta": "_later",
    "encode": "tojson",
}
MAY_USE_THEM = ("dbt_internals", "moments")


def root_name(node):
    while isinstance(node, nodes.Getattr | nodes.Getitem):
        node = node.node
    return node.name if isinstance(node, nodes.Name) else None


def names_in(node):
    return {name.name for name in [node, *node.find_all(nodes.Name)] if isinstance(name, nodes.Name)}


def methods_in(node):
    return [call.node for call in node.find_all(nodes.Call) if isinstance(call.node, nodes.Getattr)]


def faults(text, exempt=False):
    tree = get_environment().parse(text)
    for method in methods_in(tree):
        if method.attr in METHODS and not exempt:
            yield method.lineno, f"use {METHODS[method.attr]}"
    alone = [said.node for said in tree.find_all(nodes.ExprStmt)]
    alone += [part for said in tree.find_all(nodes.Output) for part in said.nodes]
    for call in tree.find_all(nodes.Call):
        if getattr(call.node, "name", None) == "return" and not any(call is one for one in alone):
            yield call.lineno, "put the return inside {% if %}"
    for compare in tree.find_all(nodes.Compare):
        if len(compare.ops) > 1:
            yield compare.lineno, "write a < b and b < c"
        elif getattr(compare.ops[0].expr, "name", None) == "rowledger":
            yield compare.lineno, "write rowledger[name] is defined"
    for used in tree.find_all(nodes.Filter):
        given = {keyword.key: getattr(keyword.value, "value", "") for keyword in used.kwargs}
        if used.name == "sum" and "attribute" in given:
            yield used.lineno, "map the attribute first"
        elif used.name == "sort" and "," in given.get("attribute", ""):
            yield used.lineno, "use _sorted"
        elif used.name in ("min", "max") and given:
            yield used.lineno, "sort, and take the last"
        elif used.name == "default" and getattr(used.args[0], "value", "") is None:
            yield used.lineno, "write `or none`"
    for loop in tree.find_all(nodes.For):
        changed = {
            root_name(method.node) for part in loop.body for method in methods_in(part) if method.attr in CHANGING
        }
        if (loop.test and changed & names_in(loop.test) - names_in(loop.target)) or getattr(
            loop.iter, "name", 0
        ) in changed:
            yield loop.lineno, "a loop's items and its `if` are worked out before its first turn"
    for number, line in enumerate(text.splitlines(), 1):
        if re.search(r"(?<!\\)(\\\\)*\\[xU][0-9a-f]{2}", line):
            yield number, "write \\u0000"


def test_no_macro_uses_what_dbt_2_reads_otherwise():
    found = [
        f"{path.relative_to(REPOSITORY)}:{line}: {cure}"
        for path in FILES
        for line, cure in faults(path.read_text(), exempt=path.parent.name in MAY_USE_THEM or path.stem in MAY_USE_THEM)
    ]
    assert found == []


@pytest.mark.parametrize(
    "text",
    [
        "{{ '{0}'.format(1) }}",
        "{% do return(1) if ready %}",
        "{{ 1 < 2 < 3 }}",
        "{{ 'a' in rowledger }}",
        "{{ rows | sum(attribute='kg') }}",
        "{{ rows | sort(attribute='a,b') }}",
        "{{ rows | max(case_sensitive=true) }}",
        "{{ rows | first | default(none) }}",
        "{% for a in rows if a not in seen %}{% do seen.append(a) %}{% endfor %}",
        "{% for a in rows %}{% do rows.append(a) %}{% endfor %}",
        "{{ '\\x41' }}",
    ],
)
def test_each_kind_is_noticed(text):
    assert len(list(faults(text))) == 1
