"""What is wrong with a quarantined line, and what to do about it, in plain words."""

import shlex
from dataclasses import dataclass, field

from rowledger.contracts.column_types import KINDS
from rowledger.output.wording import clipped, listed, place
from rowledger.warehouse.contract import Column, CompiledContract
from rowledger.warehouse.queue import Line

_OF_A_COLUMN = ("missing", "invalid", "ambiguous", "out_of_range", "unexpected", "shortened", "unknown")
_OF_A_LOOKUP = ("several", "held")
_OF_THE_LINE = {
    "malformed_row": ("Its cells do not line up with the header.", "Give each of its values, or waive the line."),
    "total_line": ("It looks like the file's own total.", "Waive it. If it is a real record, accept it."),
    "repeated_header": ("It is the header again.", "Waive it."),
    "short_line": (
        "It has fewer cells than the header, and may be cut.",
        "Give its values. If it is whole, accept it.",
    ),
    "uncalculated_formula": ("A formula in it was saved with no result.", "Give the value. If it is empty, accept it."),
    "withdrawn_before": (
        "An earlier line with the same values was withdrawn.",
        "If it is the same mistake again, waive it. If it is to count now, accept it.",
    ),
    "missing_business_period": ("Its day lies in no period of the calendar.", "Correct the day, or add the period."),
}


@dataclass(frozen=True)
class Advice:
    wrong: str
    to_do: str
    columns: list[str] = field(default_factory=list)
    """The columns that a repair would change."""
    decision: str = "waive"
    """The likely one, if there is no such column."""
    reads: list[str] = field(default_factory=list)
    """The other columns whose values it is held for."""

    def command(self, entity: str, raw_row_id: str) -> str:
        values = [f"{column}=VALUE" for column in self.columns]
        return shlex.join(
            ["rowledger", "repair" if values else self.decision, entity, raw_row_id, *values, "--note", "WHY"]
        )


def advise(contract: CompiledContract, line: Line, related: Line | None) -> Advice:
    """For every reason that holds a line. `related` is the record that it conflicts with or would replace."""
    reasons = list(dict.fromkeys(filter(None, [line.reason, *line.failed_rules])))
    unread = {
        reason.partition("_")[2] for reason in reasons if reason.startswith(("missing_", "invalid_", "ambiguous_"))
    }
    # A rule also fails when it reads a value that is not there, which says nothing new.
    follow = [rule.name for rule in contract.rules + contract.business_rules if unread & set(rule.reads)]
    follow += [f"missing_{reason.removeprefix('held_')}" for reason in reasons if reason.startswith("held_")]
    reasons = [reason for reason in reasons if reason not in follow] or reasons
    parts = [_of_a_reason(contract, reason, line, related) for reason in reasons] or [Advice("", "")]
    return Advice(
        " ".join(dict.fromkeys(part.wrong for part in parts)),
        " ".join(dict.fromkeys(part.to_do for part in parts)),
        list(dict.fromkeys(column for part in parts for column in part.columns)),
        parts[0].decision,
        [column for part in parts for column in part.reads],
    )


def advise_on_reason(contract: CompiledContract, reason: str) -> Advice:
    """For any line of this reason, and so with no value of a record."""
    blank = Line("", "", "", None, None, reason, [], None, None, None, None, None, None, None, None, {}, {}, {}, [])
    return advise(contract, blank, None)


def _of_a_reason(contract: CompiledContract, reason: str, line: Line, related: Line | None) -> Advice:
    for rule in (rule for rule in contract.rules + contract.business_rules if rule.name == reason):
        values = [f"{name} is {_shown(line, name)}" for name in rule.reads if name in line.typed]
        broken = f"It breaks the rule {reason}: {(rule.description or rule.written).strip().rstrip('.')}."
        to_do = "Correct it. If it is right all the same, accept it; to leave the line out, waive it."
        columns = [name for name in rule.reads if name in line.values]
        return Advice(
            f"{broken} Here {listed(values, 6)}." if values else broken, to_do, columns[:1], "accept", columns
        )
    if reason in _OF_THE_LINE:
        return Advice(*_OF_THE_LINE[reason])
    if reason == "key_conflict":
        other = f"{related.raw_row_id} ({place(vars(related))})" if related else "another line"
        wrong = f"It has the same {listed(contract.key)} as {other}{_differences(contract, line, related)}."
        to_do = "If this line is the right one, accept it. If it was sent in error, withdraw it."
        return Advice(wrong, to_do, [], "withdraw", contract.key)
    if reason == "period_closed":
        wrong = "It came after its day was closed."
        if related:
            signed = f"the signed record {related.raw_row_id} ({place(vars(related))})"
            wrong = f"It came after the close, and would replace {signed}{_differences(contract, line, related)}."
        to_do = "To take it, accept it, and then adjust or restate its period. To leave it out, waive it."
        return Advice(wrong, to_do, [], "accept")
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
                    return Advice(wrong, f"Settle that one, and this line comes back: rowledger quarantine {lookup.to}")
                wrong = f"{found} of {lookup.to} can be found for {listed(asked) or 'it'}{when}."
                return Advice(wrong, f"Load or correct {lookup.to}, or waive the line.")
            return Advice(f"{name} cannot be worked out from its values.", "Correct them, or waive the line.")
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
