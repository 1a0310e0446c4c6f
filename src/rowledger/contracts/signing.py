"""Which columns a close signs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from rowledger.contracts.mistakes import Mistake, one_of, under
from rowledger.contracts.spec import ContractSpec


@dataclass(frozen=True)
class Signing:
    columns: list[str]
    open_reports: list[str]
    """The reports that read an unsigned column. Their lines are never closed."""


def signing(
    spec: ContractSpec,
    sources_of: Callable[[Sequence[str]], set[str]],
    reports: Mapping[str, Sequence[str]],
    others: Mapping[str, Sequence[str]],
) -> Signing:
    """`reports` and `others`, such as `the match cash`, have the columns that each reads.

    A derived column brings those that it is made from.
    """
    unsigned, further = {*spec.close.unsigned}, spec.close.signs
    for key, names in (("signs", [] if further == ["all"] else further), ("unsigned", spec.close.unsigned)):
        with under("close", key):
            for name in names:
                one_of(name, spec.value_columns, "column")
    always = {"the key": [*spec.key], "the business day": ["business_day"]}
    always |= {f"read by {name}": [*sources_of(read)] for name, read in others.items()}
    always["listed under `signs`"] = [] if further == ["all"] else [*sources_of(further)]
    for why, names in always.items():
        for name in unsigned.intersection(names):
            raise Mistake(f"{name} is {why}, and so is always signed. Take it out here.", "close", "unsigned")

    def is_exempt(columns: Iterable[str]) -> bool:
        return bool(unsigned & sources_of([*columns]))

    read = sources_of([name for names in (*always.values(), *reports.values()) for name in names])
    signs_all = further == ["all"] or not (reports or others)
    return Signing(
        [name for name in spec.value_columns if (signs_all or name in read) and not is_exempt([name])],
        [name for name, columns in reports.items() if is_exempt(columns)],
    )
