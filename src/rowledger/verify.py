"""Check packs of rowledger's, with nothing but Python: `python verify.py PACK.zip... [DIGEST...]`.

This file stands alone so that an auditor can read it whole. It shares no code with the SQL that made the figures.

A pack holds only if:

- every file has the SHA-256 that the manifest gives, and there is no other file;
- every day is closed by those whom the manifest names, and its close names the seal that is in the pack;
- the signed values in every file are those of the seal;
- each approval answers its request, and is by another person whom that request names;
- every delivery has exactly one outcome, and each batch has as many as its loader counted;
- a delivery that is waived, withdrawn or repaired has such a decision, except in a full extract;
- the accepted deliveries give each day's signed count, totals and fingerprint;
- with the adjusted records they give each published line, and the deliveries give each step of the bridge;
- a match has each accepted record once, with its delivery's amount and the status that the amounts give;
- at both ends of a period, a match's items add up to the gap between its two totals;
- each line of a balance is what its movements give, with what is booked in it.

In a pack of one seal, the movements must also be the accepted deliveries, each break must be listed, and this side's
open and in-transit records must be the ones carried forward. In a pack that is put together from several seals, only
each day's figures are held against its seal. A pack of format 1 has no seal, and is checked by the rest.
"""

import ast
import csv
import hashlib
import io
import json
import operator
import re
import sys
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal, localcontext
from itertools import islice, pairwise, zip_longest
from typing import Any

FORMAT = 2
MOST_FILES, MOST_BYTES, MOST_LINES, LONGEST_LINE, MOST_SQUEEZE = 1_000, 4 << 30, 5_000_000, 32 << 20, 500
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_DAMAGE = (zipfile.BadZipFile, zlib.error, csv.Error, EOFError, OSError, RuntimeError, NotImplementedError)
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, StopIteration)
_SIGNED_LATER = ("decisions.csv", "approvals.csv", "restatements.csv")
_NOT_PACKED = ("day_", "closed_lines/", "further/", "left_out", "said")
_MOVES, _TOTALS = ("increase", "decrease", "difference"), ("own", "theirs", "within_tolerance")

Row = dict[str, Any]
Term = Callable[[Row], Decimal | None]


class Refused(Exception):
    """The file is no pack that can be checked."""


class Pack:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.faults: list[str] = []
        self.checked: list[str] = []
        self.not_checked: list[str] = []
        self._decided: set[tuple[str, str]] = set()
        self._closes: list[Row] = []
        self._requests: dict[str, Row] = {}
        self.begins, self.ends = dict[tuple[str, str], Row](), dict[tuple[str, str], Row]()
        """For each balance or match, what it begins a period's first day with, and ends its last day with."""
        self.starting = set[tuple[str, str, str]]()
        """Each balance, first day and account that may begin there: it opens with 0, or with what it starts with."""
        files = archive.infolist()
        size, packed = sum(file.file_size for file in files), sum(file.compress_size for file in files)
        if len(files) > MOST_FILES or size > min(MOST_BYTES, LONGEST_LINE + MOST_SQUEEZE * packed):
            raise Refused(f"it would unpack to {len(files):,} files of {size:,} bytes, which is more than a pack has")
        if "manifest.json" not in archive.namelist() or archive.getinfo("manifest.json").file_size > LONGEST_LINE:
            raise Refused("it has no manifest.json as rowledger pack writes it")
        self.digest = hashlib.sha256(archive.read("manifest.json")).hexdigest()
        self.manifest = json.loads(archive.read("manifest.json"))
        if self.manifest["format"] not in range(1, FORMAT + 1):
            raise Refused(f"it has format {self.manifest['format']}, and this program reads up to format {FORMAT}")
        self.is_sealed = self.manifest["format"] > 1

    def expect(self, what: str, stated: object, found: object, *, close: bool = False) -> None:
        """A float's sum depends on the order of its terms, so it need only be `close`."""
        if close and isinstance(stated, Decimal) and isinstance(found, Decimal):
            found = stated if abs(stated - found) <= max(abs(found) / 10**6, Decimal("1e-5")) else found
        if stated != found:
            self.faults.append(f"{what}: the pack states {stated}, and its lines give {found}")

    def rows(self, name: str) -> Iterator[Row]:
        """An empty cell has no value. An apostrophe in front keeps a text from being run as a formula."""
        with io.TextIOWrapper(self.archive.open(name), encoding="utf-8", newline="") as file:
            reader = csv.reader(iter(lambda: file.readline(LONGEST_LINE), ""), strict=True)
            header = next(reader, [])
            for count, cells in enumerate(reader):
                if count >= MOST_LINES:
                    raise Refused(f"{name} has more than {MOST_LINES:,} lines")
                yield {key: cell.removeprefix("'") if cell else None for key, cell in zip(header, cells, strict=True)}

    def check_digests(self, digest: str | None) -> None:
        if digest is not None and digest.strip().lower().removeprefix("sha256:") != self.digest:
            self.faults.append(f"the manifest's digest is {self.digest}, not {digest}: this is not that pack")
        listed, present = self.manifest["files"], Counter(self.archive.namelist())
        for name in sorted({*listed, *present} - {"manifest.json"} | {name for name in present if present[name] > 1}):
            if name not in listed or present[name] != 1:
                self.faults.append(
                    f"{name} stands {present[name]} times in the zip, and {int(name in listed)} in its list"
                )
                continue
            with self.archive.open(name) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != listed[name]:  # type: ignore[arg-type]
                    self.faults.append(f"{name} was changed: its SHA-256 is not the one in the manifest")
        self.checked.append(f"the SHA-256 of {len(listed)} files" + (", and the manifest's own" if digest else ""))

    def read_closes(self) -> dict[str, Row]:
        """Return what was signed for each day. The manifest must name the same signers as the decisions."""
        signed, signers = {}, []
        for row in self.rows("decisions.csv"):
            if row["approved_by"] and row["approved_by"].lower() == row["decided_by"].lower():
                self.faults.append(f"{row['decided_by']} approved their own decision of {row['decided_at']}")
            self._decided.add((row["decision"], row["raw_row_id"] or row["batch_id"]))
            if row["decision"] in ("close", "reopen"):
                signed[row["business_day"]] = json.loads(row["details"]) if row["decision"] == "close" else None
                self._closes += [row] * (row["decision"] == "close")
                signers.append((row["decided_by"], row["approved_by"], row["decided_at"]))
        stated = [(one["decided_by"], one["approved_by"], one["decided_at"]) for one in self.manifest["signatures"]]
        self.expect("the signers", stated, list(dict.fromkeys(signers)))
        self.expect("the closed days", self.manifest["days"], sorted(day for day in signed if signed[day]))
        self.checked.append("that each day is closed, and by whom")
        return {day: figures for day, figures in signed.items() if figures}

    def optional_rows(self, name: str) -> Iterator[Row]:
        return self.rows(name) if name in self.manifest["files"] else iter(())

    def check_seals(self, signed: dict[str, Row]) -> None:
        """Each close names its seal, which has the day's figures. A pack of one whole seal has only what that lists."""
        seals = self.manifest["seals"]
        self.expect("the sealed days", self.manifest["days"], sorted(day for days in seals.values() for day in days))
        for name, days in seals.items():
            if self.archive.getinfo(f"seals/{name}.json").file_size > LONGEST_LINE:
                raise Refused("a seal's head is longer than rowledger writes it")
            head = json.loads(text := self.archive.read(f"seals/{name}.json"))
            self.expect("the digest of a seal", name, hashlib.sha256(text).hexdigest())
            for day in days:
                # A close by an earlier release was sealed later, and so names no seal.
                sealed = head["days"][day] | ({} if head["kind"] == "earlier" else {"seal": name})
                if {key: signed[day].get(key) for key in sealed} != sealed:
                    self.faults.append(f"the close of {day} is not that of its seal")
            if head["kind"] != "earlier":
                self._check_signer(name, head)
            if len(seals) == 1 and len(days) == len(head["days"]):
                self._check_tables(head)
        self.checked.append("the seal " + ", ".join(seals) if len(seals) < 3 else f"{len(seals)} seals")

    def _check_signer(self, name: str, head: Row) -> None:
        close = next(row for row in self._closes if json.loads(row["details"]).get("seal") == name)
        self.expect("the signer of a seal", (close["decided_by"], close["note"]), (head["by"], head["note"]))
        signature = next(one for one in self.manifest["signatures"] if one["decided_at"] == close["decided_at"])
        # One signature stands for all the periods that its command closed, and each has a seal.
        together = (json.loads(row["details"]) for row in self._closes if row["decided_at"] == close["decided_at"])
        self.expect("what was acknowledged", _acknowledged([signature]), _acknowledged(together))
        self.expect("what a seal acknowledges", _acknowledged([json.loads(close["details"])]), _acknowledged([head]))
        if head["approvers"]:
            request = self._requests.get(close["decided_at"], {})
            if name not in (request.get("seals") or "").split():
                self.faults.append(f"the seal {name} needs an approval, and none names it")
            elif request["approved_by"].lower() not in map(str.lower, head["approvers"]):
                self.faults.append(f"{request['approved_by']} is no approver of the seal {name}")

    def _check_tables(self, head: Row) -> None:
        """Only signed cells count, so the seal holds with the others erased. Signatures come after the sealed rows."""
        for key, its in (
            ("entity", "entity"),
            ("columns", "columns"),
            ("reports", "reports"),
            ("bridge", "bridge_measures"),
            *((key, key) for key in ("matches", "balances", "reconciliations")),
        ):
            if self.manifest.get(key, {}) != head.get(its, {}):
                self.faults.append(f"the manifest's {key} are not those of the seal")
        parts = {"contract.yml" if part == "contract" else f"{part}.csv": one for part, one in head["tables"].items()}
        for name in (name for name in self.manifest["files"] if name != "close.xlsx" and not name.startswith("seals/")):
            table, digest = parts.get(name, {"signed": [], "rows": 0, "sha256": None}), hashlib.sha256()
            rows = self.rows(name) if name.endswith(".csv") else iter([{"text": self.archive.read(name).decode()}])
            for row in islice(rows, table["rows"] if name in _SIGNED_LATER else None):
                cells = (row[column] for column in table["signed"])
                line = "\t".join(
                    "%00" if one is None else one.replace("%", "%25").replace("\t", "%09") for one in cells
                )
                digest.update(f"{line}\n".encode())
            if digest.hexdigest() != table["sha256"]:
                self.faults.append(f"{name} is not as it was sealed")
        expected = (name for name, one in parts.items() if one["rows"] and not name.startswith(_NOT_PACKED))
        self.faults += [
            f"{name} is in the seal, and not in the pack" for name in expected if name not in self.manifest["files"]
        ]
        self.checked.append("that the signed values of every file are those of the seal")

    def check_approvals(self) -> None:
        """Each approved decision has its request, and was approved afterwards by another person whom that names."""
        self._requests = {row["decided_at"]: row for row in self.rows("approvals.csv")}
        for time, request in self._requests.items():
            approvers = {name.lower() for name in json.loads(request["approvers"])} - {request["decided_by"].lower()}
            is_later = datetime.fromisoformat(request["approved_at"]) >= datetime.fromisoformat(time)
            if request["approved_by"].lower() not in approvers or not is_later:
                self.faults.append(f"{request['approved_by']} could not approve the request of {time}")
        for row in self.rows("decisions.csv"):
            request = self._requests.get(row["decided_at"], {"approved_by": None, "approved_at": None})
            answers = ((one["approved_by"], one["approved_at"]) for one in (row, request))
            self.expect(f"the approval of the decision of {row['decided_at']}", *answers)
        self.checked.append("each approval against its request")

    def add_up(self, signed: dict[str, Row]) -> "Sums":
        """Read the deliveries once."""
        sums, seen, days = Sums(self.manifest, signed), set[object](), set(self.manifest["days"])
        seal_of = {day: name for name, own in self.manifest.get("seals", {}).items() for day in own}
        for row in self.rows("deliveries.csv"):
            name, outcome = row["raw_row_id"], row["_outcome"]
            # A line whose day was corrected after its close stands in both days' seals.
            identity = (name, seal_of.get(row["business_day"])) if len(self.manifest.get("seals", ())) > 1 else name
            if identity in seen or outcome not in ("accepted", "quarantined", "excluded"):
                self.faults.append(f"delivery {name} does not have exactly one outcome")
            elif (outcome == "accepted") == bool(row["_reason"]) or (outcome == "quarantined") != bool(row["_status"]):
                self.faults.append(f"delivery {name} has a reason or a status that does not go with its outcome")
            elif row["business_day"] not in days and (row["business_day"] or outcome == "accepted"):
                self.faults.append(f"delivery {name} is not of this period")
            needed = {
                "waive": row["_status"] == "waived",
                "withdraw": row["_reason"] == "withdrawn",
                "repair": row["_before_repair"],
            }
            for decision in (decision for decision in needed if needed[decision] and not self.manifest["full_extract"]):
                if not self._decided & {(decision, name), (decision, row["_batch_id"])}:
                    self.faults.append(f"there is no decision to {decision} delivery {name}")
            seen.add(identity)
            sums.add(row)
        batches = {row["batch_id"]: row for row in self.rows("batches.csv")}
        for name in sorted({*batches, *sums.by_batch}):
            stated = int(batches[name]["deliveries"]) - int(batches[name]["of_other_days"]) if name in batches else 0
            self.expect(f"the deliveries of batch {name}", stated, sums.by_batch[name])
        self.checked.append(f"one outcome for each of {len(seen):,} deliveries, and the count of each batch")
        return sums

    def check_signed(self, signed: dict[str, Row], sums: "Sums") -> None:
        for day, figures in signed.items():
            self.expect(f"the records signed for {day}", figures["records"], sums.records[day])
            self.expect(f"the fingerprint signed for {day}", int(figures["fingerprint"]), sums.fingerprints[day])
            for (report, name), measure in sums.measures.items():
                if name in (totals := figures["reports"].get(report, {}).get("totals", {})) and sums.records[day]:
                    found = sums.totals["day", day].get((report, name))
                    self.expect(f"{name} as signed for {day}", _number(totals[name]), found, close=measure["rounds"])
        self.checked.append("each day's signed count, totals and fingerprint of all values")

    def add_adjustments(self, sums: "Sums") -> None:
        """What is booked in a report's lines is what the changed records give, but for a rest."""
        records = list(self.optional_rows("adjustments.csv"))
        for report, terms in self.manifest["reports"].items():
            others = [name for name in terms["grain"] if name not in terms.get("calendar", [])]
            names = [name for name in terms["measures"] if (report, name) in sums.measures]
            stated, found = defaultdict[object, Decimal](Decimal), defaultdict[object, Decimal](Decimal)
            for row in self.optional_rows(f"booked/{report}.csv"):
                amounts = {name: amount for name in names if (amount := _number(row[name])) is not None}
                sums.book(report, _line(row, terms["grain"], sums.types), amounts)
                for name in amounts if row["_is_rest"] != "true" else ():
                    stated[name, _line(row, others, sums.types)] += amounts[name]
            for row in records if terms.get("is_adjusted") else ():
                for name in names:
                    found[name, _line(row, others, sums.types)] += int(row["_sign"]) * (
                        sums.terms[report, name](row) or 0
                    )
            for key in {*stated, *found}:
                rounds = terms["measures"][key[0]]["rounds"]  # type: ignore[index]
                self.expect(f"{report}: the adjustments of {key}", stated[key], found[key], close=rounds)
        self.checked += [f"the adjustments of closed periods, from {len(records):,} rows before and after"] * bool(
            records
        )

    def check_reports(self, sums: "Sums") -> None:
        for report, terms in self.manifest["reports"].items():
            lines = {line for kind, line in sums.totals if kind == ("line", report)}
            for row in self.rows(f"published/{report}.csv"):
                line = _line(row, terms["grain"], sums.types)
                if line not in lines and terms["grain"]:
                    self.faults.append(f"{report}: the line {line} stands twice, or has no accepted delivery")
                for name in (name for name in terms["measures"] if (report, name) in sums.measures and line in lines):
                    found = sums.totals[("line", report), line].get((report, name))
                    rounds = terms["measures"][name]["rounds"]
                    self.expect(f"{report}: {name} of the line {line}", _number(row[name]), found, close=rounds)
                lines.discard(line)
            self.faults += [f"{report}: accepted deliveries give a line {line}, which it lacks" for line in lines]
            for name, measure in terms["measures"].items():
                told = self.checked if (report, name) in sums.measures else self.not_checked
                told.append(f"{report}.{name}, which is {measure['sql']}")

    def check_bridge(self, sums: "Sums") -> None:
        """Each total is the sum of all above it, and each step that deliveries give is theirs."""
        steps = list(self.rows("bridge.csv"))
        for name, measure in self.manifest["bridge"].items():
            stated = {row["_step"]: Decimal(row[name]) for row in steps if row[name] is not None}
            running = None
            for step, amount in stated.items():
                if step in ("source_total", "in_files", "accepted", "published"):
                    self.expect(f"the bridge of {name} at {step}", amount, amount if running is None else running)
                    running = amount
                else:
                    running = (running or 0) + amount
            if ("", name) not in sums.measures:
                self.not_checked.append(f"the bridge of {name}, but for its adding up")
                continue
            found = {
                step: total.get(("", name)) or Decimal(0)
                for (kind, step), total in sums.totals.items()
                if kind == "step"
            }
            came, now, once, accepted = (found.pop(step, Decimal(0)) for step in ("came", "now", "once", "accepted"))
            found = {step: -amount for step, amount in found.items()} | {"in_files": came, "repaired": now - came}
            if "source_total" in stated:
                found |= {"never_arrived": once - stated["source_total"], "sent_besides": now - once}
                found |= {"wrong_in_files": came - now}
            booked = sums.booked[measure.get("report"), measure.get("name")]
            ends = {"accepted": accepted, "booked_in": booked, "published": accepted + booked}
            found |= {step: amount for step, amount in ends.items() if step in stated}
            for step in sorted({*found, *stated} - {"source_total"}):
                amounts = (side.get(step, Decimal(0)) for side in (stated, found))
                self.expect(f"the bridge of {name} at {step}", *amounts, close=measure["rounds"])
            self.checked.append(f"each step of the bridge of {name}")

    def check_matches(self, sums: "Sums") -> None:
        for name, terms in self.manifest["matches"].items():
            items, records, days = defaultdict(list), Counter[tuple[str, ...]](), set(self.manifest["days"])
            for row in self.rows(f"matches/{name}.csv"):
                items[row["item"]].append(row)
                if len(self.manifest.get("seals", ())) < 2:
                    records[row["side"], row["raw_row_id"]] += 1
                elif row["side"] == terms["side"]:
                    records[row["side"], row["raw_row_id"], row["business_day"]] += 1
            own = sum(
                row["side"] == terms["side"] and row["business_day"] in days for item in items.values() for row in item
            )
            self.expect(f"{name}: the records of this period", own, sums.records.total())
            self.faults += [f"{name}: {record} stands twice" for record, count in records.items() if count > 1]
            counterparts = {row["raw_row_id"]: row for row in self.optional_rows(f"counterparts/{name}.csv")}
            for number, item in items.items():
                self._check_status(f"{name}: item {number}", item, terms.get("tolerance"))
                for row in item if "amount" in terms else ():
                    self._check_amount(name, row, counterparts, sums)
            self.checked.append(f"the {len(items):,} items of the match {name}")

    def _check_status(self, what: str, item: list[Row], tolerance: Row | None) -> None:
        """A pair that an earlier close kept was judged by the tolerance of its day."""
        own, theirs = (
            sum((Decimal(row["amount"] or 0) for row in item if row["side"] == side), Decimal(0))
            for side in ("own", "theirs")
        )
        is_pair, has_amounts = len({row["side"] for row in item}) == 2, all(row["amount"] for row in item)
        statuses = (
            ["differs", *["within_tolerance"] * has_amounts]
            if is_pair
            else ["unmatched", "ambiguous", "counterpart_held"]
        )
        if is_pair and has_amounts and own == theirs:
            statuses = ["agreed"]
        elif is_pair and has_amounts and tolerance and not item[0]["_judged_earlier"]:
            allowed = max(Decimal(tolerance["amount"]), Decimal(tolerance["share"]) * max(abs(own), abs(theirs)))
            statuses = ["within_tolerance" if abs(own - theirs) <= allowed else "differs"]
        if len(stated := {row["status"] for row in item}) > 1 or not stated <= {*statuses}:
            self.faults.append(
                f"{what} is {' and '.join(sorted(stated))}, and its amounts give {' or '.join(statuses)}"
            )

    def _check_amount(self, name: str, row: Row, counterparts: dict[str, Row], sums: "Sums") -> None:
        terms, what = self.manifest["matches"][name], f"{name}: the amount of {row['raw_row_id']}"
        if row["side"] != terms["side"]:
            # Of several seals, two may have one counterpart with different amounts.
            if len(self.manifest["seals"]) == 1 and (
                term := sums.counterpart_term(name, counterparts[row["raw_row_id"]])
            ):
                self.expect(what, _number(row["amount"]), term(counterparts[row["raw_row_id"]]))
        elif name not in sums.matched:
            self.not_checked.append(f"the amounts of the match {name}, which are {terms['amount'][row['side']]}")
        elif row["business_day"] in self.manifest["days"]:
            found = sums.matched[name].get((row["raw_row_id"], row["business_day"]), "no accepted delivery")
            self.expect(what, _number(row["amount"]), found)

    def check_reconciliations(self) -> None:
        """At both ends of a period, the items and the tolerated differences are the gap between the two totals."""
        for name, statements in self.manifest.get("reconciliations", {}).items():
            stages = defaultdict[tuple[str, str], Row](dict)
            for row in self.rows(f"reconciliation/{name}.csv"):
                item = f"the item {row['side']} {row['raw_row_id']} of {_plain(row['amount'])}"
                amount = Decimal(row["amount"] or 0)
                stages[row["business_period"], row["stage"]][item] = amount if row["side"] == "own" else -amount
            for period, signed in statements.items():
                what = f"{name}, {period}"
                brought, carried = stages[period, "brought forward"], stages[period, "carried forward"]
                self.expect(f"{what}: the new items", {*stages[period, "new"]}, carried.keys() - brought.keys())
                self.expect(f"{what}: the cleared items", {*stages[period, "cleared"]}, brought.keys() - carried.keys())
                for kept, day, totals, items in (
                    (self.begins, signed["first_day"], signed["brought_forward"], brought),
                    (self.ends, signed["last_day"], signed, carried),
                ):
                    own, theirs, tolerated = amounts = [Decimal(totals[key]) for key in _TOTALS]
                    self.expect(f"{what}: the gap", own - theirs, tolerated + sum(items.values()))
                    named = {f"the total of {key}": one for key, one in zip(_TOTALS, amounts, strict=True)}
                    kept[f"the match {name}", day] = items | named
                if len(self.manifest["seals"]) == 1 and signed["first_day"] in self.manifest["days"]:
                    self._check_carried(name, signed, carried)
                self.checked.append(f"the reconciliation of {what}")

    def _check_carried(self, name: str, signed: Row, carried: Row) -> None:
        """Of this side's records of the period, just those are carried that are open or have a later counterpart."""
        side, rows = self.manifest["matches"][name]["side"], list(self.rows(f"matches/{name}.csv"))
        days = {day for day in self.manifest["days"] if signed["first_day"] <= day <= signed["last_day"]}
        later = {row["item"] for row in rows if (row["business_day"] or "") > signed["last_day"]}
        own = [row for row in rows if row["side"] == side and row["business_day"] in days]
        for row in own:
            item = f"the item {side} {row['raw_row_id']} of {_plain(row['amount'])}"
            is_due = row["item"] in later or row["status"] not in ("agreed", "within_tolerance")
            self.expect(f"{name}: whether {item} is carried forward", item in carried, is_due)
        if len(days) > _days_between(signed["first_day"], signed["last_day"]):
            found = sum(Decimal(row["amount"] or 0) for row in own)
            self.expect(f"{name}: this side's sum for {signed['period']}", Decimal(signed["of_period"][side]), found)

    def check_balances(self, sums: "Sums") -> None:
        """Each line is what its movements give, with what adjustments have booked in it."""
        for name, terms in self.manifest.get("balances", {}).items():
            lines, subject = dict[tuple[str, str], Row](), f"the balance {name}"
            for first, last in terms["periods"].values():
                self.begins[subject, first], self.ends[subject, last] = {}, {}
            for row in self.rows(f"balances/{name}.csv"):
                account, period = _account(row, terms, sums), row["business_period"]
                line = {key: Decimal(row[key]) for key in ("opening", *_MOVES, "closing", "_start")}
                what, (first, last) = f"{name}: {account} in {period}", terms["periods"][period]
                self.faults += [f"{what} stands twice"] * ((account, period) in lines)
                self.begins[subject, first][account], self.ends[subject, last][account] = (
                    line["opening"],
                    line["closing"],
                )
                self.starting.update([(subject, first, account)] * (line["opening"] in (0, line["_start"])))
                moved = line["increase"] - line["decrease"] + line["difference"]
                self.expect(f"{what}: closing", line["closing"], line["opening"] + moved)
                left = {key: line[key] - Decimal(row[f"_booked_{key}"]) for key in _MOVES}
                lines[account, period] = left | {"balance": Decimal(row["_own_opening"])}
            self._walk(name, terms, lines, sums)
            for (account, period), left in lines.items():
                self.faults += [
                    f"{name}: {account} in {period}: {key} is {left[key]} more than its movements give"
                    for key in _MOVES
                    if left[key]
                ]
            self.checked += [f"the {len(lines):,} lines of the balance {name}, from its movements"] * bool(lines)

    def _walk(self, name: str, terms: Row, lines: dict[tuple[str, str], Row], sums: "Sums") -> None:
        """Take each movement off its line. It must be an accepted delivery's, and each break must be listed."""
        breaks = {(row["raw_row_id"], Decimal(row["difference"])) for row in self.rows(f"breaks/{name}.csv")}
        days, accepted = {*self.manifest["days"]}, sums.matched[f"balance {name}"]
        if not (is_worked_out := f"balance {name}" in sums.workable):
            self.not_checked.append(f"the changes of the balance {name}, which are {terms['change']}")
        # Seals of other days may have been signed before an adjustment that this one has.
        is_one_seal = len(self.manifest["seals"]) == 1
        for row in self.rows(f"movements/{name}.csv"):
            line = lines[_account(row, terms, sums), row["business_period"]]
            change, row_id = Decimal(row["_change"]), row["raw_row_id"]
            for stated, step in ((row["opening"], Decimal(0)), (row["closing"], change)):
                line["balance"] += step
                if stated is not None and (difference := Decimal(stated) - line["balance"]):
                    line["balance"], line["difference"] = Decimal(stated), line["difference"] - difference
                    is_break = abs(difference) > Decimal(terms["tolerance"]) and row["business_day"] in days
                    if is_one_seal and is_break and (row_id, difference) not in breaks:
                        self.faults.append(f"{name}: the break of {difference} at {row_id} is not listed")
            line["increase" if change > 0 else "decrease"] -= abs(change)
            if is_one_seal and row["_entity"] == self.manifest["entity"] and row["business_day"] in days:
                found = accepted.pop((row_id, row["business_day"]), "no accepted delivery") or 0
                self.expect(f"{name}: the change of {row_id}", change, found if is_worked_out or found else change)
        for row_id, day in accepted if is_one_seal else ():
            if any(first <= day <= last for first, last in terms["periods"].values()):
                self.faults.append(f"{name}: the accepted delivery {row_id} is not among its movements")


class Sums:
    """Every count and sum that the deliveries give."""

    def __init__(self, manifest: Row, signed: dict[str, Row]) -> None:
        self.types, self._signed, self._reports = manifest["columns"], signed, manifest["reports"]
        listed = {("", name): measure for name, measure in manifest["bridge"].items()}
        listed |= {
            (report, name): one for report, its in self._reports.items() for name, one in its["measures"].items()
        }
        terms = {
            key: _measure(measure["sql"], self.types) for key, measure in listed.items() if not measure.get("differs")
        }
        self.terms = {key: term for key, term in terms.items() if term}
        self.measures = {key: listed[key] for key in self.terms}
        self.by_batch, self.records, self.fingerprints = Counter[str](), Counter[str](), Counter[str]()
        self.totals: dict[tuple[Any, Any], dict[tuple[str, str], Decimal]] = defaultdict(dict)
        self.booked: dict[tuple[str, str], Decimal] = defaultdict(Decimal)
        self._matches, self._of_counterparts = manifest["matches"], dict[str, Term | None]()
        self.workable = set[str]()
        own = {name: its["amount"][its["side"]] for name, its in self._matches.items() if "amount" in its}
        self._amounts = {name: term for name, sql in own.items() if (term := _measure(f"sum({sql})", self.types))}
        for name, its in manifest.get("balances", {}).items():
            term = _measure(f"sum({its['change']})", self.types)
            self._amounts[f"balance {name}"] = term or (lambda row: None)
            self.workable |= {f"balance {name}"} if term else set()
        self.matched: dict[str, dict[tuple[str, str], Decimal | None]] = {name: {} for name in self._amounts}

    def counterpart_term(self, name: str, row: Row) -> Term | None:
        if name not in self._of_counterparts:
            sql = next(
                sql for side, sql in self._matches[name]["amount"].items() if side != self._matches[name]["side"]
            )
            self._of_counterparts[name] = _measure(f"sum({sql})", dict.fromkeys(row, "number"))
        return self._of_counterparts[name]

    def book(self, report: str, line: tuple[str | None, ...], amounts: dict[str, Decimal]) -> None:
        totals = self.totals[("line", report), line]
        for name, amount in amounts.items():
            totals[report, name] = totals.get((report, name), 0) + amount
            self.booked[report, name] += amount

    def add(self, row: Row) -> None:
        self.by_batch[row["_batch_id"]] += 1
        if not (day := row["business_day"]):
            return
        status = {"open": "held"}.get(row["_status"], row["_status"])
        step = {"excluded": f"excluded:{row['_reason']}", "quarantined": status}.get(row["_outcome"], "accepted")
        places: list[tuple[Any, Any]] = [
            ("step", step),
            ("step", "now"),
            *[("step", "once")] * (row["_counted"] == "true"),
        ]
        if step == "accepted":
            places += [("day", day)]
            places += [(("line", name), _line(row, its["grain"], self.types)) for name, its in self._reports.items()]
            self.records[day] += 1
            for name, term in self._amounts.items():
                self.matched[name][row["raw_row_id"], day] = term(row)
            self.fingerprints[day] += self._fingerprint(row, (self._signed.get(day) or {}).get("columns", []))
        if row["_before_repair"]:
            self._add(row | json.loads(row["_before_repair"]), [("step", "came")])
        self._add(row, places + [("step", "came")] * (not row["_before_repair"]))

    def _add(self, row: Row, places: list[tuple[Any, Any]]) -> None:
        amounts = [(key, amount) for key, term in self.terms.items() if (amount := term(row)) is not None]
        for totals in map(self.totals.__getitem__, places):
            for key, amount in amounts:
                totals[key] = totals.get(key, 0) + amount

    def _fingerprint(self, row: Row, columns: list[str]) -> int:
        """60 bits of the MD5 of a record's values, each after its length, and with no zeros at the end of a decimal."""
        text = ""
        for name in columns:
            value = row.get(f"_signed_{name}", row.get(name))
            value = value.rstrip("0").rstrip(".") if value and "." in value and self.types[name] == "number" else value
            text += "-" if value is None else f"{len(value)}:{value}"
        return int(hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:15], 16)


def _acknowledged(signed: Iterable[Row]) -> list[str]:
    return sorted({one["message"] for its in signed for one in its.get("acknowledged", [])})


def _line(row: Row, grain: list[str], types: dict[str, str]) -> tuple[str | None, ...]:
    """1.50 is 1.5."""
    return tuple(row[name] if types[name] == "text" else _plain(row[name]) for name in grain)


def _plain(number: str | None) -> str | None:
    return number.rstrip("0").rstrip(".") if number and "." in number else number


def _account(row: Row, terms: Row, sums: Sums) -> str:
    return f"the account {list(_line(row, terms['by'], sums.types))}"


def _days_between(first: str, last: str) -> int:
    return (date.fromisoformat(last) - date.fromisoformat(first)).days


def _number(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _measure(sql: str, types: dict[str, str]) -> Term | None:
    """What a delivery adds to count(*), count(column), or a sum of columns and numbers joined by + - * and coalesce."""
    plain = re.sub(r'["`]', "", sql).strip().lower()
    if counted := re.fullmatch(r"count ?\( ?(\*|1|\w+) ?\)", plain):
        column = counted[1] if counted[1] in types else "raw_row_id"
        return lambda row: Decimal(row[column] is not None)
    if not (summed := re.fullmatch(r"sum ?\(([\w .,()*+-]{1,500})\)", plain)):
        return None

    def term(node: ast.expr) -> Term:
        if isinstance(node, ast.Name) and types.get(node.id) in ("number", "inexact"):
            return lambda row: _number(row[node.id])
        if isinstance(node, ast.Constant):
            constant = Decimal(ast.get_source_segment(summed[1].strip(), node) or "")
            return lambda row: constant
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
            negated = term(node.operand)
            return lambda row: None if (amount := negated(row)) is None else -amount
        if isinstance(node, ast.BinOp):
            join, left, right = _ARITHMETIC[type(node.op)], term(node.left), term(node.right)
            return lambda row: None if (one := left(row)) is None or (other := right(row)) is None else join(one, other)
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "coalesce":
            choices = list(map(term, node.args))
            return lambda row: next((found for one in choices if (found := one(row)) is not None), None)
        raise LookupError

    try:
        return term(ast.parse(summed[1].strip(), mode="eval").body)
    except (SyntaxError, LookupError, ArithmeticError):
        return None


def verify(path: str, digest: str | None = None) -> Pack:
    """Return the pack with its `faults`, what was `checked`, and what was `not_checked`."""
    csv.field_size_limit(LONGEST_LINE)
    pack = None
    try:
        with zipfile.ZipFile(path) as archive, localcontext(prec=200):
            pack = Pack(archive)
            pack.check_digests(digest)
            signed = pack.read_closes()
            sums = pack.add_up(signed)
            pack.check_signed(signed, sums)
            for check in (pack.add_adjustments, pack.check_reports, pack.check_bridge, pack.check_matches):
                check(sums)
            if pack.is_sealed:
                pack.check_reconciliations()
                pack.check_balances(sums)
                pack.check_approvals()
                pack.check_seals(signed)
    except (*_DAMAGE, *_MISSHAPEN) as error:
        cause = f"it is damaged, or no pack ({type(error).__name__}: {error})"
        if not (pack and pack.faults):
            raise Refused(cause) from error
        pack.faults.append(cause)
    return pack


def broken_links(earlier: Pack, later: Pack) -> Iterator[str]:
    """How a pack fails to begin where the one before it ended."""
    then, last = earlier.manifest["entity"], earlier.manifest["days"][-1]
    now, first = later.manifest["entity"], later.manifest["days"][0]
    if then != now:
        yield f"one is of {then} and the other of {now}. Check the packs of each on their own"
        return
    if _days_between(last, first) != 1:
        yield f"{then} ends on {last}, and {now} begins on {first}. A pack is missing, or they are not in order"
        return
    for name in sorted({name for name, _ in (*earlier.ends, *later.begins)}):
        ended, begins = earlier.ends.get((name, last)), later.begins.get((name, first))
        if ended is None or begins is None:
            later.not_checked.append(f"whether {name} begins as it ended in the pack before")
            continue
        for key in sorted({*ended, *(key for key in begins if (name, first, key) not in later.starting)}):
            if ended.get(key) != begins.get(key):
                was, became = ended.get(key, "nothing"), begins.get(key, "nothing")
                yield f"{name}: {key} ends with {was}, and begins with {became}"


def report(*paths: str, digests: Sequence[str] = ()) -> tuple[bool, list[str]]:
    """Return whether the packs hold and follow each other, and what there is to say."""
    if len(digests) not in (0, len(paths)) or not paths:
        return False, ["REFUSED: name the packs, and give either no digest or one for each, in the same order."]
    packs = []
    for path, digest in zip_longest(paths, digests):
        try:
            packs.append(verify(path, digest))
        except Refused as refusal:
            return False, [f"REFUSED: {path}: {refusal}. Ask for the pack again."]
    faults = {f"{path} does not hold.": pack.faults for path, pack in zip(paths, packs, strict=True) if pack.faults}
    for (before, earlier), (path, later) in pairwise(zip(paths, packs, strict=True)) if not faults else ():
        if links := list(broken_links(earlier, later)):
            faults[f"{path} does not begin where {before} ended."] = links
    if faults:
        return False, [line for what, found in faults.items() for line in _failed(what, list(dict.fromkeys(found)))]
    lines = [line for pack in packs for line in _held(pack)]
    lines += [f"OK: each of these {len(packs)} packs begins where the one before ended."] * (len(packs) > 1)
    caution = "Compare that with the digest that the signer gave you. Only it shows a pack that was rewritten whole."
    return True, lines + [caution] * (not digests)


def _failed(what: str, faults: list[str]) -> list[str]:
    more = [f"  and {len(faults) - 30:,} more"] * (len(faults) > 30)
    return [f"FAILED: {what}", *(f"  {fault}" for fault in faults[:30]), *more]


def _held(pack: Pack) -> list[str]:
    lines = [f"OK: {pack.manifest['entity']} {pack.manifest['period']} holds."]
    for one in pack.manifest["signatures"]:
        approved = f", approved by {one['approved_by']}" if one["approved_by"] else ""
        lines.append(f"  {one['days']}: {one['kind']} by {one['decided_by']} at {one['decided_at']}{approved}")
        lines += [f"    acknowledged {it['name']}: {it['message']}" for it in one.get("acknowledged", [])]
    lines += [f"  checked: {what}" for what in pack.checked]
    lines += [f"  not worked out: {what}" for what in dict.fromkeys(pack.not_checked)]
    unsigned = "the values that are not signed" if pack.is_sealed else "contract.yml"
    lines.append(f"  taken as they stand: close.xlsx, {unsigned}, the source's total, and the values of repairs")
    return [*lines, f"Digest: {pack.digest}"]


if __name__ == "__main__":
    given = [word for word in sys.argv[1:] if re.fullmatch(r"(sha256:)?[0-9a-f]+", word.strip().lower())]
    holds, said = report(*(word for word in sys.argv[1:] if word not in given), digests=given)
    print("\n".join(line if line.isprintable() else ascii(line) for line in said))
    sys.exit(not holds)
