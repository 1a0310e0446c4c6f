"""Build the twelve deliveries, break a copy five ways, and show which check catches which."""

import json
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import duckdb
from example_copy import dbt, example_copy

CHECKS = ("row_count_balance", "exactly_one_outcome", "values_unchanged", "outcomes_follow_rules", "grain_balance")
RECEIPTS = "+snapshot_daily_receipts"

_COLUMNS = "raw_row_id, plant_id, receipt_id, received_at, net_weight_kg, business_day"
_SUM_GOLD_AGAIN = (
    "delete from gold_daily_receipts",
    "insert into gold_daily_receipts select plant_id, business_day, count(*), sum(net_weight_kg) "
    "from silver_receipts group by plant_id, business_day",
)


@dataclass(frozen=True)
class Break:
    title: str
    statements: tuple[str, ...]


BREAKS = (
    Break(
        "Silver loses b07 and holds b01 twice, and Gold is summed from that",
        (
            "delete from silver_receipts where raw_row_id = 'b07'",
            "insert into silver_receipts select * from silver_receipts where raw_row_id = 'b01'",
            *_SUM_GOLD_AGAIN,
        ),
    ),
    Break(
        "The line of 27 October moves to the 26th",
        ("update gold_daily_receipts set business_day = date '2025-10-26' where business_day = date '2025-10-27'",),
    ),
    Break(
        "b03 gains 1,000 kg in Silver, and Gold is summed from that",
        ("update silver_receipts set net_weight_kg = net_weight_kg + 1000 where raw_row_id = 'b03'", *_SUM_GOLD_AGAIN),
    ),
    Break(
        "b10, which weighs nothing, moves from quarantine into Silver, and Gold is summed from that",
        (
            "delete from quarantine_receipts where raw_row_id = 'b10'",
            f"insert into silver_receipts select {_COLUMNS} from stg_receipts where raw_row_id = 'b10'",
            *_SUM_GOLD_AGAIN,
        ),
    ),
    Break("b09 is deleted from quarantine", ("delete from quarantine_receipts where raw_row_id = 'b09'",)),
)


def show_checks(project: Path) -> bool:
    """Run the checks, print each with its offending rows, and return whether any failed."""
    dbt(project, "test", "--select", RECEIPTS, must_pass=False)
    results = json.loads((project / "target" / "run_results.json").read_text())["results"]
    failed = False
    with duckdb.connect(project / "warehouse.duckdb", read_only=True) as warehouse:
        for check in CHECKS:
            (result,) = (result for result in results if f"receipts_{check}." in result["unique_id"])
            print(f"  {check:<24}{'ok' if result['status'] == 'pass' else 'CAUGHT IT'}")
            if result["status"] != "pass":
                failed = True
                offending = warehouse.sql(result["compiled_code"]).order("1, 2")
                for row in offending.fetchall():
                    cells = zip(offending.columns, row, strict=True)
                    print("     ", "  ".join(f"{name}={value}" for name, value in cells if value not in (None, "")))
    return failed


def main() -> int:
    with example_copy() as project:
        dbt(project, "build", "--select", RECEIPTS)
        built = shutil.copy(project / "warehouse.duckdb", project / "as_built")
        print("As built")
        as_expected = not show_checks(project)
        for number, fault in enumerate(BREAKS, 1):
            shutil.copy(built, project / "warehouse.duckdb")
            with duckdb.connect(project / "warehouse.duckdb") as warehouse:
                for statement in fault.statements:
                    warehouse.execute(statement)
            print(f"\n{number}. {fault.title}", flush=True)
            as_expected &= show_checks(project)
    return 0 if as_expected else 1


if __name__ == "__main__":
    sys.exit(main())
