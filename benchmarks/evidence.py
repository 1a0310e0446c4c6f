"""What a preview, a close and a pack cost."""

from pathlib import Path

from benchmarks.commands import new_project, run, show
from benchmarks.stream import write_receipts


def preview_and_pack(scratch: Path, rows: int) -> None:
    """All the deliveries are of one January."""
    project = new_project(scratch / "evidence", "receipts")
    source = write_receipts(scratch / "month.csv", 0, rows, max(30 * 86_400 // rows, 1))
    run(project, "rowledger", "load", "receipts", source)
    run(project, "dbt", "build")
    contract = project / "models" / "receipts.yml"
    contract.write_text(contract.read_text().replace("net_weight_kg > 0", "net_weight_kg > 5010"))
    preview = run(project, "rowledger", "preview").seconds
    show(f"a preview of a changed rule on {rows:,}, against its build", preview, run(project, "dbt", "build").seconds)

    for reason in ("missing_receipt_id", "positive_weight"):
        run(project, "rowledger", "waive", "receipts", "--reason", reason, "--note", "Benchmark")
    run(project, "dbt", "build")
    days = ("2024-12-31", "2025-01-31")
    close = ("close", "receipts", *days, "--source-complete", "--note", "Benchmark")
    commands = (close, ("pack", "receipts", *days, "-o", "pack.zip"), ("verify", "pack.zip"))
    costs = {command[0]: run(project, "rowledger", *command) for command in commands}
    for name, cost in costs.items():
        show(f"{name} of {rows:,} deliveries, against verify", cost.seconds, costs["verify"].seconds)
        show("    its peak memory", cost.peak_gb, unit="GB")
