"""Holds what `rowledger preview` said against what the next build did."""

import json
from collections import Counter
from contextlib import contextmanager
from decimal import Decimal


@contextmanager
def previewed(project, reports):
    """Build inside the block, which gets the preview. `reports` is {entity: {report: (grain, summed measures)}}."""
    __tracebackhide__ = True
    relations = project.relations()
    before = {entity: _stored(project, relations, entity, its, "published") for entity, its in reports.items()}
    said = {one["entity"]: one for one in json.loads(project.cli("preview", "--json").stdout)["entities"]}
    assert project.relations() == relations
    yield said
    relations = project.relations()
    for entity, its in reports.items():
        (outcomes, lines), (new_outcomes, new_lines) = before[entity], _stored(project, relations, entity, its, "gold")
        moves = Counter((outcomes.get(id), now) for id, now in new_outcomes.items() if outcomes.get(id) != now)
        assert {(move["from"], move["to"]): move["deliveries"] for move in said[entity]["moves"]} == moves, entity
        for report in said[entity]["reports"]:
            then, now = lines[report["report"]], new_lines[report["report"]]
            changed = {line: (then.get(line), now.get(line)) for line in then | now if then.get(line) != now.get(line)}
            assert report["lines_changed"] == len(changed), entity
            assert dict(map(_line, report["lines"])).items() <= changed.items(), entity
            assert len(report["lines"]) == min(len(changed), 1000)
            for place, measure in enumerate(report["measures"]):
                sums = [sum(values[place] or 0 for values in some.values()) for some in (then, now)]
                assert [Decimal(measure[when] or 0) for when in ("before", "after")] == sums, entity


def _stored(project, relations, entity, reports, layer):
    def rows(columns, relation):
        return project.rows(f"select {', '.join(columns)} from {relation}") if relation in relations else []

    lines = {
        report: {
            tuple(None if value is None else str(value) for value in row[: len(grain)]): row[len(grain) :]
            for row in rows([*grain, *measures], f"{layer}_{report}")
        }
        for report, (grain, measures) in reports.items()
    }
    return dict(rows(["raw_row_id", "coalesce(_reason, _outcome)"], f"stg_{entity}")), lines


def _line(line):
    def figures(when, absent):
        found = tuple(None if one[when] is None else Decimal(one[when]) for one in line["measures"])
        return None if line["change"] == absent else found

    return tuple(line["grain"].values()), (figures("before", "new"), figures("after", "gone"))
