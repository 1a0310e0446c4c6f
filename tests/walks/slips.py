"""A user who makes slips, and a reference that knows the true figures, as the source meant them.

Each slip is a generator. It happens, yields what must come of it, and is then put right as its message says. Slips of
different entities share a build.
"""

import itertools
import re
import shlex
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

MONEY = "decimal(12,2)"
REPORT = {"grain": ["id"], "measures": {"total": "sum(amount)"}}
CONTRACTS = {
    "tickets": {
        "key": ["id"],
        "columns": {"id": "text", "day": "date", "material": "text", "lb": "integer"},
        "lookups": {
            "price": {"to": "prices", "by": {"material": "material"}, "as_of": {"at": "day", "from": "starts"}}
        },
        "derived": {"amount": "lb * price.per_lb"},
    },
    "cash": {"columns": {"day": "date", "id": "text", "what": "text", "amount": MONEY}, "total_lines": "exclude"},
    "rates": {
        "key": ["id"],
        "on_change": "latest",
        "sequence_by": "arrival",
        "columns": {"id": "text", "amount": MONEY},
    },
    "stock": {"from": {"relation": "ref('erp_stock')", "raw_row_id": "id"}, "columns": {"id": "text", "amount": MONEY}},
}
PRICES = {"key": ["material", "starts"], "columns": {"material": "text", "starts": "date", "per_lb": MONEY}}
SLIPS = {
    "tickets": ["mistyped_price", "no_price", "withdrawn_comes_again", "shortened_key"],
    "cash": ["dated_total", "corrected_file", "lost_line", "two_currencies", "lacking_column", "dropped_repair"],
    "rates": ["old_copy", "replace_monday"],
    "stock": ["row_changes", "row_goes"],
}
SIGNED = ("--by", "Ines", "--note", "Checked")


@dataclass(frozen=True)
class Due:
    """The hold, or the reasons of the open quarantine and the true records that wait there."""

    hold: str | None = None
    reasons: tuple = ()
    waiting: tuple = ()


class Plant:
    def __init__(self, project, random):
        self.project, self.random, self.numbers = project, random, itertools.count(100)
        self.truth = {entity: {} for entity in CONTRACTS}
        self.published, self.cures = {}, {}
        self.day, self.price = date(2025, 1, 1), Decimal("0.20")
        project.contract("prices", PRICES)
        for entity, keys in CONTRACTS.items():
            project.contract(entity, keys | {"reports": {entity: REPORT}})
        self._send("prices", [["brass", self.day, self.price]])
        self._send("tickets", self._tickets())
        self._send("cash", self._cash())
        self._send("rates", self._new("rates", 3))
        self._new("stock", 3)
        self._write_stock()
        self.audit({})

    def make(self, slips):
        """One slip for each of some entities, a build, and the cures."""
        going = {entity: getattr(self, slip)() for entity, slip in slips.items()}
        self.audit({entity: next(slip) for entity, slip in going.items()})
        for slip in going.values():
            next(slip, None)

    def audit(self, dues):
        """A PASS is the true figure, but for the records that wait in quarantine. With no slip, nothing is found."""
        result = self.project.build(ok=None)
        latest = "run_id = (select max_by(run_id, finished_at) from rowledger_runs)"
        verdicts = dict(self.project.rows(f"select entity, verdict from rowledger_runs where {latest}"))
        found = self.project.records(f"select * from rowledger_checks where {latest} and failing_rows > 0")
        for entity, truth in self.truth.items():
            due, published = (
                dues.get(entity, Due()),
                dict(self.project.rows(f"select id, total from published_{entity}")),
            )
            if verdicts[entity] == "PASS":
                assert published == {id: amount for id, amount in truth.items() if id not in due.waiting}, result
            else:
                assert published == self.published[entity], result
            own = [one for one in found if one["entity"] == entity and one["level"] != "note"]
            assert [(one["check_name"], one["level"]) for one in own] == [(due.hold, "hold")] * bool(due.hold), result
            assert verdicts[entity] == ("HOLD" if due.hold else "PASS"), result
            reasons = self.project.column(f"select _reason from quarantine_{entity} where _status = 'open'")
            assert sorted(reasons) == sorted(due.reasons), result
            self.published[entity], self.cures[entity] = published, "".join(one["cure"] for one in own)

    # Tickets and their prices

    def mistyped_price(self):
        self.day, self.price = self.day + timedelta(30), self.price + Decimal("0.10")
        batch = self._send("prices", [["brass", self.day, str(self.price).replace("0", "O")]])
        self._send("tickets", lines := self._tickets())
        yield Due(reasons=("held_price",) * len(lines), waiting=[line[0] for line in lines])
        self._decide("repair", "prices", f"{batch}-2", f"per_lb={self.price}")

    def no_price(self):
        material = f"alloy {next(self.numbers)}"
        self._send("tickets", lines := self._tickets(material))
        yield Due(reasons=("missing_price",) * len(lines), waiting=[line[0] for line in lines])
        self._send("prices", [[material, self.day, self.price]])

    def withdrawn_comes_again(self):
        lines = self._tickets()
        self._decide("withdraw", "tickets", self._built_line("tickets", lines))
        del self.truth["tickets"][lines[0][0]]
        batch = self._send("tickets", lines + self._tickets())
        yield Due(reasons=("withdrawn_before",))
        self._decide("waive", "tickets", f"{batch}-2")

    def shortened_key(self):
        lines = self._tickets(prefix="120000000")
        batch = self._send("tickets", [["1.2E+11", *line[1:]] for line in lines])
        yield Due(reasons=("shortened_id",) * len(lines), waiting=[line[0] for line in lines])
        self._send("tickets", lines, "--replaces", batch, *SIGNED)

    # Cash, which has no key

    def dated_total(self):
        lines = self._cash()
        batch = self._send("cash", [*lines, [self.day, "Brush", "Total", sum(line[-1] for line in lines)]])
        yield Due(reasons=("total_line",))
        self._decide("waive", "cash", f"{batch}-{len(lines) + 2}")

    def corrected_file(self):
        first, *others = self._cash()
        self._send("cash", [[*first[:-1], first[-1] + 100], *others])
        self._send("cash", [first, *others])
        yield Due("repeated_lines")
        self._follow("cash", "withdraw")

    def lost_line(self):
        lines = self._cash()
        total = ["", "", "Total", sum(line[-1] for line in lines)]
        batch = self._send("cash", [*lines[1:], total])
        yield Due("file_totals")
        self._send_again(batch, [*lines, total])

    def two_currencies(self):
        first, *others = lines = self._cash()
        in_pounds = [*first[:-1], f"£{round(first[-1] * Decimal('0.8'), 2)}"]
        batch = self._send("cash", [in_pounds, *([*line[:-1], f"${line[-1]}"] for line in others)])
        yield Due("one_unit")
        self._send_again(batch, lines)

    def lacking_column(self):
        lines = self._cash()
        batch = self._send("cash", lines, header=["day", "id", "what", "paid"])
        # The hold is the cause, and the empty amounts are its effect.
        yield Due("absent_column")
        self._send_again(batch, lines)

    def dropped_repair(self):
        first, *others = self._cash()
        wrong = [*first[:-1], first[-1] * 10]
        line = self._built_line("cash", [wrong, *others])
        self._decide("repair", "cash", line, f"amount={first[-1]}")
        self._send("cash", [[*wrong[:2], "spelt anew", wrong[3]], *others], "--replaces", line[:-2], *SIGNED)
        yield Due("dropped_repair")
        self._follow("cash", "repair", {"COLUMN=VALUE": f"amount={first[-1]}"})

    # Rates, of which the last to arrive counts

    def old_copy(self):
        monday, name = self._new("rates", 2), f"rates_{next(self.numbers)}"
        self._send("rates", monday, name=f"{name}.csv")
        self._send("rates", [self._changed("rates", monday[0][0])])
        self._send("rates", monday, name=f"{name} (1).csv")
        yield Due("old_copies")
        self._follow("rates", "withdraw")

    def replace_monday(self):
        one, other = monday = self._new("rates", 2)
        batch = self._send("rates", monday)
        self._send("rates", [self._changed("rates", one[0])])
        self._send("rates", [one, self._changed("rates", other[0])], "--replaces", batch, *SIGNED)
        yield Due()

    # Stock, a table of the warehouse

    def row_changes(self):
        _, amount = self._changed("stock", self.random.choice(sorted(self.truth["stock"])))
        self._write_stock()
        yield Due("source_changed")
        self._follow("stock", "repair", {"COLUMN=VALUE": f"amount={amount}"})

    def row_goes(self):
        del self.truth["stock"][self.random.choice(sorted(self.truth["stock"]))]
        self._new("stock", 1)
        self._write_stock()
        yield Due("source_gone")
        self._follow("stock", "withdraw")

    # The source

    def _new(self, entity, count):
        lines = [[f"N{next(self.numbers)}", Decimal(self.random.randrange(10_000, 99_999)) / 100] for _ in range(count)]
        self.truth[entity] |= dict(lines)
        return lines

    def _changed(self, entity, id):
        self.truth[entity][id] += self.random.randint(1, 50)
        return [id, self.truth[entity][id]]

    def _cash(self):
        return [[self.day, id, "paid", amount] for id, amount in self._new("cash", self.random.randint(3, 5))]

    def _tickets(self, material="brass", prefix="T"):
        lines = [[f"{prefix}{next(self.numbers)}", self.day, material, self.random.randint(1, 9_000)] for _ in range(2)]
        self.truth["tickets"] |= {line[0]: line[-1] * self.price for line in lines}
        return lines

    def _write_stock(self):
        rows = ", ".join(f"('{id}', {amount:.2f})" for id, amount in self.truth["stock"].items())
        self.project.write("models/erp_stock.sql", f"select * from (values {rows}) as stock (id, amount)")

    # The user

    def _send(self, entity, lines, *flags, header=None, name=None):
        header = header or list((CONTRACTS | {"prices": PRICES})[entity]["columns"])
        return re.search(r"as batch (\w+)", self.project.load(entity, [header, *lines], *flags, name=name).output)[1]

    def _send_again(self, batch, lines):
        assert f"rowledger load cash FILE --replaces {batch}" in self.cures["cash"]
        self._send("cash", lines, "--replaces", batch, *SIGNED)

    def _built_line(self, entity, lines):
        """Return the id of the first, once it can be decided on."""
        batch = self._send(entity, lines)
        self.project.build("-s", f"+stg_{entity}")
        return f"{batch}-2"

    def _decide(self, *words):
        self.project.cli(*words, *SIGNED)

    def _follow(self, entity, command, filled=None):
        words = shlex.split(re.search(rf"rowledger ({command} .*)", self.cures[entity])[1])
        self._decide(*((filled or {}).get(word, word) for word in words))
