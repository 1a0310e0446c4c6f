"""What if these decisions and contracts were built? `preview`, every dry run and `close` ask it in this one way."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count

from rowledger.decisions import seed
from rowledger.decisions.seed import Decision, Row
from rowledger.decisions.standing import key_of
from rowledger.warehouse.decisions import built_keys
from rowledger.warehouse.session import Session

LATEST = "9999-01-01T00:00:00Z"
"""The time of decisions that are not recorded yet: later than any that is."""
_NUMBERS = count(1)


@dataclass(frozen=True)
class WhatIf:
    """Inside `with`, every macro and so every answer of this package goes by it. Nothing is written.

    >>> with warehouse.what_if(recorded, ["receipts"]).plus([waiver]):
    ...     after = next_outcomes(warehouse.entity("receipts"), [waiver.raw_row_id])
    """

    session: Session
    decisions: str | None = None
    """The temporary relation that stands for the built decisions, if they differ."""
    contracts: Sequence[str] = ()
    """Compiled contracts, each as the Jinja that its model would hold. Only the outermost `WhatIf` may have any.
    Take an `EntityState` inside the `with`, since it keeps the first contract that it read."""
    unbuilt: Mapping[str, Sequence[Row]] = field(default_factory=dict)
    """For each subject whose recorded decisions are not the built ones, the rows that were added."""

    @classmethod
    def of(
        cls, session: Session, recorded: Sequence[Row] | None, subjects: Iterable[str] | None, contracts: Sequence[str]
    ) -> "WhatIf":
        built = cls(session)
        if recorded is None:
            return replace(built, contracts=contracts)
        if subjects is None:
            return cls(session, built._stand_in(recorded, "false"), contracts)
        unbuilt, rows, edited = {}, [], [""]
        with built:
            for subject in subjects:
                own = [row for row in recorded if row["entity"].strip() == subject]
                kept = set(built_keys(session, subject))
                added, is_edited = [row for row in own if key_of(row) not in kept], kept - set(map(key_of, own))
                if added or is_edited:
                    unbuilt[subject] = added
                    rows += own if is_edited else added
                    edited += [subject] if is_edited else []
        kept_rows = f"trim(entity) not in ({session.literals(edited)})"
        return cls(session, built._stand_in(rows, kept_rows) if unbuilt else None, contracts, unbuilt)

    def plus(self, decisions: Sequence[Decision]) -> "WhatIf":
        """With further decisions, as the latest of all."""
        rows = [seed.as_row(decision, "-", "-") | {"decided_at": LATEST} for decision in decisions]
        return replace(self, decisions=self._stand_in(rows, "true"))

    def __enter__(self) -> "WhatIf":
        for contract in self.contracts:
            self.session.call("_assume_contract", contract)
        self.session.assumed.append(self.decisions)
        self.session.call("_assume_decisions", True, self.decisions)
        return self

    def __exit__(self, *_: object) -> None:
        (outer := self.session.assumed).pop()
        self.session.call("_assume_decisions", bool(outer), outer[-1] if outer else None)
        if self.contracts:
            self.session.call("_forget_stand_ins")

    def _stand_in(self, rows: Sequence[Row], kept: str) -> str:
        """A relation of these rows, and of the present decisions that meet the condition `kept`."""
        session, columns = self.session, list(seed.COLUMNS)
        # dbt reads a cell `null` as no value.
        cells = [{name: "" if row[name].lower() == "null" else row[name] for name in columns} for row in rows]
        queries = session.ask(list[str], "_queries_for", cells, columns)
        if len(queries) > 1:
            queries = [f"select * from {self._temporary(query)}" for query in queries]
        with WhatIf(session, self.decisions):
            if kept != "false" and (present := session.call("_decisions_relation")) is not None:
                texts = ", ".join(f"cast({name} as string) as {name}" for name in columns)
                queries.append(f"select {texts} from {present} where {kept}")
        return self._temporary("\nunion all\n".join(queries))

    def _temporary(self, sql: str) -> str:
        return self.session.temporary(f"rowledger_assumed_{next(_NUMBERS)}", sql)
