"""The walk-through of docs/queue.md and docs/month-end.md, run from the pages."""

import hashlib
import json
import shlex

import pytest
from closing.yard import table
from support.pages import blocks, commands, named_file, shows

BLOCKS = [*blocks("docs/queue.md"), *blocks("docs/month-end.md")]


def fingerprint(*rows):
    digests = (hashlib.md5("".join(f"{len(text)}:{text}" for text in row).encode()).hexdigest() for row in rows)
    return str(sum(int(digest[:15], 16) for digest in digests))


# Worked out with no engine, so that closes on record stay valid on each of them and in later versions.
FINGERPRINTS_OF_THE_27TH = [
    fingerprint(
        ("2025-10-27", "15000", "P1", "R1001"),
        ("2025-10-27", "16250", "P1", "R1002"),
        ("2025-10-27", "14500", "P1", "R1003"),
        ("2025-10-27", "15500", "P1", "R1004"),
    ),
    fingerprint(("2025-10-27", "P1", "61250", "4")),
]


@pytest.mark.both_engines
def test_the_twelve_deliveries_go_from_quarantine_to_a_close_an_adjustment_and_a_restatement(example):
    example.with_only("receipts")
    for file in filter(None, (named_file(text) for _, text in BLOCKS)):
        example.write(*file)
    for command, lines in commands("".join(text for language, text in BLOCKS if language == "console")):
        words = shlex.split(command)
        on_target = ["--target", example.engine] if words[1] == "load" and example.engine != "duckdb" else []
        fails = any(line.startswith("Error:") or line.endswith("HOLD") for line in lines)
        result = example.start(*words, *on_target).wait().expect(not fails)
        assert shows(result.output, lines), result
        if words[-1].startswith("The auditor"):
            by_day = "select accepted_weight_kg from published_daily_receipts order by business_day"
            assert example.column(by_day) == [61_250, 79_500, 12_000]

    assert example.rows(
        "select receipt_count, accepted_weight_kg, _period_status from published_daily_receipts order by business_day"
    ) == [(5, 73_250, "closed"), (5, 79_500, "closed")]
    assert example.rows(
        "select _attempt, _previous_attempt, _outcome, _reason, _decided_by from ledger_receipts "
        "where raw_row_id = 'b09' order by _attempt"
    ) == [(1, None, "quarantined", "missing_receipt_id", None), (2, 1, "accepted", None, "Tom")]
    assert not example.value("select receipt_id from bronze_receipts where raw_row_id = 'b09'")
    assert example.rows("select raw_row_id, _status from quarantine_receipts") == [("b10", "waived")]
    said = "select receipt_count, _period_status from snapshot_daily_receipts where business_day = date '2025-10-27'"
    assert example.rows(f"{said} order by dbt_valid_from") == [(4, "open"), (4, "closed"), (5, "closed")]
    closes = (
        row for row in table(example.root / "october.zip", "decisions.csv") if row["business_day"] == "2025-10-27"
    )
    signed = json.loads(next(closes)["details"])
    assert [signed["fingerprint"], signed["reports"]["daily_receipts"]["fingerprint"]] == FINGERPRINTS_OF_THE_27TH
