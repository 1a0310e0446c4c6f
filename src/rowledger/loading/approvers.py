"""Who must approve that a file is replaced."""

from rowledger.contracts.contract import find_contracts
from rowledger.contracts.spec import ContractSpec
from rowledger.project import Project
from rowledger.warehouse import open_warehouse


def approvers_of_a_replacement(project: Project, entity: str, target: str | None) -> dict[str, list[str]]:
    """Those of each contract that has a limit which a change of this entity reaches. What it moves is not known."""
    specs = {name: contract.spec for name, contract in find_contracts(project).items()}
    parents = {name: {*spec.silver_parents, *spec.bronze_parents} for name, spec in specs.items()}

    def with_children(names: set[str]) -> set[str]:
        children = {name for name in specs if parents[name] & names}
        return names if children <= names else with_children(names | children)

    def limited(reached: set[str]) -> dict[str, list[str]]:
        return {
            name: spec.approval.approvers
            for name, spec in specs.items()
            for limit in (spec.approval.above if spec.approval else ())
            if spec.approval and reached & {name, _other_side(spec, limit)}
        }

    copied = {name for name, spec in specs.items() if spec.source}
    if limited(with_children(copied)).keys() - limited(with_children({entity})).keys():
        # Only dbt knows what a `from` is made of, so it is asked where that can matter.
        with open_warehouse(project, target) as warehouse:
            for name in copied & {*warehouse.entities()}:
                parents[name] |= {one.name for one in warehouse.entity(name).ancestors}
    return limited(with_children({entity}))


def _other_side(spec: ContractSpec, limit: str) -> str | None:
    if limit in spec.balances and (stated := spec.balances[limit].stated):
        return stated.entity
    return spec.matches[limit].other if limit in spec.matches else None
