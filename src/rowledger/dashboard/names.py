"""What the page calls an entity's reasons and measures, and how it spells their amounts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, localcontext

from rowledger.contracts.spec import RULE_SECTIONS, ContractSpec
from rowledger.findings import entry
from rowledger.output.wording import decimal, number

_SURE_PLACES = 5
"""Past the last one shown. A float is first rounded there, so that its noise cannot tip a half either way."""
_REASONS = {
    "withdrawn": "Withdrawn",
    "malformed_row": "Does not fit the header",
    "period_closed": "Came after the close",
    "exact_replay": "Repeats an earlier line",
    "key_conflict": "Same key, other values",
    "superseded": "A later version counts",
    "deleted": "Deleted at the source",
    "waived": "Waived",
    "removed": "Gone from the list",
    "left_source": "Gone from the source",
    "total_line": "The file's own total",
    "repeated_header": "The header again",
    "short_line": "May be cut short",
    "uncalculated_formula": "A formula with no result",
    "withdrawn_before": "Was withdrawn before",
    "missing_business_period": "In no period of the calendar",
}
_OF_A_VALUE = {
    "missing_": "{} is missing",
    "invalid_": "{} cannot be read",
    "ambiguous_": "{} reads two ways",
    "out_of_range_": "{} is out of range",
    "unexpected_": "{} is not an allowed value",
    "shortened_": "{} has lost digits",
    "unknown_": "{} is unknown",
    "several_": "{} is found several times",
    "held_": "{} is in quarantine",
}


@dataclass(frozen=True)
class Names:
    """A measure goes by `report.measure` and, unless an earlier report has the name, by `measure` too."""

    rules: Mapping[str, str] = field(default_factory=dict)
    measures: Mapping[str, str] = field(default_factory=dict)
    places: Mapping[str, int | None] = field(default_factory=dict)
    """The decimal places of the measures that are floats or quotients."""
    units: Mapping[str, list[str]] = field(default_factory=dict)
    """For each measure whose rows are in several currencies or units, the columns that say which."""

    def reason(self, name: str) -> str:
        of_a_value = (
            words.format(name.removeprefix(how)) for how, words in _OF_A_VALUE.items() if name.startswith(how)
        )
        return self.rules.get(name) or _REASONS.get(name) or next(of_a_value, name)

    def measure(self, name: str) -> str:
        return self.measures.get(name) or name.rpartition(".")[2]

    def amount(self, value: object, measure: str) -> str:
        return spelt(value, self.places.get(measure))

    def units_of(self, measures: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(unit for name in measures for unit in self.units.get(name, [])))

    def is_noise(self, amounts: Mapping[str, str]) -> bool:
        """Whether each measure's amount shows as 0."""
        return not any(self.amount(amount, name).strip("0.") for name, amount in amounts.items())

    def change(self, value: object, measure: str) -> str:
        text = self.amount(value, measure)
        return "+" * ((decimal(text.replace(",", "")) or 0) > 0) + text


def rule_titles(spec: ContractSpec) -> dict[str, str]:
    """A rule says what must be true, and an exclusion what is."""
    return {
        name: "Fails: " * (key != "exclude") + " ".join((rule.description or rule.sql).split()).rstrip(".")
        for key in RULE_SECTIONS
        for name, rule in getattr(spec, key).items()
    }


def meaning(finding: str) -> str:
    """The catalogue's sentence, in the page's words."""
    return entry(finding).means.replace("delivery", "line").replace("`", "")


def spelt(value: object, places: int | None) -> str:
    """With `places`, a half is rounded away from 0, as templates/reports.js does."""
    if places is None or (amount := decimal(value)) is None:
        return "" if value is None else number(value)
    with localcontext(prec=400, rounding=ROUND_HALF_UP):
        return f"{round(round(amount, places + _SURE_PLACES), places) + 0:,f}"
