"""What a pack holds: one seal as it is or, for days that were not signed together, parts of several."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from rowledger import Json
from rowledger.closing import bridging, restating
from rowledger.closing.matches import each_record_once, signed_items
from rowledger.seals.format import Row, Seal
from rowledger.seals.lines import Layout, Piece, is_whole, shared_reports, signed_lines
from rowledger.status.signatures import details_in, signatures
from rowledger.warehouse.periods import Span


class Contents:
    """`pieces` are in the order of their sealing. `closes` and `approvals` are their own signatures."""

    def __init__(self, span: Span, pieces: Sequence[Piece], closes: Sequence[Json], approvals: Sequence[Json]) -> None:
        self.span, self.pieces, self.last = span, pieces, pieces[-1][0]
        self.is_one_seal = len(pieces) == 1 and is_whole(pieces[0])
        self.reports = shared_reports([seal for seal, _ in pieces])
        days = {*span.days}
        stored = (
            row
            for row in self.rows("decisions")
            if row["decision"] not in ("close", "reopen") or row["business_day"] in days
        )
        self.decisions = _once([*stored, *closes], "decision raw_row_id batch_id business_day decided_at")
        self.approvals = _once([*self.rows("approvals"), *approvals], "decided_at")
        if not self.is_one_seal:
            self.decisions.sort(key=lambda row: row["decided_at"].removesuffix("Z"))
        self.signatures = signatures(self.decisions)
        self._signer = {details_in(row)["seal"]: {name: row[name] for name in restating.SIGNER} for row in closes}

    def columns(self, part: str) -> list[str]:
        return list(dict.fromkeys(name for seal, _ in reversed(self.pieces) for name in seal.columns(part)))

    def parts(self, folder: str) -> list[str]:
        return list(
            dict.fromkeys(
                part for seal, _ in self.pieces for part in seal.head["tables"] if part.startswith(f"{folder}/")
            )
        )

    def rows(self, part: str) -> Iterator[Row]:
        """A row that several seals have comes once."""
        seen: set[tuple[str | None, ...]] = set()
        for seal, days in self.pieces:
            earlier = frozenset(seen)
            for row in seal.rows(part, None if self.is_one_seal else days):
                if (cells := tuple(row.values())) not in earlier:
                    yield row
                seen.update([cells] if len(self.pieces) > 1 else [])

    def deliveries(self) -> Iterator[Row]:
        """A line with no day comes once, if its file feeds these days and it has not been given a day since."""
        if self.is_one_seal:
            yield from self.last.rows("deliveries")
            return
        undated: dict[str | None, Row] = {}
        dated, fed = set(), set()
        for row in (row for seal, days in self.pieces for row in seal.rows("deliveries", days)):
            if row["business_day"]:
                dated.add(row["raw_row_id"])
                fed.add(row["_batch_id"])
                yield row
            else:
                undated[row["raw_row_id"]] = row
        yield from (row for name, row in undated.items() if name not in dated and row["_batch_id"] in fed)

    @cached_property
    def _counted(self) -> tuple[Counter[str | None], int]:
        """The deliveries of each batch, and the quarantined ones with no day."""
        by_batch, undated = Counter[str | None](), 0
        for row in self.deliveries():
            by_batch[row["_batch_id"]] += 1
            undated += not row["business_day"] and row["_outcome"] == "quarantined"
        return by_batch, undated

    @cached_property
    def batches(self) -> list[Row]:
        batches = {row["batch_id"]: row for row in self.rows("batches")}
        if self.is_one_seal:
            return list(batches.values())
        return [
            batches[name] | {"of_other_days": str(int(batches[name]["deliveries"] or 0) - count)}
            for name, count in sorted(self._counted[0].items())
        ]

    @cached_property
    def lines(self) -> dict[str, list[Row]]:
        if self.is_one_seal:
            return {name: list(self.last.rows(f"published/{name}")) for name in self.reports}
        return {name: signed_lines(self.pieces, name, Layout.of(terms)) for name, terms in self.reports.items()}

    @cached_property
    def booked(self) -> dict[str, list[Row]]:
        return {name: list(self.rows(f"booked/{name}")) for name in self.reports}

    @cached_property
    def bridge_measures(self) -> Json:
        heads = [seal.head["bridge_measures"] for seal, _ in self.pieces]
        return {
            name: terms
            if terms["name"] in self.reports.get(terms["report"], {}).get("measures", {})
            else terms | {"report": None}
            for name, terms in heads[-1].items()
            if all(head.get(name, {}).get("sql") == terms["sql"] for head in heads)
        }

    @cached_property
    def bridge(self) -> Json:
        if self.is_one_seal:
            return dict(self.last.head["bridge"])
        sums = bridging.merged_sums(self.pieces, str(self.span), self._counted[1])
        return bridging.sealed_bridge(str(self.span), sums, self.bridge_measures, self.lines, self.booked)

    @cached_property
    def restatements(self) -> list[Json]:
        """The records, lines and totals that the seals list, and then each day's figures."""
        rows: list[Json] = [
            row if row["decided_at"] else row | self._signer[seal.id]
            for seal, _ in self.pieces
            for row in list(seal.rows("restatements", None if self.is_one_seal else self.span.days))
        ]
        by_day = [
            one | change | {"of": "day", "line": "All of the day"}
            for one in self.signatures
            for change in one["changes"]
        ]
        return [*(rows if self.is_one_seal else _once(rows, " ".join(restating.COLUMNS))), *by_day]

    @cached_property
    def matches(self) -> dict[str, Json]:
        """The terms of each match that all days with records were closed with. Where they differ, the sides alone."""
        found = {}
        heads = [seal.head for seal, days in self.pieces if any(seal.head["days"][day]["records"] for day in days)]
        for name, terms in (heads or [self.last.head])[-1]["matches"].items():
            if all(name in head["matches"] for head in heads):
                is_alike = all(head["matches"][name] == terms for head in heads)
                found[name] = terms if is_alike else {key: terms[key] for key in ("side", "entity")}
        return found

    @cached_property
    def balances(self) -> dict[str, Json]:
        """The terms of each, with the periods that were signed by its latest accounts."""
        latest = {name: terms for seal, _ in self.pieces for name, terms in seal.head.get("balances", {}).items()}
        return {
            name: terms
            | {"periods": {period: its["periods"][period] for period, (_, its) in self._signed(name).items()}}
            for name, terms in latest.items()
        }

    def _signed(self, balance: str) -> dict[str, tuple[Seal, Json]]:
        signed = [
            (seal, days, its) for seal, days in self.pieces if (its := seal.head.get("balances", {}).get(balance))
        ]
        return {
            period: (seal, terms)
            for seal, days, terms in signed
            for period, (_, last) in terms["periods"].items()
            if terms["by"] == signed[-1][2]["by"] and _completes(seal, days, last)
        }

    def balance_rows(self, folder: str, name: str) -> Iterator[Row]:
        """Of `balances` or `movements`."""
        return self._of_periods(f"{folder}/{name}", {period: seal for period, (seal, _) in self._signed(name).items()})

    def _reconciled(self, name: str) -> dict[str, Seal]:
        return {
            period: seal
            for seal, days in self.pieces
            for period, statement in seal.head.get("reconciliations", {}).get(name, {}).items()
            if _completes(seal, days, statement["last_day"])
        }

    @cached_property
    def reconciliations(self) -> dict[str, Json]:
        """For each match, the statement of each period."""
        return {
            name: {
                period: seal.head["reconciliations"][name][period] for period, seal in self._reconciled(name).items()
            }
            for name in self.matches
            if any(name in seal.head.get("reconciliations", {}) for seal, _ in self.pieces)
        }

    def reconciling(self, name: str) -> Iterator[Row]:
        return self._of_periods(f"reconciliation/{name}", self._reconciled(name))

    def _of_periods(self, part: str, seals: Mapping[str, Seal]) -> Iterator[Row]:
        for seal, _ in self.pieces:
            if own := {period for period, its in seals.items() if its.id == seal.id}:
                yield from (row for row in seal.rows(part) if row["business_period"] in own)

    def matched(self, name: str) -> Iterable[Row]:
        if self.is_one_seal:
            rows: Iterable[Row] = self.last.rows(f"matches/{name}")
        else:
            signed = [item for seal, days in self.pieces for item in signed_items(seal, name, days)]
            items = each_record_once(signed, self.matches[name]["side"])
            rows = (row for item in items for row in item)
        return (row | {"entity": self.matches[name]["entity"][row["side"]]} for row in rows)


def _completes(seal: Seal, days: Sequence[str], last_day: str) -> bool:
    """A period's rows stand under the seal's last day in it. Of two seals that have them, the later counts."""
    return min(last_day, max(seal.head["days"])) in days


def _once(rows: Iterable[Json], identity: str) -> list[Json]:
    return list({tuple(row.get(name) for name in identity.split()): row for row in rows}.values())
