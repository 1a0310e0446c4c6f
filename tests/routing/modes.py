"""One contract for each mode of routing, over one set of columns, said for the product and for the reference."""

from dataclasses import dataclass, fields

from routing.reference import Column, Contract


@dataclass(frozen=True)
class Sql:
    """A piece of a contract's SQL, and what it means."""

    text: str
    meaning: object

    def __call__(self, values):
        return self.meaning(values)


COLUMNS = {
    "stream": Column("text"),
    "part": Column("integer"),
    "version": Column("integer"),
    "sold_on": Column("date"),
    "kg": Column("integer", max=500),
    "kind": Column("text", values=("load", "test", "gone")),
    "exported": Column("integer"),
}
KEY = ("stream", "part")
SAID_APART = ("columns", "lookups", "dated_lookups", "needs", "within", "replays")
GRAIN = ["stream", "sold_on", "kind"]
GONE = Sql("kind = 'gone'", lambda row: row["kind"] == "gone")


def at_least(kg):
    return Sql(f"kg >= {kg}", lambda row: row["kg"] is not None and row["kg"] >= kg)


def contracts(*, changed=False):
    """Return {entity: Contract}, parents first. Once `changed`, a rule is eased, one is added and content is other."""
    shared = {
        "columns": COLUMNS,
        "business_day": "sold_on",
        "ignore_for_replay": () if changed else ("exported",),
        "exclude": {"test_ticket": Sql("kind = 'test'", lambda row: row["kind"] == "test")},
        "rules": {"has_weight": at_least(0 if changed else 1)},
        "business_rules": {"not_thirty": Sql("kg <> 30", lambda row: row["kg"] not in (None, 30))} if changed else {},
        "warnings": {"heavy_enough": at_least(20)},
    }
    related = {
        "columns": COLUMNS
        | {"owner": Column("text", references=("accounts", "id", False))}
        | {"payer": Column("text", references=("accounts", "id", True))},
        "lookups": {
            "limit": ("accounts", "owner", "id", lambda rows: rows[0]["kg"] if rows else None),
            "group": ("accounts", "stream", "stream", len),
        },
        "derived": {"allowed": Sql("limit.kg", lambda row: row["limit"])},
        "business_rules": {
            "within_limit": Sql("kg <= coalesce(limit.kg, 20)", lambda row: within_limit(row["kg"], row["limit"]))
        },
        "warnings": {"one_account": Sql("group.accounts = 1", lambda row: row["group"] == 1)},
    }
    versions = {"ignore_for_replay": ("version",)} if changed else {}
    accounts = {"columns": COLUMNS | {"id": Column("text")}, "business_day": None, "key": ("id",)}
    return {
        "tickets": Contract(**shared, key=KEY),
        "versions": Contract(**shared | versions, key=KEY, sequence_by="version", delete_when=GONE),
        "levels": Contract(**shared, key=KEY, sequence_by="arrival", delete_when=GONE),
        "sales": Contract(**shared),
        "postings": Contract(**shared, replays="line"),
        "accounts": Contract(**shared | accounts, sequence_by="arrival", delete_when=GONE),
        "invoices": Contract(**shared | related, key=KEY),
    }


def within_limit(kg, limit):
    return kg is not None and kg <= (20 if limit is None else limit)


def grain(contract):
    return GRAIN + list(contract.derived)


def written(entity, contract):
    """The contract as it stands in its YAML file."""
    keys = {"columns": {name: written_column(column) for name, column in contract.columns.items()}}
    for name in (field.name for field in fields(contract) if field.name not in SAID_APART):
        value = getattr(contract, name)
        if isinstance(value, dict):
            value = {rule: sql.text for rule, sql in value.items()}
        if value:
            keys[name] = value.text if isinstance(value, Sql) else list(value) if isinstance(value, tuple) else value
    if not contract.key:
        keys["replays"] = contract.replays
    if contract.sequence_by:
        keys["on_change"] = "latest"
    for name, (parent, own, its, summary) in contract.lookups.items():
        measures = {"measures": {parent: "count(*)"}} if summary is len else {}
        keys.setdefault("lookups", {})[name] = {"to": parent, "by": {own: its}} | measures
    for name, lookup in contract.dated_lookups.items():
        keys.setdefault("lookups", {})[name] = written_as_of(lookup)
    if contract.within is not None:
        keys["full_extract"] = {"within": list(contract.within), "hold_above": 1}
    # The streams send files again under other names on purpose, to see how their lines are routed.
    keys["allow"] = ["old_copies", "undone_repair"]
    return keys | {"reports": {entity: {"grain": grain(contract), "measures": {"n": "count(*)", "total": "sum(kg)"}}}}


def written_column(column):
    options = {"type": column.type, "max": column.max, "values": list(column.values)}
    if column.references:
        entity, its, accepted = column.references
        options["references"] = {"to": f"{entity}.{its}", "accepted": accepted}
    return {name: value for name, value in options.items() if value}


def written_as_of(lookup):
    terms = {"at": lookup.at, "from": lookup.start, "until": lookup.until, "through": lookup.through}
    as_of = {key: term for key, term in (terms | {"max_age_days": lookup.max_age_days}).items() if term is not None}
    return {"to": lookup.to, "by": {lookup.by: lookup.by}, "as_of": as_of, "required": lookup.required}
