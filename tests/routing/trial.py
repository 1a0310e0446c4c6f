"""Feeds the same deliveries and decisions to a project and to the reference, and compares them after a build."""

from collections import Counter, defaultdict
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from support.previews import previewed
from support.project import as_csv

from routing import modes
from routing.reference import Delivery, Routing, grouped, silver
from routing.streams import streams
from rowledger.decisions.seed import Decision, record
from rowledger.project import Project

FIRST_ARRIVAL = datetime(2025, 11, 1, tzinfo=UTC)
VERSION = {"version": 3}


class Trial:
    all_contracts, drawn = staticmethod(modes.contracts), staticmethod(streams)

    def __init__(self, project, entities=None, *, count, seed):
        self.project, self.entities = project, entities or list(self.all_contracts())
        self.streams = self.drawn(count, seed)
        self.deliveries, self.decisions = defaultdict(list), defaultdict(list)
        self.batch_ids, self.wishes, self.attempts = defaultdict(dict), {}, defaultdict(list)
        self.unbuilt, self.routings, self.reasons_met = defaultdict(list), {}, defaultdict(set)
        self.write_contracts()
        project.sync()

    def write_contracts(self, *, changed=False):
        self.contracts = {e: c for e, c in self.all_contracts(changed=changed).items() if e in self.entities}
        for entity, contract in self.contracts.items():
            self.project.contract(entity, modes.written(entity, contract))

    # Deliveries

    def land(self, batch, *, hour, name=None):
        """Land every stream's share of a batch. Under another `name` it is the same bytes again."""
        name = f"{name or batch}.csv"
        for entity, contract in self.contracts.items():
            header, lines = list(contract.columns), list(self._lines(entity, batch))
            cells = [[texts[column] for column in header] + ["stray"] * sent.broken for sent, texts in lines]
            content, arrived_at = as_csv([header, *cells]), FIRST_ARRIVAL + timedelta(hours=hour)
            self.project.load(entity, content, name=name, arrived_at=arrived_at)
            for line, ((sent, texts), cell) in enumerate(zip(lines, cells, strict=True), 2):
                read = {"texts": {}, "unreadable": ",".join(cell)} if sent.broken else {"texts": texts}
                self.unbuilt[entity].append((Delivery(None, name, arrived_at, line, str(batch), **read), sent.wishes))

    def _lines(self, entity, batch):
        """The parents of a stream's deliveries come from the next stream, and so in other batches."""
        shift = entity == "accounts"
        for number, stream in enumerate(self.streams[shift:]):
            for sent in stream:
                if sent.batch == batch:
                    texts = sent.texts | {"stream": f"s{number}", "id": sent.texts["part"]}
                    yield sent, within_stream(texts, f"s{number}")

    def _name_deliveries(self, entity):
        """The product chooses the ids; all else that the reference knows of a delivery is what was sent."""
        bronze = self.project.rows(f"select _source_file, _line, raw_row_id, _batch_id from bronze_{entity}")
        ids = {(file, line): (id, batch) for file, line, id, batch in bronze}
        for delivery, wishes in self.unbuilt.pop(entity, []):
            id, batch = ids[delivery.batch, delivery.line]
            self.deliveries[entity].append(replace(delivery, id=id, batch=batch))
            self.batch_ids[entity][delivery.batch], self.wishes[entity, id] = batch, wishes
        assert len(bronze) == len(self.deliveries[entity])

    # Decisions

    def decide(self, round):
        """Record each delivery's wish of this round, if it is one that the command line would take."""
        self._record(
            lambda entity: filter(None, (self._wish(entity, row, round) for row in self.routings[entity].rows))
        )

    def _wish(self, entity, row, round):
        wish, contract = self.wishes[entity, row.id][round], self.contracts[entity]
        reasons = (row.failed or [row.reason]) if row.outcome == "quarantined" else []
        essential = [f"missing_{name}" for name in [*contract.identifying, contract.business_day]]
        hopeless = any(name in essential or name.startswith(("invalid_", "malformed_")) for name in reasons)
        details = None
        if isinstance(wish, dict):
            stream = row.delivery.texts.get("stream") or row.delivery.unreadable.split(",")[0]
            details = within_stream(wish | ({"id": wish["part"]} if "part" in wish else {}), stream)
            if row.delivery.unreadable:
                details = dict(zip(contract.columns, row.delivery.unreadable.split(","), strict=False)) | details
            details = {name: text for name, text in details.items() if name in contract.columns}
            wish = "repair" if details else None
        allowed = {"waive": reasons, "accept": reasons and not hopeless, "undo": row.ruling.decision, None: False}
        if allowed.get(wish, True):
            return Decision(entity, wish, row.id, reason=" ".join(reasons) if wish != "undo" else None, details=details)
        return None

    def decide_batch(self, decision, name):
        self._record(lambda entity: [Decision(entity, decision, batch_id=self.batch_ids[entity][f"{name}.csv"])])

    def close(self, *days, signs="stream part business_day kg"):
        """The routing reads a close's days, its batches and the columns that it signs, and not its figures."""

        def closing(entity):
            if self.contracts[entity].business_day:
                seen = {
                    made.batch_id for together in self.decisions[entity] for made in together if made.decision == "saw"
                }
                for day in days:
                    yield Decision(
                        entity, "close", business_day=date.fromisoformat(day), details={"signs": signs} | VERSION
                    )
                for batch in sorted(set(self.batch_ids[entity].values()) - seen):
                    yield Decision(entity, "saw", batch_id=batch, details=VERSION)

        self._record(closing)

    def reopen(self, *days):
        self._record(
            lambda entity: [
                Decision(entity, "reopen", business_day=date.fromisoformat(day))
                for day in days
                if self.contracts[entity].business_day
            ]
        )

    def _record(self, decisions_of):
        for entity in self.contracts:
            self.decisions[entity].append(list(decisions_of(entity)))
        together = [made for entity in self.contracts for made in self.decisions[entity][-1]]
        record(Project.open(self.project.root), together, by="Ada", note="Drawn at random")

    # Comparing

    def build(self, *flags):
        """Build and compare. Only a close, whose figures here are made up, may hold an entity."""
        __tracebackhide__ = True
        result = self.project.build(*flags, ok=None)
        latest = "started_at = (select max(started_at) from rowledger_runs)"
        held = dict(
            self.project.rows(f"select entity, held_by from rowledger_runs where {latest} and verdict = 'HOLD'")
        )
        with_parents = {entity for entity, reasons in held.items() if reasons == "parents_pass"}
        assert {held[entity] for entity in held.keys() - with_parents} <= {"closed_days_unchanged"}, result
        assert bool(result.code) == bool(held), result
        self.compare()
        closed = {entity for entity, routing in self.routings.items() if routing.closed}
        assert held.keys() - with_parents == closed, result

    def preview_and_build(self):
        __tracebackhide__ = True
        reports = {entity: {entity: (modes.grain(its), ["n", "total"])} for entity, its in self.contracts.items()}
        with previewed(self.project, reports) as said:
            self.build()
        for entity, routing in self.routings.items():
            assert said[entity]["held_by"] == ["closed_days_unchanged"] * bool(routing.closed)

    def compare(self):
        __tracebackhide__ = True
        faults = []
        for entity in self.contracts:
            self._name_deliveries(entity)
            routing = self.routings[entity] = self._routed(entity)
            for row in routing.rows:
                attempts = self.attempts[entity, row.id]
                if attempts[-1:] != [(row.outcome, row.reason)]:
                    attempts.append((row.outcome, row.reason))
                self.reasons_met[entity].add(row.reason)
            faults += self._differences(entity, routing)[:1]
        assert not faults, "\n\n".join(faults)

    def _routed(self, entity):
        return Routing(self.contracts[entity], self.deliveries[entity], self.decisions[entity], self.routings)

    def _expected(self, entity, routing):
        """Return {query: its rows}."""
        contract, accepted = routing.contract, silver(routing.rows)
        columns, grain = [*contract.columns, *contract.derived], modes.grain(contract)
        by_outcome = grouped(routing.rows, lambda row: row.outcome)
        lines = grouped(accepted, lambda row: tuple(row.values[name] for name in grain))
        versions = routing.history() if contract.sequence_by == "arrival" else None
        history = f"select raw_row_id, _valid_from, _valid_to from history_{entity}"
        return ({} if versions is None else {history: [(row.id, *times) for row, *times in versions]}) | {
            f"select raw_row_id, _outcome, _reason from stg_{entity}": [
                (row.id, row.outcome, row.reason) for row in routing.rows
            ],
            f"select raw_row_id, _reason, _related_raw_row_id from excluded_{entity}": [
                (row.id, row.reason, row.related) for row in by_outcome["excluded"]
            ],
            f"select raw_row_id, _reason, _dq_failed_rules, _status from quarantine_{entity}": [
                (row.id, row.reason, tuple(row.failed), row.status) for row in by_outcome["quarantined"]
            ],
            f"select raw_row_id, _dq_warnings, {', '.join(columns)} from silver_{entity}": [
                (row.id, tuple(row.warnings), *(row.values[name] for name in columns)) for row in accepted
            ],
            f"select {', '.join(grain)}, n, total from gold_{entity}": [
                (*line, len(rows), total(row.values["kg"] for row in rows)) for line, rows in lines.items()
            ],
            f"select raw_row_id, _attempt, _outcome, _reason from ledger_{entity}": [
                (row.id, number, *attempt)
                for row in routing.rows
                for number, attempt in enumerate(self.attempts[entity, row.id], 1)
            ],
        }

    def _differences(self, entity, routing):
        differences = []
        for query, rows in self._expected(entity, routing).items():
            found = Counter(
                tuple(tuple(v) if isinstance(v, list) else v for v in row) for row in self.project.rows(query)
            )
            extra, lacking = found - Counter(rows), Counter(rows) - found
            if extra or lacking:
                differences.append(f"{query}: {extra.total()} rows too many, {lacking.total()} too few")
                differences[-1] += self._story(routing, extra, lacking)
        return differences

    def _story(self, routing, extra, lacking):
        """The shortest stream that differs, delivery by delivery."""

        def stream_of(row):
            return row.delivery.texts.get("stream") or row.delivery.unreadable.split(",")[0]

        named = {row[0] for row in extra + lacking}
        streams = grouped(routing.rows, stream_of)
        differing = [rows for name, rows in streams.items() if named & {name, *(row.id for row in rows)}]
        rows = min(differing, key=len, default=[])
        names = {stream_of(row) for row in rows} | {row.id for row in rows}
        lines = [f"  closed {routing.closed}"]
        for row in rows:
            values = [row.values[name] for name in routing.contract.columns]
            seen = routing.seen.get(row.delivery.batch)
            lines.append(f"  {row.id} seen {seen} {' '.join(map(str, values))}: {row.reason or row.outcome}")
            lines += [f"      {row.ruling}"] * bool(row.ruling.decision)
        lines += [f"  product   {row}" for row in extra if row[0] in names]
        lines += [f"  reference {row}" for row in lacking if row[0] in names]
        return "\n" + "\n".join(lines)


def within_stream(texts, stream):
    """Give the references of a stream's deliveries keys that no other stream has."""
    return texts | {name: f"{stream}-{texts[name]}" for name in ("id", "owner", "payer") if texts.get(name)}


def total(amounts):
    known = [amount for amount in amounts if amount is not None]
    return sum(known) if known else None
