"""Check a pack of rowledger's, with nothing but Python: `python verify.py PACK.zip [DIGEST]`.

This file stands alone so that an auditor can read it whole. It shares no code with the SQL that made the figures.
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
from collections.abc import Callable, Iterator
from decimal import Decimal, localcontext
from typing import Any

FORMAT = 1
MOST_FILES, MOST_BYTES, MOST_LINES, LONGEST_LINE, MOST_SQUEEZE = 1_000, 4 << 30, 5_000_000, 32 << 20, 500
_ARITHMETIC = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
_DAMAGE = (zipfile.BadZipFile, zlib.error, csv.Error, EOFError, OSError, RuntimeError, NotImplementedError)
_MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError)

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
        files = archive.infolist()
        size, packed = sum(file.file_size for file in files), sum(file.compress_size for file in files)
        if len(files) > MOST_FILES or size > min(MOST_BYTES, LONGEST_LINE + MOST_SQUEEZE * packed):
            raise Refused(f"it would unpack to {len(files):,} files of {size:,} bytes, which is more than a pack has")
        if "manifest.json" not in archive.namelist() or archive.getinfo("manifest.json").file_size > LONGEST_LINE:
            raise Refused("it has no manifest.json as rowledger pack writes it")
        self.digest = hashlib.sha256(archive.read("manifest.json")).hexdigest()
        self.manifest = json.loads(archive.read("manifest.json"))
        if self.manifest["format"] != FORMAT:
            raise Refused(f"it has format {self.manifest['format']}, and this program reads format {FORMAT}")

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
                signers.append((row["decided_by"], row["approved_by"], row["decided_at"]))
        stated = [(one["decided_by"], one["approved_by"], one["decided_at"]) for one in self.manifest["signatures"]]
        self.expect("the signers", stated, list(dict.fromkeys(signers)))
        self.expect("the closed days", self.manifest["days"], sorted(day for day in signed if signed[day]))
        self.checked.append("that each day is closed, and by whom")
        return {day: figures for day, figures in signed.items() if figures}

    def add_up(self, signed: dict[str, Row]) -> "Sums":
        """Read the deliveries once."""
        sums, seen, days = Sums(self.manifest, signed), set[str](), set(self.manifest["days"])
        for row in self.rows("deliveries.csv"):
            name, outcome = row["raw_row_id"], row["_outcome"]
            if name in seen or outcome not in ("accepted", "quarantined", "excluded"):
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
            seen.add(name)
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

    def check_reports(self, sums: "Sums") -> None:
        for report, terms in self.manifest["reports"].items():
            lines = {line for kind, line in sums.totals if kind == ("line", report)}
            for row in self.rows(f"published/{report}.csv"):
                line = tuple(row[column] for column in terms["grain"])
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
            found |= {step: accepted for step in ("accepted", "published") if step in stated}
            for step in sorted({*found, *stated} - {"source_total"}):
                amounts = (side.get(step, Decimal(0)) for side in (stated, found))
                self.expect(f"the bridge of {name} at {step}", *amounts, close=measure["rounds"])
            self.checked.append(f"each step of the bridge of {name}")

    def check_matches(self, sums: "Sums") -> None:
        for name, terms in self.manifest["matches"].items():
            items, records, days = defaultdict(list), Counter[tuple[str, str]](), set(self.manifest["days"])
            for row in self.rows(f"matches/{name}.csv"):
                items[row["item"]].append(row)
                records[row["side"], row["raw_row_id"]] += 1
            own = sum(
                row["side"] == terms["side"] and row["business_day"] in days for item in items.values() for row in item
            )
            self.expect(f"{name}: the records of this period", own, sums.records.total())
            self.faults += [f"{name}: {record} stands twice" for record, count in records.items() if count > 1]
            for number, item in items.items():
                amounts = [(_number(row["amount"]) or 0) * (1 if row["side"] == "own" else -1) for row in item]
                agrees = (
                    len({row["side"] for row in item}) == 2 and not sum(amounts) and all(row["amount"] for row in item)
                )
                self.expect(
                    f"{name}: whether item {number} agrees", {row["status"] == "agreed" for row in item}, {agrees}
                )
            self.checked.append(f"the {len(items):,} items of the match {name}")


class Sums:
    """Every count and sum that the deliveries give."""

    def __init__(self, manifest: Row, signed: dict[str, Row]) -> None:
        self._types, self._signed, self._reports = manifest["columns"], signed, manifest["reports"]
        listed = {("", name): measure for name, measure in manifest["bridge"].items()}
        listed |= {
            (report, name): one for report, its in self._reports.items() for name, one in its["measures"].items()
        }
        terms = {key: _measure(measure["sql"], self._types) for key, measure in listed.items()}
        self._terms = {key: term for key, term in terms.items() if term}
        self.measures = {key: listed[key] for key in self._terms}
        self.by_batch, self.records, self.fingerprints = Counter[str](), Counter[str](), Counter[str]()
        self.totals: dict[tuple[Any, Any], dict[tuple[str, str], Decimal]] = defaultdict(dict)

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
            places += [
                (("line", name), tuple(row[column] for column in its["grain"])) for name, its in self._reports.items()
            ]
            self.records[day] += 1
            self.fingerprints[day] += self._fingerprint(row, (self._signed.get(day) or {}).get("columns", []))
        if row["_before_repair"]:
            self._add(row | json.loads(row["_before_repair"]), [("step", "came")])
        self._add(row, places + [("step", "came")] * (not row["_before_repair"]))

    def _add(self, row: Row, places: list[tuple[Any, Any]]) -> None:
        amounts = [(key, amount) for key, term in self._terms.items() if (amount := term(row)) is not None]
        for totals in map(self.totals.__getitem__, places):
            for key, amount in amounts:
                totals[key] = totals.get(key, 0) + amount

    def _fingerprint(self, row: Row, columns: list[str]) -> int:
        """60 bits of the MD5 of a record's values, each after its length, and with no zeros at the end of a decimal."""
        text = ""
        for name in columns:
            value = row.get(f"_signed_{name}", row.get(name))
            value = value.rstrip("0").rstrip(".") if value and "." in value and self._types[name] == "number" else value
            text += "-" if value is None else f"{len(value)}:{value}"
        return int(hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()[:15], 16)


def _number(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


def _measure(sql: str, types: dict[str, str]) -> Term | None:
    """What one delivery adds to count(*), count(column), or the sum of columns and numbers joined by + - and *."""
    plain = re.sub(r'["`]', "", sql).strip().lower()
    if counted := re.fullmatch(r"count ?\( ?(\*|1|\w+) ?\)", plain):
        column = counted[1] if counted[1] in types else "raw_row_id"
        return lambda row: Decimal(row[column] is not None)
    if not (summed := re.fullmatch(r"sum ?\(([\w .()*+-]{1,500})\)", plain)):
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
            for check in (pack.check_reports, pack.check_bridge, pack.check_matches):
                check(sums)
    except (*_DAMAGE, *_MISSHAPEN) as error:
        cause = f"it is damaged, or no pack ({type(error).__name__}: {error})"
        if not (pack and pack.faults):
            raise Refused(cause) from error
        pack.faults.append(cause)
    return pack


def report(path: str, digest: str | None = None) -> tuple[bool, list[str]]:
    """Return whether the pack holds, and what there is to say."""
    try:
        pack = verify(path, digest)
    except Refused as refusal:
        return False, [f"REFUSED: {path}: {refusal}. Ask for the pack again."]
    if faults := list(dict.fromkeys(pack.faults)):
        more = [f"  and {len(faults) - 30:,} more"] * (len(faults) > 30)
        return False, [f"FAILED: {path} does not hold.", *(f"  {fault}" for fault in faults[:30]), *more]
    lines = [f"OK: {pack.manifest['entity']} {pack.manifest['period']} holds."]
    for one in pack.manifest["signatures"]:
        approved = f", approved by {one['approved_by']}" if one["approved_by"] else ""
        lines.append(f"  {one['days']}: {one['kind']} by {one['decided_by']} at {one['decided_at']}{approved}")
        lines += [f"    acknowledged {it['name']}: {it['message']}" for it in one.get("acknowledged", [])]
    lines += [f"  checked: {what}" for what in pack.checked]
    lines += [f"  not worked out: {what}" for what in dict.fromkeys(pack.not_checked)]
    lines.append("  taken as they stand: close.xlsx, contract.yml, the source's total, and the values of repairs")
    lines.append(f"Digest: {pack.digest}")
    caution = "Compare that with the digest that the signer gave you. Only it shows a pack that was rewritten whole."
    return True, lines + [caution] * (digest is None)


if __name__ == "__main__":
    holds, said = report(*sys.argv[1:3])
    print("\n".join(line if line.isprintable() else ascii(line) for line in said))
    sys.exit(not holds)
