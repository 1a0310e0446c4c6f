"""For each finding of the catalogue, a small entity that has it. cures.py runs its cure as it is printed.

A step is a function of a `Stage`. `first` comes before the first build and `then` before the second. A cure that is
only words, or whose command only shows something, has what the user then does under `by_hand`, by its line from 0.
"""

import json
import re
import shutil
from dataclasses import dataclass, field
from datetime import date

from support.branches import DECISIONS, on_two_branches
from support.releases import SECOND, Released, unpacked

from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

DAY, NEXT_DAY = "2025-10-27", "2025-10-28"
HEADER = "id,what,day,amount\n"
A, B, BAD = f"A,ash,{DAY},10\n", f"B,oak,{DAY},50\n", f"X,elm,{DAY},x\n"
COLUMNS = {"id": "text", "what": "text", "day": "date", "amount": "decimal(9,2)"}
KEYED, DATED = {"key": ["id"]}, {"business_day": "day"}
LATEST = KEYED | {"on_change": "latest", "sequence_by": "arrival"}
EXTRACT = KEYED | {"full_extract": True}


@dataclass
class Case:
    keys: dict = field(default_factory=dict)
    first: tuple = ()
    then: tuple = ()
    last: tuple = ()
    """After the second build."""
    by_hand: dict = field(default_factory=dict)
    file: str = HEADER + A
    """What FILE holds."""
    values: str = "amount=7"


class Stage:
    """One case in a project. ENTITY stands for its name in its keys and its SQL."""

    def __init__(self, project, entity, case):
        self.project, self.entity, self.case = project, entity, case

    def named(self, text):
        return text.replace("ENTITY", self.entity)

    def contract(self, suffix="", **keys):
        keys = {"columns": COLUMNS} | ({} if suffix else self.case.keys) | keys
        written = json.dumps({key: value for key, value in keys.items() if value is not None})
        self.project.contract(self.entity + suffix, json.loads(self.named(written)))

    def files(self, suffix=""):
        return sorted(self.project.root.glob(f"landing/{self.entity}{suffix}/*.parquet"))

    def batch(self, number=0, suffix=""):
        return self.files(suffix)[number].name[:13]

    def decide(self, decision, line=None, *, batch=0, suffix="", **fields):
        named = (
            {"raw_row_id": f"{self.batch(batch, suffix)}-{line}"} if line else {"batch_id": self.batch(batch, suffix)}
        )
        made = Decision(self.entity + suffix, decision, **({} if "business_day" in fields else named), **fields)
        record(Project.open(self.project.root), [made], by="Ada", note="Checked")


def load(text, *flags, name=None, suffix=""):
    whole = text if re.match("[a-z{]", text) else HEADER + text
    return lambda stage: stage.project.load(stage.entity + suffix, whole, *flags, name=name)


def load_german(stage):
    lines = f"A,Bäckerei Müller,{DAY},1\nB,Gebühr für Größe,{DAY},1\n"
    stage.project.load(stage.entity, (HEADER + lines).encode("cp1252"), name="old.csv")


def load_german_again(stage):
    stage.contract(encoding="cp850")
    load_again(stage, "old.csv")


def load_again(stage, name, *flags):
    stage.project.load(
        stage.entity, stage.project.root / "incoming" / name, *flags, "--again", "--replaces", stage.batch()
    )


def replace(text):
    return lambda stage: load(text, "--replaces", stage.batch())(stage)


def decide(*words, **named):
    return lambda stage: stage.decide(*words, **named)


def repair(line, amount, **named):
    return decide("repair", line, details={"amount": amount}, **named)


def cli(*words):
    def run(stage):
        ids = {f"LINE{line}": f"{file.name[:13]}-{line}" for file in stage.files()[:1] for line in (2, 3)}
        stage.project.cli(*(ids.get(word) or stage.named(word) for word in words), "--note", "Checked")

    return run


def keys(suffix="", **changed):
    return lambda stage: stage.contract(suffix, **changed)


def sql(*statements):
    return lambda stage: stage.project.execute(*map(stage.named, statements))


def write(path, text):
    return lambda stage: stage.project.write(stage.named(path), stage.named(text))


def table(text):
    return write("seeds/ENTITY_rows.csv", HEADER + text)


def remove(path):
    return lambda stage: (stage.project.root / stage.named(path)).unlink()


def apart(one, other):
    return lambda stage: on_two_branches(stage.project, lambda: one(stage), lambda: other(stage))


def edit_decisions(edit):
    """`edit` gives what is to stand in the place of each of the entity's lines."""

    def run(stage):
        lines = stage.project.read(DECISIONS).splitlines(keepends=True)
        stage.project.write(
            DECISIONS, "".join(edit(line) if line.startswith(f"{stage.entity},") else line for line in lines)
        )

    return run


def keep_file(suffix=""):
    def run(stage):
        shutil.copytree(stage.files(suffix)[0].parent, stage.project.root / "backup" / (stage.entity + suffix))

    return run


def lose_file(number=0, suffix=""):
    return lambda stage: stage.files(suffix)[number].unlink()


def restore_file(stage):
    shutil.copytree(
        stage.project.root / "backup" / stage.entity, stage.project.root / "landing" / stage.entity, dirs_exist_ok=True
    )


def restore_seals(stage):
    folder = f"{stage.entity}.seals"
    shutil.copytree(stage.project.root / "backup" / folder, stage.project.root / "landing" / folder, dirs_exist_ok=True)


def load_as_released(stage):
    source = unpacked(SECOND, stage.project.root.with_name("release"))
    Released(stage.project.root, source).cli(
        "load", stage.entity, stage.project.write("old.csv", HEADER + A + B + f"Z,Total,{DAY},60\n")
    )


def page(*records, **envelope):
    rows = [dict(zip(COLUMNS, line.strip().split(","), strict=True)) for line in records]
    return json.dumps({"value": rows} | {f"@odata.{key}": value for key, value in envelope.items()})


def report(measure="sum(amount)", grain=()):
    return {"reports": {"ENTITY": {"grain": list(grain), "measures": {"total": measure}}}}


def with_alias(column, alias):
    return keys(columns=COLUMNS | {column: {"type": COLUMNS[column], "aliases": [alias]}})


def changed_table(*statements, **more):
    return Case(more, (load(A + B + BAD),), (sql(*statements),))


def changed_bronze(statement):
    undo = sql("delete from bronze_ENTITY", "insert into bronze_ENTITY select * from ENTITY_backup")
    return Case(
        {},
        (load(A + B),),
        (sql("create table ENTITY_backup as select * from bronze_ENTITY", statement),),
        by_hand={0: undo},
    )


def close(*flags):
    return cli("close", "ENTITY", DAY, DAY, "--source-complete", *flags)


FROM, FROM_WITH_IDS = {"from": "ref('ENTITY_rows')"}, {"from": {"relation": "ref('ENTITY_rows')", "raw_row_id": "id"}}
LOOKING_UP = {
    "lookups": {"p": {"to": "ENTITY_p", "by": {"id": "id"}, "required": False}},
    "derived": {"money": "amount * p.amount"},
}
MATCHED = KEYED | {
    "matches": {
        "ENTITY_m": {
            "with": "ENTITY_p",
            "amount": {"own": "amount", "theirs": "amount"},
            "passes": [{"name": "same", "by": {"id": "id"}}],
        }
    }
}
OTHER_SIDE = (keys("_p", **KEYED), load(f"P,ash,{DAY},10\nQ,oak,{DAY},10\n", suffix="_p"))
BALANCED = DATED | {"balances": {"ENTITY": {"change": "amount"}}}
STATED = DATED | {"balances": {"ENTITY": {"change": "amount", "stated": {"closing": "amount"}}}}
TOTALS = "day,row_count\n"
FAILING = "select 1 as one from {{ ref('%s') }}"

# A name is that of its finding, and may go on after two underscores. Each group is one project.
GROUPS = {
    "proof": {
        "batches_whole": changed_bronze("delete from bronze_ENTITY where id = 'B'"),
        "bronze_unchanged": changed_bronze("update bronze_ENTITY set what = 'elm'"),
        "exactly_one_outcome": changed_table("delete from quarantine_ENTITY"),
        "row_count_balance": changed_table("insert into quarantine_ENTITY select * from quarantine_ENTITY"),
        "values_unchanged": changed_table("update silver_ENTITY set amount = 1"),
        "outcomes_follow_rules": changed_table("update quarantine_ENTITY set _reason = 'other'"),
        "ledger_agrees": changed_table("delete from ledger_ENTITY"),
        "grain_balance": changed_table("update gold_ENTITY set total = 1", **report()),
        "roll_forward": Case(BALANCED, (load(A),), (sql("update balance_ENTITY set closing = 1"),)),
        "batches_lost": Case(
            {},
            (load(A), load(B), keep_file()),
            (lose_file(), sql("drop table bronze_ENTITY")),
            by_hand={0: restore_file, 1: sql("alter table ledger_ENTITY rename to ledger_ENTITY_old")},
        ),
        "landed_file_altered": Case(
            {}, (load(A), keep_file()), (lambda stage: stage.files()[0].write_text("x"),), by_hand={0: restore_file}
        ),
        "landed_file_missing": Case({}, (load(A), keep_file()), (lose_file(),), by_hand={0: restore_file}),
    },
    "decisions": {
        "decisions_apply": Case({}, (load(BAD), decide("accept", 2))),
        "closed_days_unchanged": Case(DATED, (load(A + B),), (close(), decide("withdraw", 2))),
        "published_balance": Case(
            {**DATED, "close": {"periods": "month"}} | report("round(sum(amount), 0)", ["business_period"]),
            (load(f"A,ash,{DAY},10.3\nB,oak,{NEXT_DAY},10.3\n"),),
            (
                cli("close", "ENTITY", "2025-10", "--source-complete"),
                keys(**report("sum(round(amount, 0))", ["business_period"])),
            ),
        ),
        "closed_balances_unchanged": Case(
            BALANCED,
            (load(A),),
            (cli("close", "ENTITY", "2025-10", "--source-complete"), keys(balances={"ENTITY": {"change": "-amount"}})),
        ),
        "booked_later": Case(
            BALANCED,
            (load(A + B),),
            (
                cli("close", "ENTITY", "2025-10", "--source-complete"),
                decide("withdraw", 2),
                cli("adjust", "ENTITY", "--into", "2025-12"),
            ),
        ),
        "balance_breaks": Case(STATED, (load(A + B),), by_hand={0: decide("withdraw", 3)}),
        "seals_whole": Case(
            DATED, (load(A),), (close(), keep_file(".seals"), lose_file(0, ".seals")), by_hand={0: restore_seals}
        ),
        "closed_pairs_unchanged": Case(
            KEYED | DATED | {"matches": {"ENTITY_m": MATCHED["matches"]["ENTITY_m"] | {"tolerance": 5}}},
            (keys("_p", **KEYED), load(A, suffix="_p"), load(A)),
            (close(), repair(2, "11", suffix="_p")),
        ),
        "decisions_lost": Case({}, (load(BAD), repair(2, "5")), (edit_decisions(lambda line: ""),)),
        "decisions_conflict__line": Case({}, (load(BAD), apart(repair(2, "500"), repair(2, "5000")))),
        "decisions_conflict__race": Case({}, (load(BAD), apart(repair(2, "500"), replace(BAD + B)))),
        "decisions_conflict__batch": Case(
            {}, (load(A), apart(decide("withdraw"), decide("accept", reason="one_unit")))
        ),
        "decisions_conflict__day": Case(
            DATED, (load(A),), (apart(close(), decide("reopen", business_day=date(2025, 10, 27))),)
        ),
        "decisions_conflict__match": Case(
            MATCHED,
            (*OTHER_SIDE, load(A)),
            (apart(cli("pair", "ENTITY_m", "LINE2", "id=P"), cli("pair", "ENTITY_m", "id=A", "id=Q")),),
        ),
        "awaiting_approval": Case(DATED | {"approval": {"approvers": ["Carla"]}}, (load(A),), (close(),)),
        "older_batches": Case(
            DATED | {"allow": ["one_unit"]},
            (load(f"A,ash,{DAY},£1\nB,oak,{NEXT_DAY},$2\n"), load(f"C,elm,{DAY},3\n")),
            (
                close(),
                edit_decisions(lambda line: line.replace('""version"": 3, ', "")),
                keys(allow=None),
                decide("withdraw", 2),
                decide("undo", 2),
            ),
        ),
    },
    "files": {
        "hold_above": Case({"quarantine": {"hold_above": "10%"}}, (load(A + BAD),), by_hand={0: decide("waive", 3)}),
        "mass_removal": Case(KEYED | {"full_extract": {"hold_above": "10%"}}, (load(A + B), load(A))),
        "repeated_lines": Case({}, (load(A), load(A + B)), by_hand={2: keys(replays="line")}),
        "respelt_lines": Case(KEYED, (load("0" + A), load(A + B)), file=HEADER + "0" + A + B),
        "old_copies": Case(LATEST, (load(A), load(f"A,ash,{DAY},30\n"), load(A))),
        "file_totals": Case({}, (load(A + B + ",Total,,99\n"),)),
        "missing_pages": Case(EXTRACT, (load(page(A, nextLink="2"), name="page.json"),), file=page(A, B)),
        "one_unit": Case({}, (load(f"A,ash,{DAY},£1\nB,oak,{DAY},$2\n"),), by_hand={2: keys(allow=["one_unit"])}),
        "absent_column": Case(report(), (load(f"id,what,day,sum\n{A}"),), by_hand={0: with_alias("amount", "sum")}),
        "year_order": Case(
            {"date_order": "dmy"},
            (load("".join(f"A{n},ash,25-03-{n:02},1\n" for n in range(1, 29))),),
            by_hand={0: keys(date_order="ymd")},
        ),
        "file_warnings": Case({}, (load_as_released,)),
    },
    "replacements and sources": {
        "dropped_repair": Case(KEYED, (load(BAD), repair(2, "5"), replace(f"X,oak,{DAY},9\n"))),
        "undone_repair": Case(EXTRACT, (load(A), repair(2, "5"), load(f"A,ash,{DAY},10.0\n"))),
        "replaced_lines": Case({}, (load(A), replace(B), repair(2, "5"))),
        "replaced_lines__undecided": Case({}, (load(A), replace(B), edit_decisions(lambda line: ""))),
        "replaced_twice": Case({}, (load(A), apart(replace(B), replace(f"C,elm,{DAY},3\n")))),
        "replaces_other_file": Case(DATED, (load(A), replace(f"B,oak,{NEXT_DAY},5\n"))),
        "replacement_missing": Case({}, (load(A), replace(B), lose_file(1)), file=HEADER + B),
        "decisions_not_carried": Case(
            {}, (load(BAD), decide("waive", 2), replace(f"X,oak,{DAY},x\n")), by_hand={0: decide("waive", 2, batch=1)}
        ),
        "source_changed": Case(
            FROM_WITH_IDS, (table(A),), (table(f"A,ash,{DAY},7\n"),), by_hand={2: keys(**EXTRACT, **FROM)}
        ),
        "source_gone": Case(FROM_WITH_IDS, (table(A + B),), (table(A),), by_hand={2: keys(allow=["source_gone"])}),
        "scope_gone": Case(
            KEYED | FROM | {"full_extract": {"within": ["what"]}},
            (table(A + B),),
            (table(A),),
            by_hand={0: keys(**EXTRACT)},
        ),
        "decided_elsewhere": Case(
            {}, (load(A), load(BAD), decide("waive", 2, batch=1), keep_file(), lose_file(1)), by_hand={0: restore_file}
        ),
    },
    "values": {
        "measures_worked_out": Case(
            report("sum(100 / amount)"), (load(A + f"B,oak,{DAY},0\n"),), by_hand={0: decide("withdraw", 3)}
        ),
        "parents_pass": Case(
            LOOKING_UP,
            (keys("_p", **KEYED), load(A + B + ",Total,,99\n", suffix="_p"), load(A)),
            by_hand={0: decide("withdraw", suffix="_p")},
        ),
        "lookups_held": Case(
            LOOKING_UP,
            (keys("_p", **KEYED), load(A + f"A,ash,{DAY},11\n", suffix="_p"), load(A)),
            by_hand={0: decide("waive", 3, suffix="_p")},
        ),
        "sources_held": Case(
            {"from": "ref('silver_ENTITY_p')"},
            (keys("_p"), load(A + BAD, suffix="_p")),
            by_hand={0: decide("waive", 3, suffix="_p")},
        ),
        "reports_have_values": Case(
            report(), (load(f"A,ash,{DAY},\n"),), by_hand={0: repair(2, "1"), 1: keys(allow=["reports_have_values"])}
        ),
        "look_alikes": Case(
            report(grain=["what"]),
            (load(A + f"B,ASH,{DAY},1\n"),),
            by_hand={
                0: decide("repair", 3, details={"what": "ash"}),
                1: keys(derived={"what_upper": "upper(what)"}, **report(grain=["what_upper"])),
                2: keys(allow=["look_alikes"]),
            },
        ),
        "ambiguous_values": Case({}, (load("A,ash,03/04/2025,1\n"),), by_hand={0: keys(date_order="dmy")}),
        "removal_waits": Case(
            EXTRACT, (load(A + B), load(A + f",oak,{DAY},50\n")), by_hand={0: decide("waive", 3, batch=1)}
        ),
        "repeated_batch": Case({}, (load(A), load(A)), file=HEADER + B),
        "new_column": Case(
            {},
            (load(f"id,what,day,amount,more\nA,ash,{DAY},1,x\n"),),
            by_hand={0: keys(columns=COLUMNS | {"more": "text"})},
        ),
        "unfed_column": Case({}, (load(f"id,kind,day,amount\n{A}"),), by_hand={0: with_alias("what", "kind")}),
    },
    "completeness": {
        "guessed_encoding": Case({}, (load_german,), by_hand={0: keys(encoding="Windows-1252"), 1: load_german_again}),
        "file_reading": Case(
            {},
            (load(json.dumps({"value": [{"id": "A", "day": DAY, "amount": 1}], "what": "ash"}), name="old.json"),),
            by_hand={0: lambda stage: load_again(stage, "old.json", "--records", "value")},
        ),
        "next_page": Case(
            {}, (load(page(A, nextLink="2"), name="one.json"),), by_hand={0: load(page(B), name="two.json")}
        ),
        "source_balance__short": Case(DATED, (load(A), load(f"{TOTALS}{DAY},2\n", "--totals")), by_hand={0: load(B)}),
        "source_balance__undated": Case(
            DATED,
            (load(A + "B,oak,,5\n"), decide("waive", 3), load(f"{TOTALS}{DAY},2\n", "--totals")),
            by_hand={1: decide("repair", 3, details={"day": DAY})},
        ),
        "totals_unusable": Case(
            DATED | {"control_totals": "ref('ENTITY_sums')"},
            (load(A), write("seeds/ENTITY_sums.csv", f"business_day,tonnes\n{DAY},1\n")),
            by_hand={0: write("seeds/ENTITY_sums.csv", f"business_day,row_count\n{DAY},1\n")},
        ),
        "totals_missing": Case(
            DATED,
            (load(A), load(f"{TOTALS}{DAY},2\n", "--totals")),
            (lose_file(suffix=".totals"),),
            file=f"{TOTALS}{DAY},1\n",
        ),
        "expected_periods": Case(
            DATED | {"close": {"expect_every": "day"}},
            (load(A + "B,oak,2025-10-29,1\n"),),
            by_hand={0: load(f"C,elm,{NEXT_DAY},1\n")},
        ),
        "feed_overdue": Case(
            DATED | {"close": {"expect_every": "day"}},
            (load(A),),
            by_hand={0: keys(close={"expect_every": "day", "ended": DAY})},
        ),
        "match_decisions": Case(
            MATCHED,
            (*OTHER_SIDE, load(A)),
            (cli("pair", "ENTITY_m", "id=A", "id=P"), repair(2, "11")),
            by_hand={0: cli("pair", "ENTITY_m", "id=A", "id=P")},
        ),
        "built_whole": Case(
            {}, (load(A), write("tests/ENTITY.sql", FAILING % "stg_ENTITY")), by_hand={0: remove("tests/ENTITY.sql")}
        ),
        "after_publishing": Case(
            report(),
            (load(A), write("tests/ENTITY.sql", FAILING % "published_ENTITY")),
            by_hand={0: remove("tests/ENTITY.sql")},
        ),
        "other_targets": Case(
            {},
            (
                lambda stage: stage.project.write(
                    "profiles.yml", stage.project.read("profiles.yml") + "    dev: {type: duckdb, path: dev.duckdb}\n"
                ),
                load(A, "--target", "dev"),
            ),
            by_hand={
                0: lambda stage: stage.project.write(
                    "dbt_project.yml", stage.project.read("dbt_project.yml") + "vars: {rowledger_landing_of: dev}\n"
                )
            },
        ),
    },
    "pending": {
        "up_to_date": Case(report(), (load(A),), (load(B),)),
        "nothing_waiting": Case({}, (load(A),), (load(B),)),
        "match_balance": Case(
            MATCHED, (*OTHER_SIDE, load(A)), (sql("delete from match_ENTITY_m where _side = 'own'"),)
        ),
        "no_verdict": Case(
            {}, (load(A),), (load(B),), (sql("delete from rowledger_runs where entity = 'ENTITY' and deliveries = 2"),)
        ),
        "tables_behind": Case({}, (load(A),), (load(B),)),
        "published_changed": Case(report(), (load(A),), last=(sql("update published_ENTITY set total = 1"),)),
        "batches_landed": Case({}, (load(A),), last=(load(B),)),
        "source_ahead": Case(FROM, (table(A),), (table(A + B),)),
        "contract_changed": Case({}, (load(A),), last=(keys(**KEYED),)),
        "parents_stale": Case(
            LOOKING_UP, (keys("_p", **KEYED), load(A, suffix="_p"), load(A)), last=(load(B, suffix="_p"),)
        ),
    },
    "unbuilt": {
        "decisions_recorded": Case({}, (load(A),), last=(decide("withdraw", 2),)),
        "never_built": Case(last=(keys(), lambda stage: stage.project.sync())),
        "not_synced": Case(last=(keys(),)),
    },
}
SELECTED = {
    "pending": (
        *("bronze_up_to_date", "published_up_to_date", "stg_nothing_waiting", "published_match_balance_m"),
        *("bronze_tables_behind", "+rowledger_checked_no_verdict", "source_ahead_rows"),
    )
}
"""What the second build of a group selects, where it is not all."""
