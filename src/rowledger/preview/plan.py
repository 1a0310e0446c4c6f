"""Asking the warehouse what the working tree's contracts, decisions and landed batches would change."""

from collections.abc import Sequence

from rowledger.contracts.contract import find_contract
from rowledger.contracts.entities import compile_entities
from rowledger.contracts.files import find_written
from rowledger.contracts.placeholders import jinja
from rowledger.contracts.variables import Variables
from rowledger.decisions import seed
from rowledger.generating.compiled import compiled_contract
from rowledger.project import Project
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.preview import EntityPreview, preview_build


def read_preview(project: Project, named: Sequence[str], *, target: str | None = None) -> list[EntityPreview]:
    for name in named:
        find_contract(project, name)
    entities = compile_entities(find_written(project), Variables(project, target=target))
    if not (wanted := [name for name in entities if name in (named or entities)]):
        return []
    contracts = [jinja(compiled_contract(entity, entities, project.root)) for entity in entities.values()]
    sides = {name: (one.name, match.other) for one in entities.values() for name, match in one.spec.matches.items()}
    matches = {name: pair for name, pair in sides.items() if {*pair} & {*wanted}}
    with open_warehouse(project, target) as warehouse, warehouse.what_if(seed.recorded(project), contracts=contracts):
        return preview_build(warehouse, wanted, matches)
