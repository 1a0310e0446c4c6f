"""What is wrong with a quarantined line, and what to do about it, in plain words."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from rowledger.contracts.column_types import KINDS
from rowledger.contracts.sql.tokens import tokens_of
from rowledger.output.commands import decision_command
from rowledger.output.wording import clipped, listed, place
from rowledger.warehouse.contract import Column, CompiledContract
from rowledger.warehouse.queue import Line

_OF_A_COLUMN = ("missing", "invalid", "ambiguous", "out_of_range", "unexpected", "shortened", "unknown")
_OF_A_LOOKUP = ("several", "held")
_AS_IT_IS = "Accept it as it is"


@dataclass(frozen=True)
class Choice:
    """One thing that a person may decide on a line."""

    words: str
    decision: str
    columns: tuple[str, ...] = ()

    def command(self, entity: str, raw_row_id: str, target: str | None = None) -> str:
        return decision_command(self.decision, entity, [raw_row_id], self.columns, target=target)


@dataclass(frozen=True)
class Advice:
    wrong: str
    to_do: str
    columns: list[str] = field(default_factory=list)
    """The columns of which one may be wrong. Only a person can tell which."""
    accepting: str | None = _AS_IT_IS
    """Words for the choice to accept it, if that is one."""
    reads: list[str] = field(default_factory=list)
    """The other columns whose values it is held for."""
    choices: list[Choice] = field(default_factory=list)


_OF_THE_LINE = {
    "malformed_row": Advice("Its cells do not line up with the header.", "Give each of its values, or waive the line."),
    "total_line": Advice(
        "It looks like the file's own total.",
        "Waive it. If it is a real record, accept it.",
        accepting="Accept it: it is a real record",
    ),
    "repeated_header": Advice("It is the header again.", "Waive it.", accepting=None),
    "short_line": Advice(
        "It has fewer cells than the header, and may be cut.", "Give its values. If it is whole, accept it."
    ),
    "uncalculated_formula": Advice(
        "A formula in it was saved with no result.", "Give the value. If it is empty, accept it."
    ),
    "withdrawn_before": Advice(
        "An earlier line with the same values was withdrawn.",
        "If it is the same mistake again, waive it. If it is to count now, accept it.",
    ),
    "missing_business_period": Advice(
        "Its day lies in no period of the calendar.", "Correct the day, or add the period."
    ),
}


def advise(contract: CompiledContract, line: Line, related: Line | None) -> Advice:
    """For every reason that holds a line. `related` is the record that it conflicts with or would replace."""
    failed = list(dict.fromkeys(filter(None, [line.reason, *line.failed_rules])))
    unread = {
        reason.partition("_")[2] for reason in failed if reason.startswith(("missing_", "invalid_", "ambiguous_"))
    }
    # A rule also fails when it reads a value that is not there, which says nothing new.
    follow = [rule.name for rule in contract.rules + contract.business_rules if unread & set(rule.reads)]
    follow += [f"missing_{reason.removeprefix('held_')}" for reason in failed if reason.startswith("held_")]
    reasons = [reason for reason in failed if reason not in follow] or failed
    parts = [_of_a_reason(contract, reason, line, related) for reason in reasons] or [Advice("", "")]
    may_accept = all(part.accepting for part in parts) and contract.unacceptable.isdisjoint(failed)
    accepting = parts[0].accepting if may_accept else None
    repairs = _repairs(contract, line, reasons, [part.columns for part in parts if part.columns])
    return Advice(
        " ".join(dict.fromkeys(part.wrong for part in parts)),
        " ".join(dict.fromkeys(part.to_do for part in parts)),
        list(dict.fromkeys(column for part in parts for column in part.columns)),
        accepting,
        [column for part in parts for column in part.reads],
        [
            *repairs,
            *([Choice(accepting, "accept")] if accepting else []),
            Choice("Waive it: leave it out, knowingly", "waive"),
            Choice("Withdraw it: it was sent in error", "withdraw"),
        ],
    )


def _repairs(contract: CompiledContract, line: Line, reasons: list[str], suspects: list[list[str]]) -> list[Choice]:
    """`suspects` has the columns of each reason. A reason's only column is in every repair."""
    if "malformed_row" in reasons:
        return [Choice("Give its values", "repair", tuple(contract.column))]
    if {"short_line", "uncalculated_formula"} & {*reasons}:
        suspects = [*suspects, [name for name, value in line.values.items() if not value]]
    if "key_conflict" in reasons:
        suspects = [*suspects, contract.key]
    certain = [names[0] for names in suspects if len(names) == 1]
    doubted = [name for names in suspects if {*names}.isdisjoint(certain) for name in names]
    sets = [tuple(dict.fromkeys([*certain, name])) for name in doubted] or [tuple(dict.fromkeys(certain))]
    return [Choice(f"Correct {listed(names, 6)}", "repair", names) for names in dict.fromkeys(sets) if names]


def _sources(contract: CompiledContract, names: Iterable[str]) -> list[str]:
    """The columns of the file that these values are made from."""
    made = {name: list(one.by) for name, one in contract.lookups.items()}
    for one in contract.derived:
        made.setdefault(one.name, []).extend(_names_in(one.written))
    made["business_day"] = [contract.business_day] if contract.business_day else []
    found = list(dict.fromkeys(names))
    for name in found:
        found += [source for source in dict.fromkeys(made.get(name, [])) if source not in found]
    return [name for name in found if name in contract.column]


@cache
def _names_in(sql: str) -> list[str]:
    """Of `lookup.column`, the lookup."""
    return [token.text.partition(".")[0].strip('"`').lower() for token in tokens_of(sql) if token.kind == "name"]


def advise_on_reason(contract: CompiledContract, reason: str) -> Advice:
    """For any line of this reason, and so with no value of a record."""
    blank = Line("", "", "", None, None, reason, [], None, None, None, None, None, None, None, None, {}, {}, {}, [])
    return advise(contract, blank, None)


def _of_a_reason(contract: CompiledContract, reason: str, line: Line, related: Line | None) -> Advice:
    for rule in (rule for rule in contract.rules + contract.business_rules if rule.name == reason):
        values = [f"{name} is {_shown(line, name)}" for name in rule.reads if name in line.typed]
        broken = f"It breaks the rule {reason}: {(rule.description or rule.written).strip().rstrip('.')}."
        to_do = "Correct it. If it is right all the same, accept it; to leave the line out, waive it."
        wrong = f"{broken} Here {listed(values, 6)}." if values else broken
        return Advice(wrong, to_do, _sources(contract, rule.reads))
    if reason in _OF_THE_LINE:
        days = _sources(contract, ["business_day"] * (reason == "missing_business_period"))
        return replace(_OF_THE_LINE[reason], columns=days)
    if reason == "key_conflict":
        other = f"{related.raw_row_id} ({place(vars(related))})" if related else "another line"
        wrong = f"It has the same {listed(contract.key)} as {other}{_differences(contract, line, related)}."
        to_do = "If this line is the right one, accept it. If it was sent in error, withdraw it."
        return Advice(wrong, to_do, [], "Accept it in the place of the other", contract.key)
    if reason == "period_closed":
        wrong = "It came after its day was closed."
        if related:
            signed = f"the signed record {related.raw_row_id} ({place(vars(related))})"
            wrong = f"It came after the close, and would replace {signed}{_differences(contract, line, related)}."
        to_do = "To take it, accept it, and then adjust or restate its period. To leave it out, waive it."
        return Advice(wrong, to_do, _sources(contract, ["business_day"]), "Accept it, to adjust or restate")
    for how in _OF_A_COLUMN + _OF_A_LOOKUP:
        if (name := reason.removeprefix(f"{how}_")) != reason:
            if name in contract.column and how in _OF_A_COLUMN:
                return _of_a_column(contract, how, contract.column[name], line)
            if lookup := contract.lookups.get(name):
                found = "Several records" if how == "several" else "No record"
                asked = [f"{own} {_shown(line, own)}" for own in lookup.by if own in line.typed]
                when = " at its date" * bool(lookup.as_of)
                if how == "held":
                    wrong = f"The record of {lookup.to} for {listed(asked) or 'it'}{when} is in quarantine."
                    to_do = f"Settle that one, and this line comes back: rowledger quarantine {lookup.to}"
                    return Advice(wrong, to_do, accepting=None)
                wrong = f"{found} of {lookup.to} can be found for {listed(asked) or 'it'}{when}."
                return Advice(wrong, f"Load or correct {lookup.to}, or waive the line.", _sources(contract, [name]))
            wrong = f"{name} cannot be worked out from its values."
            return Advice(wrong, "Correct them, or waive the line.", _sources(contract, [name]))
    return Advice(f"It is held as {reason}.", "Correct or waive it.")


def _of_a_column(contract: CompiledContract, how: str, column: Column, line: Line) -> Advice:
    name = column.name

    def value(clause: str) -> str:
        if name in line.values:
            return f"{name} is {_shown(line, name)}, {clause}."
        return f"{name} {clause.removeprefix('and ') if clause.startswith('and ') else f'has a value {clause}'}."

    if how == "missing":
        return Advice(f"{name} is empty.", "Give the value, or waive the line.", [name])
    if how == "shortened":
        wrong = value("which is how a spreadsheet shortens a long number") + " Its other digits are lost."
        return Advice(wrong, "Give the whole number, or export the file again with this column as text.", [name])
    if name in line.skipped_times:
        wrong = value(f"a time that never was in {contract.time_zone}: the clocks skipped it when they went forward")
        return Advice(wrong, "Give the right time. It is most often one hour later.", [name])
    if how == "ambiguous":
        plainly = (
            "with the year first, as in 2025-04-03" if column.reader != "number" else "with no thousands separator"
        )
        return Advice(value("which can be read in two ways"), f"Write it {plainly}.", [name])
    bounds = [f"{words} {bound}" for bound, words in ((column.min, "at least"), (column.max, "at most")) if bound]
    allowed = [f"one of {listed(column.values, 10)}"] if column.values else []
    allowed += [f"like {column.pattern}"] if column.pattern else []
    parent = next((one.to for one in contract.references if one.column == name), "")
    wrong = {
        "invalid": f"which is not {KINDS[column.type].called.format(scale=column.scale)}",
        "out_of_range": f"and must be {' and '.join(bounds)}",
        "unexpected": f"and must be {' and '.join(allowed)}",
        "unknown": f"which {parent} does not have",
    }[how]
    others = {"invalid": "", "unknown": f", or load it into {parent}"}.get(how, ", or accept it as it is")
    return Advice(value(wrong), f"Correct it{others}. To leave the line out, waive it.", [name])


def _shown(line: Line, name: str) -> str:
    return clipped((line.values.get(name) or line.typed.get(name) or "").strip(), 80) or "empty"


def _differences(contract: CompiledContract, line: Line, other: Line | None) -> str:
    if not other:
        return ""
    names = [name for name in contract.content if line.typed.get(name) != other.typed.get(name)]
    changes = [f"{name} is {_shown(other, name)} there and {_shown(line, name)} here" for name in names]
    return f": {'; '.join(changes[:5])}" if changes else ""
