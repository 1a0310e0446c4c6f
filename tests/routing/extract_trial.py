"""The trial of trial.py on nightly lists, and on a child that looks things up in them as of a date."""

from datetime import timedelta
from random import Random

from routing import modes
from routing.modes import Sql
from routing.reference import AsOf, Column, Contract
from routing.reference_extracts import Extract, ExtractRouting
from routing.streams import BATCHES, DAYS, ROUNDS, Sent
from routing.trial import FIRST_ARRIVAL, Trial

EMPTY, WITH_NO_KEY, OF_ONE_PLANT = 6, (1, 3), (2, 5)
"""The batches that are special."""
LATER_DAYS = ["2025-10-31", "2025-11-01", "2025-11-02", "2025-11-03"]
CHANGES = {
    "kg": ["10", "20", "30", "20.0", "0", "900", "12.5"],
    "kind": ["load", "load", "gone", "test", "odd"],
    "plant": ["1", "2"],
    "sold_on": DAYS + LATER_DAYS,
    "ends_on": ["", *DAYS, *LATER_DAYS],
    "exported": ["1", "2"],
}


def contracts(*, changed=False):
    shared = vars(modes.contracts(changed=changed)["levels"])
    shared["columns"] = shared["columns"] | {"plant": Column("integer"), "ends_on": Column("date")}
    dated = {
        "then": AsOf("lists", "stream", "sold_on", "kg"),
        "on_arrival": AsOf("plant_lists", "stream", "_arrived_at", "kg"),
        "latest": AsOf("lists", "stream", "sold_on", "kg", "sold_on", max_age_days=2, required=True),
        "before": AsOf("lists", "stream", "sold_on", "kg", "sold_on", until="ends_on"),
        "through": AsOf("plant_lists", "stream", "sold_on", "kg", "sold_on", through="ends_on"),
    }
    dated = {f"by_{name}": lookup for name, lookup in dated.items()}
    derived = {f"kg_{name}": Sql(f"{name}.kg", lambda row, name=name: row[name]) for name in dated}
    return {
        "lists": Contract(**shared | {"within": ()}),
        "plant_lists": Contract(**shared | {"within": ("plant",), "delete_when": None}),
        "orders": Contract(shared["columns"], warnings=shared["warnings"], dated_lookups=dated, derived=derived),
    }


def nightly_lists(count, seed):
    """Each stream is a key or two that now and then change, go, come back or come twice."""
    random = Random(seed)

    def changed(texts):
        name = random.choice([*CHANGES, "kg"])
        return texts | {name: random.choice(CHANGES[name])}

    def wish():
        drawn = random.choice([None] * 4 + ["repair", "waive", "accept", "accept", "withdraw", "undo"])
        return {"kg": random.choice(CHANGES["kg"])} if drawn == "repair" else drawn

    def sightings(part):
        first = {name: random.choice(texts[:3] if name in ("kg", "kind") else texts) for name, texts in CHANGES.items()}
        variants = [first | {"part": part, "version": "1"}]
        variants += [changed(variants[0]), changed(variants[0])]
        texts = variants[0]
        for batch in (batch for batch in range(BATCHES) if batch != EMPTY):
            texts = random.choice(variants) if random.random() < 0.35 else texts
            for copy in range(random.choice([0, 1, 1, 1, 1, 1, 1, 2])):
                sent = random.choice(variants) if copy else texts
                if batch not in OF_ONE_PLANT or sent["plant"] == "1":
                    yield Sent(batch, sent, False, tuple(wish() for _ in range(ROUNDS)))

    streams = [[sent for part in random.choice(["1", "12"]) for sent in sightings(part)] for _ in range(count)]
    keyless = streams[0][0].texts | {"part": "", "kind": "load"}
    streams[0] += [Sent(batch, keyless, False, (None, "waive", "undo")) for batch in WITH_NO_KEY]
    return streams


class ExtractTrial(Trial):
    all_contracts, drawn = staticmethod(contracts), staticmethod(nightly_lists)

    def __init__(self, *args, **options):
        self.arrivals = {}
        super().__init__(*args, **options)

    def land(self, batch, *, hour, name=None):
        self.arrivals[f"{name or batch}.csv"] = FIRST_ARRIVAL + timedelta(hours=hour)
        super().land(batch, hour=hour, name=name)

    def _routed(self, entity):
        if self.contracts[entity].within is None:
            return super()._routed(entity)
        listed = self.project.rows(f"select source_file, batch_id from rowledger_batches where entity = '{entity}'")
        self.batch_ids[entity] |= dict(listed)
        extracts = [Extract(self.batch_ids[entity][name], arrival) for name, arrival in self.arrivals.items()]
        extracts.sort(key=lambda extract: (extract.arrived_at, extract.batch))
        given = (self.deliveries[entity], self.decisions[entity], self.routings)
        return ExtractRouting(self.contracts[entity], *given, extracts)
