"""The steps of a walk. Each method is one thing that a user does, and returns whether it could be done."""

import shutil
from dataclasses import replace
from decimal import Decimal

from routing.reference import silver
from support.project import as_csv

from walks import disk, files
from walks.books import month_of

ZONES = ["UTC", "Pacific/Auckland", "America/Los_Angeles"]


class User:
    def __init__(self, audit, random):
        self.audit, self.random = audit, random
        self.taken = set()
        """The kinds of step that were carried out."""
        self.last_dbt_failed = False

    @property
    def project(self):
        return self.audit.project

    def take(self, kind, *choices):
        done = getattr(self, kind)(*choices)
        self.taken.update([kind] if done else [])
        return done

    def begin(self):
        # An adopted project's profile names no zone, so its connection takes that of the machine.
        profile = self.project.read("profiles.yml")
        self.project.write("profiles.yml", profile.replace("TimeZone: UTC", ""))
        assert "TimeZone" not in self.project.read("profiles.yml")
        self._write_contracts()
        self._write_totals(dict.fromkeys(files.DAYS, (1, 3300)))
        self.project.sync()
        self._load("prices", "prices.csv", files.first_prices())
        self._load("sales", "sales_0.csv", files.first_sales() + files.sales(self.random))
        self.build()

    # Files that arrive

    def load(self):
        return self._load("sales", self._new_name(), files.sales(self.random))

    def load_same_name(self):
        batch = self.random.choice(self._batches("sales"))
        return self._load("sales", batch.name, files.with_one_change(self.random, batch.lines, files.SALE_CELLS))

    def replace(self):
        batch = self._a_standing_batch()
        if batch is None:
            return False
        lines = files.with_one_change(self.random, batch.lines, files.SALE_CELLS)
        before = self._rows_of(batch)
        self._load("sales", self._new_name(), lines, "--replaces", batch.id, *self._signature())
        assert {row.reason for row in self._rows_of(batch)} == {"withdrawn"}
        for old, new in zip(before, self._rows_of(self._batches("sales")[-1]), strict=True):
            texts = old.delivery.texts
            # An accept, and a decision on one of several identical lines, may be left for the user to make again.
            if old.ruling.decision != "accept" and lines.count(texts) == batch.lines.count(texts) == 1:
                carried = (new.ruling.decision, new.ruling.repairs) == (old.ruling.decision, old.ruling.repairs)
                assert carried, f"The decisions on {old.id} did not pass to {new.id}."
        return True

    def change_parent(self):
        lines = self._batches("prices")[-1].lines
        return self._load("prices", "prices.csv", files.with_one_change(self.random, lines, files.PRICE_CELLS))

    def list_fewer(self):
        """Under full_extract the product that is left out is removed, until `go_back`."""
        lines = self._batches("prices")[-1].lines
        return len(lines) > 1 and self._load("prices", "prices.csv", [self.random.choice(lines)])

    def go_back(self):
        *earlier, latest = self._batches("prices")
        others = [batch.lines for batch in earlier if batch.lines != latest.lines]
        return bool(others) and self._load("prices", "prices.csv", self.random.choice(others))

    def _load(self, entity, name, lines, *flags):
        self.audit.edited(f"write incoming/{name}: {' / '.join(as_csv(lines).splitlines()[1:])}")
        self.project.write(f"incoming/{name}", as_csv(lines))
        self.audit.cli("load", entity, f"incoming/{name}", *flags, ok=True)
        landed = [batch.lines for batch in self._batches(entity) if batch.name == name]
        by_arrival = self.audit.terms.entities()[entity].contract.sequence_by == "arrival"
        assert lines in (landed[-1:] if by_arrival else landed), f"{name} did not land as it was written."
        return True

    def _batches(self, entity):
        return disk.batches(self.project.root, entity)

    def _rows_of(self, batch):
        return [row for row in self.audit.books().sales if row.delivery.batch == batch.id]

    def _a_standing_batch(self):
        withdrawn = disk.withdrawn_batches(self.project.root, "sales")
        standing = [batch for batch in self._batches("sales") if batch.id not in withdrawn]
        return self.random.choice(standing) if standing else None

    def _new_name(self):
        return f"sales_{len(self._batches('sales'))}.csv"

    # Decisions on deliveries

    def repair(self):
        books = self.audit.books()
        rows = books.open_quarantine() if self.random.random() < 0.7 else []
        row = self._one_of(rows or silver(books.sales))
        if row is None:
            return False
        values = files.other_cell(self.random, row.delivery.texts | row.ruling.repairs, files.SALE_CELLS)
        done = self._decide("repair", [row], *(f"{name}={text}" for name, text in values.items()))
        assert not done or self._ruling(row).repairs == row.ruling.repairs | values
        return done

    def waive(self):
        row = self._one_of(self.audit.books().open_quarantine())
        return row is not None and self._decide("waive", [row])

    def accept(self):
        rows = self.audit.books().open_quarantine()
        row = self._one_of([row for row in rows if not any(name.startswith("invalid_") for name in row.failed)])
        return row is not None and self._decide("accept", [row])

    def withdraw(self):
        row = self._one_of([row for row in self.audit.books().sales if row.reason != "withdrawn"])
        if row is None or self.random.random() < 0.7:
            return row is not None and self._decide("withdraw", [row])
        return self.audit.cli("withdraw", "sales", "--batch", row.delivery.batch, *self._signature(), ok=self._due())

    def undo(self):
        books = self.audit.books()
        row = self._one_of([row for row in books.sales if row.ruling.decision])
        if row is None:
            return False
        if row.delivery.batch in disk.withdrawn_batches(self.project.root, "sales"):
            return self.audit.cli("undo", "sales", "--batch", row.delivery.batch, *self._signature(), ok=self._due())
        return self._decide("undo", [row])

    def _decide(self, decision, rows, *values):
        ids = [row.id for row in rows]
        done = self.audit.cli(decision, "sales", *ids, *values, *self._signature(), ok=self._due())
        standing = None if decision == "undo" else decision
        assert not done or all(self._ruling(row).decision == standing for row in rows)
        self.taken.update([decision] if done else [])
        return done

    def _due(self):
        """A sound decision must be taken if all is built. Otherwise the command may ask for a build first."""
        return True if self.audit.built else None

    def _ruling(self, row):
        return next(now.ruling for now in self.audit.books().sales if now.id == row.id)

    def _one_of(self, rows):
        built = self._in_bronze()
        known = [row for row in rows if row.id in built]
        return self.random.choice(known) if known else None

    def _in_bronze(self):
        return set(self.project.column("select raw_row_id from bronze_sales"))

    def _signature(self):
        return "--by", "Ada O'Hara", f"--note={self.random.choice(files.NOTES)}"

    # Periods

    def prepare_close(self):
        """Waive all that is open, and make the control totals agree."""
        rows = self.audit.books().open_quarantine()
        if not self._in_bronze() >= {row.id for row in rows}:
            self.build()
        if rows:
            self._decide("waive", rows)
        if self.audit.books().days_unlike_totals():
            self._write_totals(self.audit.books().arrived())
        return True

    def close(self, days=None):
        closed = self.audit.books().closed
        spans = [span for day in files.DAYS for span in ([day], month_of(day)) if closed.isdisjoint(span)]
        if spans:
            self._clear_the_way()
        return bool(spans) and self._sign(days or self.random.choice(spans))

    def try_closing(self):
        """Close a day as things stand, which is mostly refused. One whose totals differ is the first choice."""
        books = self.audit.books()
        days = sorted(books.days_unlike_totals() - books.closed or set(files.DAYS) - books.closed)
        if days:
            self._sign([self.random.choice(days)])
        return bool(days)

    def restate(self):
        """Sign the changes to closed days, or days that were adjusted."""
        adjusted = {one.day for one in self.audit.signed.adjustments}
        if not (adjusted or self._change_a_closed_day()):
            return False
        self._clear_the_way()
        days = self.audit.signed.changed_days(self.audit.books()) or adjusted
        return bool(days) and self._sign(days_from(min(days), max(days)), "--restate")

    def adjust(self):
        """Book the changes to closed days on a later day, built or not."""
        if not self._change_a_closed_day():
            return False
        books, signed = self.audit.books(), self.audit.signed
        changed = signed.changed_days(books)
        later = [day for day in (*files.DAYS, *files.LATER_DAYS) if day > max(changed, default=day)]
        day = self.random.choice([day for day in later if day not in books.closed] or later or files.LATER_DAYS)
        is_due = bool(changed) and day not in books.closed and day > max(changed) and len(books.holds(signed)) == 1
        is_due = is_due and not signed.awaits_a_late_line(books)
        # The books do not know the holds on batches that a killed command or a branch may have left for the next build.
        if self.audit.cli("adjust", "sales", "--into", day, *self._signature(), ok=is_due and (self._due() or None)):
            signed.adjust(books, day)
            return True
        return False

    def _change_a_closed_day(self):
        """Unless one has changed, withdraw a signed record and its repeats, or correct its weight."""
        books = self.audit.books()
        if self.audit.signed.changed_days(books):
            return True
        signed = self._one_of([row for row in silver(books.sales) if row.values["sold_on"] in books.closed])
        if signed is None:
            return False
        if self.random.random() < 0.5:
            kg = f"kg={self.random.randrange(2000, 3000)}.25"
            return self.audit.cli("repair", "sales", signed.id, kg, *self._signature(), ok=None)
        return self._decide(
            "withdraw", [row for row in books.sales if row.content == signed.content and row.reason != "withdrawn"]
        )

    def reopen(self):
        books = self.audit.books()
        if not (closed := sorted(books.closed & set(files.DAYS))):
            return False
        day = self.random.choice(closed)
        due = not self.audit.signed.held_by_adjustments(books, [day]) and self._due()
        if done := self.audit.cli("reopen", "sales", day, day, *self._signature(), ok=due):
            assert day not in self.audit.books().closed
            self.audit.signed.reopen([day])
        return done

    def _sign(self, days, *flags):
        books = self.audit.books()
        waiting = {row.values["sold_on"] for row in books.open_quarantine()}
        holds = books.holds(self.audit.signed) - ({"closed_days_unchanged"} if flags else set())
        is_barred = bool(flags) and self.audit.signed.held_by_adjustments(books, days)
        if holds or is_barred or not (waiting | books.days_unlike_totals()).isdisjoint(days):
            due = False
        else:
            # Open quarantine of another day stops a close if it would replace one of these days' records.
            due = None if waiting else self._due()
        for name in ("reports_have_values", "lookups_held", "replacement_missing"):
            flags += ("--acknowledge", name)
        if not self.audit.cli("close", "sales", days[0], days[-1], *flags, *self._signature(), ok=due):
            return False
        assert self.audit.books().closed == books.closed | set(days)
        self.audit.signed.close(books, days)
        return True

    def _clear_the_way(self):
        self.prepare_close()
        if not self.audit.built:
            self.build()

    # The project's own files

    def edit_contract(self, terms=None):
        self.audit.terms = replace(self.audit.terms, **terms) if terms else self.audit.terms.edited(self.random)
        self._write_contracts()
        return True

    def _write_contracts(self):
        self.audit.edited(f"write the contracts: {self.audit.terms}")
        for name, entity in self.audit.terms.entities().items():
            self.project.contract(name, entity.written())

    def edit_totals(self):
        """The totals are right but for 0.49 kg on one day, which rounding would hide."""
        books = self.audit.books()
        if totals := books.arrived():
            day = self.random.choice(sorted(totals.keys() - books.closed or totals))
            self._write_totals(totals | {day: (totals[day][0], totals[day][1] + Decimal("0.49"))})
        return bool(totals)

    def _write_totals(self, totals):
        rows = [[day, count, kg] for day, (count, kg) in totals.items()]
        self.audit.edited(f"write {disk.TOTALS}: {' / '.join(','.join(map(str, row)) for row in rows)}")
        self.project.write(disk.TOTALS, as_csv([["business_day", "row_count", "kg"], *rows]))

    def move(self):
        self.audit.note("mv the project")
        self.audit.go_on_in(self.project.root.rename(self._new_folder()))
        return True

    def copy(self):
        """Go on in a copy, while somebody else replaces a batch in the original."""
        original, batch = self.project, self._a_standing_batch()
        if batch is None:
            return False
        self.audit.note(f"cp -a the project, and go on in the copy; replace {batch.id} in the original")
        self.audit.go_on_in(shutil.copytree(original.root, self._new_folder(), symlinks=True))
        original.load("sales", files.sales(self.random), "--replaces", batch.id, *self._signature(), name="other.csv")
        return True

    def _new_folder(self):
        return self.project.root.with_name(f"plant {len(self.audit.steps)}")

    # dbt

    def build(self):
        return self._dbt("build")

    def full_refresh(self):
        return self._dbt("build", "--full-refresh")

    def run(self):
        return self._dbt("run")

    def seed(self):
        return self._dbt("seed")

    def retry(self):
        return self.last_dbt_failed and self._dbt("retry")

    def select_tag(self):
        return self._dbt("build", "-s", "tag:rowledger")

    def select_from_staging(self):
        return self._dbt("build", "-s", f"stg_{self.random.choice(['sales', 'prices'])}+")

    def select_up_to_report(self, report=None):
        reports = [name for entity in self.audit.terms.entities().values() for name in entity.reports]
        return self._dbt("build", "-s", f"+published_{report or self.random.choice(reports)}")

    def _dbt(self, *args):
        self.last_dbt_failed = not self.audit.dbt(*args, zone=self.random.choice(ZONES))
        return True


def days_from(first, last):
    return [first.fromordinal(ordinal) for ordinal in range(first.toordinal(), last.toordinal() + 1)]
