"""A seed behind `from`, whose types dbt guesses."""

import json
from datetime import date
from decimal import Decimal

COLUMNS = {"code": "text", "paid_at": "timestamp", "booked_at": "timestamp", "amount": "decimal(20,2)"}
HEADER = "code,paid_at,booked_at,amount,unused\n"


def test_a_guess_that_changes_a_value_stops_the_build_and_any_other_does_not(project):
    changed = "007,2025-11-01T00:30:00+02:00,2025-11-01T00:30:00Z,1234567890123456.78,01\n"
    project.write("seeds/changed.csv", HEADER + changed)
    project.write("seeds/kept.csv", HEADER + "7,2025-11-01T00:30:00Z,2025-11-01 00:30:00,10.10,01\n,,,,\n")
    new_york = {"time_zone": "America/New_York", "business_day": "paid_at"}
    project.contract("wrong", {"from": "ref('changed')", "columns": COLUMNS} | new_york)
    project.contract("right", {"from": "ref('kept')", "columns": COLUMNS})
    output = project.build(ok=False).output
    named = "1234567890123456.78 in amount, 2025-11-01T00:30:00Z in booked_at, 007 in code, "
    assert f"changed.csv: dbt guessed a type that changes {named}2025-11-01T00:30:00+02:00 in paid_at. " in output
    assert project.rows("select code, amount from silver_right where code = '7'") == [("7", Decimal("10.10"))]

    types = dict.fromkeys(HEADER.strip().split(","), "string")
    config = {"column_types": types}
    project.write("seeds/seeds.yml", json.dumps({"seeds": [{"name": "changed", "config": config}]}))
    project.build("--select", "changed+")
    assert project.rows("select code, business_day, amount from silver_wrong") == [
        ("007", date(2025, 10, 31), Decimal("1234567890123456.78"))
    ]
