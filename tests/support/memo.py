"""Spare each command the work that dbt repeats at every start: parsing the same Jinja, building JSON schemas and
compiling its serialisers. It is also spared its debug messages, which no test logs.

Results are keyed by their whole input, so an edited macro is never served stale. A command leaves what it worked
out in a folder, and the fork server takes that in before its next fork.
"""

import marshal
import os
import pickle
from pathlib import Path

from dbt_common.clients.jinja import MacroFuzzEnvironment
from dbt_common.dataclass_schema import dbtClassMixin
from dbt_common.events.base_types import EventLevel
from dbt_common.events.event_manager import EventManager
from jinja2 import Environment, nodes
from mashumaro.core.meta.code.builder import CodeBuilder

FOLDER = Path("memo").resolve()
known, fresh = {}, {}
SERIALISERS = {name: getattr(CodeBuilder, name) for name in ["add_pack_method", "add_unpack_method"]}
SETTINGS = [
    "cls",
    "allow_postponed_evaluation",
    "format_name",
    "encoder",
    "encoder_kwargs",
    "decoder",
    "default_dialect",
]


def remembered(key, work):
    if key not in known:
        known[key] = fresh[key] = work()
    return known[key]


def noting_serialiser(method):
    """mashumaro compiles a serialiser when it is first used. Note which, so that the fork server does so for all."""

    def add(builder):
        SERIALISERS[method](builder)
        if not builder.allow_postponed_evaluation and builder.cls.__module__.startswith("dbt"):
            settings = {name: getattr(builder, name) for name in SETTINGS}
            fresh[method, builder.cls, builder.format_name, builder.encoder, builder.decoder] = settings

    return add


def install():
    FOLDER.mkdir()
    parse, compile_, find_all = MacroFuzzEnvironment.parse, MacroFuzzEnvironment.compile, nodes.Template.find_all
    json_schema, fire_event = dbtClassMixin.json_schema.__func__, EventManager.fire_event

    def remembered_parse(environment, source):
        def work():
            tree = parse(environment, source)
            tree.calls = list(find_all(tree, nodes.Call))
            return tree

        return remembered(("parse", source), work)

    def remembered_compile(environment, *source):
        key = ("compile", type(environment).__name__, source)
        return marshal.loads(remembered(key, lambda: marshal.dumps(compile_(environment, *source))))

    def fire_unless_debug(manager, event, level=None, *rest, **named):
        if (level or event.level_tag()) != EventLevel.DEBUG:
            fire_event(manager, event, level, *rest, **named)

    for method in SERIALISERS:
        setattr(CodeBuilder, method, noting_serialiser(method))
    EventManager.fire_event = fire_unless_debug
    MacroFuzzEnvironment.parse = remembered_parse
    MacroFuzzEnvironment.compile = remembered_compile
    nodes.Template.find_all = lambda tree, kind: (
        iter(tree.calls) if kind is nodes.Call and hasattr(tree, "calls") else find_all(tree, kind)
    )
    dbtClassMixin.json_schema = classmethod(
        lambda cls: remembered(("schema", cls.__module__, cls.__qualname__), lambda: json_schema(cls))
    )


class TreePickler(pickle.Pickler):
    """Leaves out the environment that each node of a tree points at, which reading the tree does not need."""

    def reducer_override(self, value):
        return (type(None), ()) if isinstance(value, Environment) else NotImplemented


def leave():
    if fresh:
        draft = FOLDER / f"{os.getpid()}.draft"
        with draft.open("wb") as file:
            TreePickler(file).dump(fresh)
        draft.rename(draft.with_suffix(".pickle"))


def take_in():
    for file in FOLDER.glob("*.pickle"):
        for key, value in pickle.loads(file.read_bytes()).items():
            if key[0] in SERIALISERS and key not in known:
                SERIALISERS[key[0]](CodeBuilder(**value))
            known[key] = value
        file.unlink()
    fresh.clear()
