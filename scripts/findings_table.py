"""Write the tables of docs/findings.md from the catalogue: python scripts/findings_table.py"""

import re
from itertools import groupby
from pathlib import Path

from rowledger.findings import Entry, catalogue

PAGE = Path(__file__).resolve().parents[1] / "docs/findings.md"
MARK = "<!-- scripts/findings_table.py writes the rest from macros/findings/catalogue.sql. -->"


def page() -> str:
    blocks = [PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK]
    kinds = list(dict.fromkeys(one.title for one in catalogue().values()))
    entries = sorted(catalogue().values(), key=lambda one: kinds.index(one.title))
    for title, own in groupby(entries, key=lambda one: one.title):
        rows = [f"| `{one.name}` | {one.level} | {one.means} | {_cure(one)} |" for one in own]
        blocks += [f"### {title}", "\n".join(["| Finding | Level | Means | To end it |", "|---|---|---|---|", *rows])]
    return "\n\n".join(blocks) + "\n"


def _cure(entry: Entry) -> str:
    return "<br>".join(re.sub(r"(?<=: )(?:dbt|rowledger) .*|--again .*", r"`\g<0>`", line) for line in entry.cure)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
