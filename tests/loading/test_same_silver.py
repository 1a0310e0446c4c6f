import gzip
import json
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from loading.offline import parquet, workbook

COLUMNS = {"id": "text", "who": "text", "eur": "decimal(9,3)", "day": "date", "seen": "timestamp", "paid": "boolean"}
ROWS = [
    ("007", "Zoë, Jr.", Decimal("1250.5"), date(2025, 4, 3), datetime(2025, 4, 3, 20, 30, tzinfo=UTC), True),
    ("008", 'Al "Big"\nRay', Decimal("-1.125"), date(2025, 4, 27), datetime(2025, 4, 27, 8, 0, tzinfo=UTC), False),
]
PLAIN = (
    "id,who,eur,day,seen,paid\n"
    '007,"Zoë, Jr.",1250.5,2025-04-03,2025-04-03T20:30:00Z,true\n'
    '008,"Al ""Big""\nRay",-1.125,2025-04-27,2025-04-27T03:00:00-05:00,false\n'
)
GERMAN = (
    "sep=;\r\nUmsatz;;;;;\r\nID;WHO;EUR;DAY;SEEN;PAID\r\n"
    "007;Zoë, Jr.;1.250,50 €;03.04.2025;03.04.2025 20:30;1\r\n"
    '008;"Al ""Big""\nRay";1,125-;27.04.2025;27.04.2025 08:00;0\r\n;;;;;\r\n'
)
AMERICAN = (
    "Paid\tId\tWho\tEur\tDay\tSeen\t\n"
    "Yes\t007\tZoë, Jr.\t $1,250.50 \t4/3/25\t4/3/2025 8:30 PM\t\n"
    'No\t008\t"Al ""Big""\nRay"\t(1.125)\t4/27/25\t4/27/2025 8:00 AM\t\n'
)


def saved_files():
    typed = [[id_, who, float(eur), day, seen.replace(tzinfo=None), paid] for id_, who, eur, day, seen, paid in ROWS]
    records = [dict(zip(COLUMNS, row, strict=True)) for row in typed]
    return {
        "plain.csv": PLAIN,
        "plain.csv.gz": gzip.compress(PLAIN.encode("utf-8-sig")),
        "german.csv": GERMAN.encode("cp1252"),
        "american.txt": AMERICAN.encode("utf-16"),
        "book.xlsx": workbook(Sales=[["April"], list(COLUMNS), *typed]),
        "array.json": json.dumps(records, default=str),
        "lines.jsonl": "\n".join(json.dumps(record, default=str) for record in records),
        "typed.parquet": parquet(dict(zip(COLUMNS, zip(*ROWS, strict=True), strict=True))),
    }


@pytest.mark.both_engines
def test_one_table_saved_in_many_ways_gives_the_same_silver(project):
    project.contract("sales", {"columns": COLUMNS, "replays": "batch", "allow": ["one_unit"]})
    project.sync()
    files = [project.write(f"incoming/{name}", content) for name, content in saved_files().items()]
    project.cli("load", "sales", *files, "--target", project.engine)
    project.build()
    silver = project.rows(f"select {', '.join(COLUMNS)} from silver_sales order by raw_row_id")
    assert silver == ROWS * len(files)
