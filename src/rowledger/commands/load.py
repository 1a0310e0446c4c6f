"""`rowledger load`: land files, each as one batch."""

import csv
import hashlib
import json
import re
import time
from datetime import UTC, datetime
from pathlib import Path

import click
import pyarrow as pa
import pyarrow.parquet as pq

from rowledger.contracts import find_contract
from rowledger.project import Project
from rowledger.terminal import say


@click.command()
@click.argument("entity")
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--arrived-at")
@click.option("--again", is_flag=True)
def load(entity: str, files: tuple[Path, ...], arrived_at: str | None, again: bool) -> None:
    """Land UTF-8 CSV files, each as one batch."""
    project = Project.open()
    find_contract(project, entity)
    folder = project.landing / entity
    folder.mkdir(parents=True, exist_ok=True)
    when = datetime.fromisoformat(arrived_at) if arrived_at else datetime.now(UTC)
    for path in files:
        content_id = hashlib.sha256(path.read_bytes()).hexdigest()[:32]
        landed = [json.loads(pq.read_metadata(old).metadata[b"rowledger"]) for old in folder.glob("*.parquet")]
        if not again and any((old["source_file"], old["content_id"]) == (path.name, content_id) for old in landed):
            say(f"{path.name}: skipped, already landed.")
            continue
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        reader = csv.reader(lines)
        names = [
            re.sub(r"[\W_]+", "_", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", n)).strip("_").lower() for n in next(reader)
        ]
        rows = [(reader.line_num, row) for row in reader if any(row)]
        batch_id = f"b{time.time_ns() // 10_000_000:012d}"
        time.sleep(0.011)
        raw = [None if len(row) == len(names) else lines[line - 1] for line, row in rows]
        count = len(rows)
        notes = json.dumps(
            {"deliveries": count, "columns": names, "title_lines": 0, "blank_lines": len(lines) - 1 - count}
            | {"malformed": count - raw.count(None), "repeated": {}, "source_file": path.name, "content_id": content_id}
        )
        table = pa.table(
            {
                "_format": pa.array([1] * count, pa.int32()),
                "_batch_id": pa.array([batch_id] * count, pa.string()),
                "_source_file": pa.array([path.name] * count, pa.string()),
                "_arrived_at": pa.array([when] * count, pa.timestamp("us", "UTC")),
                "_content_id": pa.array([content_id] * count, pa.string()),
                "_decimal_mark": pa.nulls(count, pa.string()),
                "_date_order": pa.nulls(count, pa.string()),
                "_line": pa.array([line for line, _ in rows], pa.int64()),
                "_place": pa.nulls(count, pa.int32()),
                "_raw_text": pa.array(raw, pa.string()),
                "_native": pa.nulls(count, pa.string()),
                "_batch_notes": pa.array([None if i else notes for i in range(count)], pa.string()),
            }
            | {
                name: pa.array([row[i] if len(row) == len(names) else None for _, row in rows], pa.string())
                for i, name in enumerate(names)
            }
        )
        staged = folder / f"{batch_id}.part"
        pq.write_table(table.replace_schema_metadata({"rowledger": notes}), staged)
        staged.rename(folder / f"{batch_id}.{hashlib.md5(staged.read_bytes()).hexdigest()}.parquet")
        say(f"{path.name}: {count} deliveries landed as batch {batch_id}")
