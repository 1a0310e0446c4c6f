"""The steps of a walk that take a team: branches, restored files, kills and a second target."""

from routing.reference import silver
from support.branches import on_two_branches
from support.project import as_csv
from support.writes import Before

from walks import disk, files
from walks.user import User


class Teammate(User):
    def begin(self):
        self.project.write(
            "profiles.yml", self.project.read("profiles.yml") + "    dev: {type: duckdb, path: dev.duckdb}\n"
        )
        super().begin()

    def branch(self):
        """Two branches repair one line. If they give one column two values, it is held until it is repaired again."""
        self._build_if_due()
        books = self.audit.books()
        if (row := self._one_of(books.open_quarantine() or silver(books.sales))) is None:
            return False
        one, other = self.random.choice([("kg=500", "kg=5000"), ("kg=500", "kg=5000"), ("kg=500", "kg=500")])

        def repairing(value):
            return lambda: self.audit.cli("repair", "sales", row.id, value, *self._signature(), ok=True)

        self.audit.note("on two branches, which are then merged:")
        on_two_branches(self.project, repairing(one), repairing(other))
        if one != other:
            self._expect_hold("decisions_conflict")
            repairing(self.random.choice([one, other]))()
        return True

    def restore(self):
        """The decisions file goes back to before some line or day was decided, and `rowledger restore` mends that."""
        self._build_if_due()
        lines, before = self.project.read(disk.DECISIONS).splitlines(keepends=True), self.audit.books()
        built = tuple(f"sales,{kind},{row_id}," for kind in ("repair", "waive") for row_id in self._in_bronze())
        places = [place for place, line in enumerate(lines) if line.startswith((*built, "sales,close,"))]
        if not places:
            return False
        kept = lines[: self.random.choice(places)]
        self.audit.edited(f"keep the first {len(kept)} lines of {disk.DECISIONS}")
        self.project.write(disk.DECISIONS, "".join(kept))
        self._expect_hold("decisions_lost")
        self.audit.cli("restore", ok=True)
        after = self.audit.books()
        assert (after.records("sales"), after.counts("sales")) == (before.records("sales"), before.counts("sales"))
        return True

    def kill_build(self):
        moment = Before(self.random.randrange(12))
        self.audit.note(f"dbt build, killed {moment}")
        self.project.start("dbt", "build", moment=moment).wait()
        return self.build()

    def kill_replacement(self):
        """It has recorded its decisions, and its batch has not landed."""
        if not self._replace_elsewhere():
            return False
        self.audit.note("that load was killed before its batch landed")
        max(self.project.root.glob("landing/sales/*.parquet")).unlink()
        return True

    def try_in_dev(self):
        if not self._replace_elsewhere("--target", "dev"):
            return False
        self.audit.note("dbt build --target dev")
        self.project.build("--target", "dev", "--vars", "{rowledger_landing_of: duckdb}", "-s", "+stg_sales", ok=None)
        return True

    def _replace_elsewhere(self, *flags):
        if (batch := self._a_standing_batch()) is None:
            return False
        name = f"incoming/trial_{len(self.audit.steps)}.csv"
        self.project.write(name, as_csv(files.with_one_change(self.random, batch.lines, files.SALE_CELLS)))
        return self.audit.cli("load", "sales", name, "--replaces", batch.id, *flags, *self._signature(), ok=None)

    def _build_if_due(self):
        if not self.audit.built:
            self.build()

    def _expect_hold(self, name):
        self.last_dbt_failed = not self.audit.dbt("build", zone="UTC", held_by=name)
