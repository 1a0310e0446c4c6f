"""Runs a user's commands on a project, and after each one holds what it said and published against the books."""

import re
import shlex
from collections import Counter
from dataclasses import dataclass

from support.project import Project

from walks import disk
from walks.books import Books, comparable
from walks.contracts import Terms
from walks.signed import Signed, without_zeros

VERDICT = re.compile(r"\b(\w+): (\d+) (?:=|<>) (\d+) accepted \+ (\d+) quarantined \+ (\d+) excluded +(PASS|HOLD)(.*)")
OF_OTHER_TARGETS = re.compile(r"leaves out \d+ batch(es)? of another target")
WHOLE_BUILDS = (("build",), ("build", "--full-refresh"))


@dataclass(frozen=True)
class Verdict:
    word: str
    counts: tuple
    left_out: str = ""
    """What the line says that the build leaves out."""


class Audit:
    def __init__(self, project):
        self.project, self.terms = project, Terms()
        self.steps = []
        self.signed = Signed()
        self.built = False
        """Whether no file has changed since the last whole build."""
        self.last_result = None
        self._published = {name: dict.fromkeys(entity.reports) for name, entity in self.terms.entities().items()}

    def books(self, only_batches=None):
        return Books(self.project.root, self.terms, only_batches)

    def note(self, step):
        self.steps.append(step)

    def edited(self, step):
        self.note(step)
        self.built = False

    def go_on_in(self, folder):
        self.project = Project(folder)

    def cli(self, *args, ok):
        """Run `rowledger`, and return whether it did as asked. It never publishes, and a refusal records nothing."""
        self.note(shlex.join(["rowledger", *map(str, args)]))
        before = self.project.read(disk.DECISIONS)
        self.last_result = result = self.project.cli(*args, ok=ok)
        assert "Traceback" not in result.output
        self._expect_unchanged(self._published)
        if result.code:
            self.steps[-1] += "  # refused"
            assert self.project.read(disk.DECISIONS) == before
        else:
            self.built = False
        return not result.code

    def dbt(self, *args, zone, held_by=None):
        """Run `dbt`, and return whether it succeeded. `held_by` is a hold of sales that the books do not know."""
        result = self._run_dbt(args, zone)
        verdicts = {
            entity: Verdict(word, tuple(map(int, counts)), rest.partition("leaves out")[2])
            for entity, *counts, word, rest in VERDICT.findall(OF_OTHER_TARGETS.sub("", result.output))
        }
        self.steps[-1] += "  # " + (", ".join(f"{e} {said.word}" for e, said in verdicts.items()) or "no verdict")
        passed = {entity: said for entity, said in verdicts.items() if said.word == "PASS"}
        for entity, said in passed.items():
            self._expect_books(entity, said)
        self._expect_unchanged(self._published.keys() - passed.keys())
        if held_by:
            assert verdicts["sales"].word == "HOLD" and f"sales: hold: {held_by}" in result.output
        elif args in WHOLE_BUILDS:
            self._expect_whole_build(verdicts, result)
            self.built = True
        return not result.code

    def _run_dbt(self, args, zone):
        self.note(f"TZ={zone} dbt {shlex.join(args)}")
        self.last_result = self.project.dbt(*args, ok=None, env={"TZ": zone})
        return self.last_result

    def _expect_books(self, entity, said):
        """A PASS answers for all the files and all the reports, but for those that its own line leaves out."""
        books, published = self.books(), self._read_published(entity)
        spared = {report for report in published if re.search(rf"\b(published_)?{report}\b", said.left_out)}
        landed = {batch.id for batches in books.batches.values() for batch in batches}
        assert not said.left_out or spared or landed != self._batches_in_bronze(), "Nothing is left out."
        if "batch" in said.left_out:
            books = self.books(only_batches=self._batches_in_bronze())
        for report, lines in self.signed.published(books, entity).items():
            if report in spared:
                assert published[report] == self._published[entity][report]
                continue
            found = Counter(line[:-1] for line in Counter(published[report]).elements())
            if self.signed.days:
                found, lines = without_zeros(found), without_zeros(lines)
            assert found == lines, (
                f"{entity} passed, but published_{report} is not what the files give.\n"
                f"  published: {list(found - lines)}\n  the files: {list(lines - found)}"
            )
        assert said.counts == books.counts(entity), f"The files give {entity} the counts {books.counts(entity)}."
        if entity == "sales":
            self._expect_gold(published.keys() - spared)
            assert not books.holds(self.signed), f"sales passed despite {books.holds(self.signed)}."
        self._published[entity] = published

    def _expect_gold(self, reports):
        """The published lines add up to Gold, so nothing is booked twice."""
        for name in reports:
            totals = "select coalesce(sum(tickets), 0), coalesce(sum(weight), 0), coalesce(sum(money), 0) from"
            assert self.project.rows(f"{totals} published_{name}") == self.project.rows(f"{totals} gold_{name}")

    def _expect_unchanged(self, entities):
        for entity in entities:
            assert self._read_published(entity) == self._published[entity], f"{entity} was published with no PASS."

    def _expect_whole_build(self, verdicts, result):
        books = self.books()
        holds = books.holds(self.signed)
        assert verdicts == {
            "prices": Verdict("PASS", books.counts("prices")),
            "sales": Verdict("HOLD" if holds else "PASS", books.counts("sales")),
        }, f"The files give sales the counts {books.counts('sales')}, held by {holds or 'nothing'}."
        assert bool(result.code) == bool(holds)
        assert set(re.findall(r"sales: hold: (\w+)", result.output)) == holds
        if not holds:
            unlike = books.days_unlike_totals()
            warned = "sales: review: source_balance" in result.output
            assert warned == bool(unlike), f"The control totals differ on {unlike or 'no day'}."

    def _batches_in_bronze(self):
        return set(self.project.column("select _batch_id from bronze_prices union select _batch_id from bronze_sales"))

    def _read_published(self, entity):
        """Return {report: its lines, each ending in its status and run id}, with None for one that is not there yet."""
        present, published = self.project.relations(), {}
        for name, report in self.terms.entities()[entity].reports.items():
            columns = ", ".join([*report.grain, *report.measures, "_period_status", "_run_id"])
            sql = f"select {columns} from published_{name}"
            published[name] = (
                Counter(map(comparable, self.project.rows(sql))) if f"published_{name}" in present else None
            )
        return published
