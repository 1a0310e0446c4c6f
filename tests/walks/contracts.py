"""The walk's two contracts, said for the product and for the reference, and the edits that a user makes to them.

`sales` reads `prices` three times: a product's price, its price when the sale arrived, and the sums of a depot.
"""

from dataclasses import dataclass, replace
from decimal import Decimal

from routing.modes import Sql, written_as_of
from routing.reference import AsOf, Column, Contract

EDITS = {
    "most_qty": (1000, None, 2),
    "least_kg_each": (1, 0),
    "credit_sign": ("+", "-"),
    "extreme": ("max", "min"),
    "price_type": ("decimal(12,2)", "integer"),
    "sales_by": (None, "arrival"),
    "skips_tests": (True, False),
    "whole_lists": (None, (), ("depot",)),
    "unsigned": ((), ("driver",)),
}
"""The values that each term may take. A project starts with the first."""
ALLOW = {"allow": ["dropped_repair", "replaced_lines", "old_copies", "undone_repair", "replaces_other_file"]}
"""This user's files are drawn at random, and none is a slip. slips.py has the user whose are."""


@dataclass(frozen=True)
class Report:
    grain: tuple
    measures: dict
    """name: Sql, a function of the Silver rows of a line"""


@dataclass(frozen=True)
class Entity:
    contract: Contract
    reports: dict
    other_keys: dict

    def written(self):
        """The contract as it stands in its YAML file."""
        contract = self.contract
        keys = {
            "key": list(contract.key),
            "business_day": contract.business_day,
            "on_change": contract.sequence_by and "latest",
            "sequence_by": contract.sequence_by,
            "columns": {
                name: {"type": column.type} | ({"max": column.max} if column.max else {})
                for name, column in contract.columns.items()
            },
            "derived": texts(contract.derived),
            "exclude": texts(contract.exclude),
            "rules": texts(contract.rules),
            "reports": {
                name: {"grain": list(report.grain), "measures": texts(report.measures)}
                for name, report in self.reports.items()
            },
        }
        return {name: value for name, value in keys.items() if value} | self.other_keys | ALLOW


@dataclass(frozen=True)
class Terms:
    """All that a user may edit in the contracts."""

    most_qty: int | None = EDITS["most_qty"][0]
    least_kg_each: int = EDITS["least_kg_each"][0]
    credit_sign: str = EDITS["credit_sign"][0]
    extreme: str = EDITS["extreme"][0]
    price_type: str = EDITS["price_type"][0]
    sales_by: str | None = EDITS["sales_by"][0]
    skips_tests: bool = EDITS["skips_tests"][0]
    whole_lists: tuple | None = EDITS["whole_lists"][0]
    unsigned: tuple = EDITS["unsigned"][0]

    def edited(self, random):
        name = random.choice(list(EDITS))
        return replace(self, **{name: random.choice([value for value in EDITS[name] if value != getattr(self, name)])})

    def entities(self):
        """Return {name: Entity}, the parent first."""
        return {"prices": self._prices(), "sales": self._sales()}

    def _prices(self):
        columns = {
            "product": Column("text"),
            "depot": Column("text"),
            "price": Column(self.price_type),
            "credit": Column("decimal(12,2)"),
            "crates": Column("integer"),
        }
        measures = {"products": Sql("count(*)", len), "credits": over(sum, "credit"), "stock": over(sum, "crates")}
        contract = Contract(columns, key=("product",), sequence_by="arrival", within=self.whole_lists)
        whole = (
            {} if self.whole_lists is None else {"full_extract": {"within": list(self.whole_lists), "hold_above": 1}}
        )
        return Entity(contract, {"by_depot": Report(("depot",), measures)}, whole)

    def _sales(self):
        contract = Contract(
            columns={
                "ticket": Column("text"),
                "sold_on": Column("date"),
                "seen": Column("timestamp"),
                "driver": Column("text"),
                "product": Column("text"),
                "depot": Column("text"),
                "kg": Column("decimal(12,2)"),
                "qty": Column("integer", max=self.most_qty),
                "pack": Column("integer"),
            },
            key=("ticket",),
            sequence_by=self.sales_by,
            business_day="sold_on",
            lookups={
                "listed": ("prices", "product", "product", lambda rows: rows[0]["price"] if rows else None),
                "held": (
                    "prices",
                    "depot",
                    "depot",
                    lambda rows: {n: over(sum, n)(rows) for n in ("credit", "crates")},
                ),
            },
            dated_lookups={"quoted": AsOf("prices", "product", "_arrived_at", "price")},
            needs={"listed": lambda row: row["amount"] is None},
            derived={
                "quote": Sql("quoted.price", lambda row: row["quoted"]),
                "sold_in": Sql("cast(date_trunc('month', sold_on) as date)", lambda row: row["sold_on"].replace(day=1)),
                "seen_day": Sql("day(cast(seen as date))", lambda row: row["seen"].day),
                "pieces": Sql("qty * pack", pieces),
                "kg_a_piece": Sql("kg / pack", lambda row: quotient(row["kg"], row["pack"])),
                "amount": Sql(
                    f"cast(qty * listed.price {self.credit_sign} coalesce(held.credit, 0) as decimal(14,2))",
                    self._amount,
                ),
                "crates_held": Sql("held.crates", lambda row: row["held"]["crates"]),
            },
            exclude={"test_ticket": Sql("driver = 'test'", lambda row: row["driver"] == "test")}
            if self.skips_tests
            else {},
            rules={"heavy_enough": Sql(f"kg / qty >= {self.least_kg_each}", self._heavy_enough)},
        )
        measures = {"tickets": Sql("count(*)", len), "weight": over(sum, "kg"), "money": over(sum, "amount")}
        further = {
            "all_pieces": over(sum, "pieces"),
            "quotes": over(sum, "quote"),
            "all_crates": over(sum, "crates_held"),
            "seen_days": over(sum, "seen_day"),
            "extreme": over({"max": max, "min": min}[self.extreme], "kg_a_piece"),
        }
        reports = {
            "by_day": Report(("business_day",), measures | further),
            "by_month": Report(("sold_in",), measures),
            "by_driver": Report(("driver",), measures),
        }
        lookups = {
            "listed": {"to": "prices", "by": {"product": "product"}},
            "quoted": written_as_of(contract.dated_lookups["quoted"]),
            "held": {
                "to": "prices",
                "by": {"depot": "depot"},
                "required": False,
                "measures": {"credit": "sum(credit)", "crates": "sum(crates)"},
            },
        }
        keys = {"lookups": lookups, "control_totals": "ref('sales_totals')", "close": {"unsigned": list(self.unsigned)}}
        return Entity(contract, reports, keys)

    def _amount(self, row):
        if row["qty"] is None or row["listed"] is None:
            return None
        credit = row["held"]["credit"] or 0
        return within(Decimal(row["qty"] * row["listed"] + (credit if self.credit_sign == "+" else -credit)), 10**12)

    def _heavy_enough(self, row):
        each = quotient(row["kg"], row["qty"])
        return each is not None and each >= self.least_kg_each


def pieces(row):
    return None if None in (row["qty"], row["pack"]) else within(row["qty"] * row["pack"], 2**63)


def quotient(amount, count):
    return None if None in (amount, count) else float(amount) / count


def within(number, bound):
    if abs(number) >= bound:
        raise OverflowError
    return number


def over(aggregate, column):
    """An aggregate as SQL has it: NULLs are skipped, and nothing gives NULL."""

    def meaning(rows):
        known = [row[column] for row in rows if row[column] is not None]
        return aggregate(known) if known else None

    return Sql(f"{aggregate.__name__}({column})", meaning)


def texts(pieces_of_sql):
    return {name: sql.text for name, sql in pieces_of_sql.items()}
