"""Mistakes in one column of a contract."""

import pytest
from support.compiling import mistake_in

MISTAKES = {
    "integr": "Did you mean 'integer'?",
    "varchar(20)": "Did you mean 'text'?",
    "{required: true}": "give this column a type",
    "{type: decimal(9,2)}": "quote it",
    "decimal(2,3)": "at most p",
    "{type: text, requird: true}": "Did you mean 'required'?",
    "{type: text, values: [NO]}": "quote it",
    "{type: text, values: [007]}": "quote it",
    "{type: text, values: [NULL]}": "quote it",
    "{type: text, aliases: [12:30]}": "quote it",
    "{type: text, values: []}": "is empty",
    "{type: text, min: 1}": "not text",
    "{type: integer, min: 10, max: 9}": "min 10 is above max 9",
    "{type: 'decimal(9,2)', min: -0.5, max: -0.75}": "min -0.5 is above max -0.75",
    "{type: date, min: 2025-02-01, max: 2025-01-01}": "is above max",
    "{type: timestamp, min: 2025-01-01 08:00:00, max: 2025-01-01}": "is above max",
    "{type: integer, max: 1.5}": "1.5 does not fit integer",
    "{type: 'decimal(38,2)', max: 12345678901234567.25}": "quote it",
    "{type: date, max: '2025-02-30'}": "is no date",
    "{type: integer, rounding: halfup}": "Did you mean 'half_up'?",
    "{type: date, formats: '%Y-%j'}": "'%j' in",
    "{type: date, formats: 'DD/MM/YYYY'}": "needs a year",
    "{type: timestamp, formats: '%Y-%m-%d %I:%M'}": "%I and %p go together",
    "{type: timestamp, formats: '%Y-%m-%d %H:%m'}": "the month twice",
    "{type: text, pattern: '(?=a)b'}": "'(?=' in this pattern",
    r"{type: text, pattern: '(a)\1'}": r"'\1' in this pattern",
    "{type: text, pattern: 'a*+'}": "'+' in this pattern",
    "{type: text, pattern: '[[:alpha:]]'}": "in this pattern",
    "{type: text, pattern: '[z-a]'}": "is no range",
    "{type: text, pattern: '(a'}": "never closed",
    "{type: text, pattern: '(a{40}){40}'}": "1000 at most",
}


@pytest.mark.parametrize("written", MISTAKES)
def test_a_mistake_names_its_place_and_cure(written):
    message = mistake_in(loads=f"columns:\n  x: {written}")
    assert message.startswith("models/loads.yml, line 7: columns.x")
    assert MISTAKES[written] in message
