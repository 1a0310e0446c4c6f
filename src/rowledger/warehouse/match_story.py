"""What became of one record in a match, and how near the other side's records came to it."""

from dataclasses import dataclass

from rowledger import Json
from rowledger.warehouse.contract import Pass
from rowledger.warehouse.entity import EntityState
from rowledger.warehouse.matches import MatchState, matches_of

_MOST = 20


@dataclass(frozen=True)
class MatchPlace:
    match: str
    entities: dict[str, str]
    is_current: bool
    record: Json
    """Its row of match_<name>."""
    counterparts: list[Json]
    """The other records of its pair, those of the other side first."""
    compared: list[tuple[Pass, Json]]
    """If it has no pair: the other side's nearest records in each pass, with whether each `meets_` each term."""


def read_places(entity: EntityState, ids: str) -> list[MatchPlace]:
    """In each match that is built by the present contracts."""
    found = []
    for match in (match for match in matches_of(entity) if all(match.terms.types.values()) and match.is_built):
        table, side = match.session.table(f"match_{match.name}"), match.side_of(entity.name)
        for row in match.session.rows(f"select * from {table} where _side = '{side}' and raw_row_id in ({ids})"):
            passes = [] if row["_match_id"] else match.terms.passes
            compared = [(one, other) for one in passes for other in _compared(match, one, row)]
            others = _counterparts(match, row) if row["_match_id"] else []
            found.append(MatchPlace(match.name, match.terms.entity, match.is_current, row, others, compared))
    return found


def _counterparts(match: MatchState, record: Json) -> list[Json]:
    session = match.session
    return session.rows(f"""
        select _side, raw_row_id, _amount, count(*) over () as _all from {session.table(f"match_{match.name}")}
        where _match_id = {session.literal(record["_match_id"])}
            and not (_side = '{record["_side"]}' and raw_row_id = {session.literal(record["raw_row_id"])})
        order by _side = '{record["_side"]}', raw_row_id limit {_MOST}
    """)


def _compared(match: MatchState, one: Pass, record: Json) -> list[Json]:
    """One record against every record of the other side, term by term."""
    session = match.session
    own, theirs = ("mine", "its") if record["_side"] == "own" else ("its", "mine")
    earlier = session.literals(["", *(before.name for before in match.terms.passes[: one.number - 1])])
    grouped = session.literals(["own", "theirs"] if one.group == "both" else [one.group or ""])
    terms = {f"meets{key}": f"mine.{key} = its.{key}" for key in one.by_names} | {"meets_open": "its.is_open"}
    shown_too = [f"mine.{key} as my{key}, its.{key} as its{key}" for key in one.by_names]
    apart = "0"
    if one.window:
        apart = f"({theirs}.{one.moment} - {own}.{one.moment})"
        terms["meets_window"] = f"{apart} between -{one.before} and {one.after}"
        shown_too.append(f"greatest(-{one.before} - {apart}, {apart} - {one.after}) as outside")
    within = session.sql("_within", match.terms.tolerance, "mine.total", "its.total")
    if one.must_agree:
        terms["meets_amount"] = f"its._held or {within}" if one.group else within
    met = {name: f"coalesce({sql}, false)" for name, sql in terms.items()}
    # A record that shares neither a value nor the amount is no near miss, however few the terms are.
    shares = " or ".join([*(met[f"meets{key}"] for key in one.by_names), f"coalesce({within}, false)"])
    missed = " + ".join([*(f"cast(not {sql} as int)" for sql in met.values()), f"100 * cast(not ({shares}) as int)"])
    return session.rows(f"""
        with {session.sql("_records_step", match.terms)}
        standing as (
            select
                records.*, coalesce('the pass ' || nullif(_pass, 'manual'), 'a decision') as taken_by,
                _decision is null and coalesce(_pass, '?') not in ({earlier}) as is_open
            from records left join {session.table(f"match_{match.name}")} as matched
                on records._side = matched._side and records.raw_row_id = matched.raw_row_id
        ),
        summed as (
            select
                *,
                case
                    when _side in ({grouped})
                        then sum(_amount) over (partition by _side, _held, is_open, {", ".join(one.by_names)})
                    else _amount
                end as total
            from standing
        )
        select
            its.raw_row_id, its._held as held, its._amount as amount, its.taken_by, {missed} as missed,
            {", ".join([*(f"{sql} as {name}" for name, sql in met.items()), *shown_too])}
        from summed as mine inner join summed as its on mine._side <> its._side
        where mine._side = '{record["_side"]}' and mine.raw_row_id = {session.literal(record["raw_row_id"])}
        order by missed, held, abs(mine._amount - its._amount) nulls last, abs({apart}), its.raw_row_id
        limit {_MOST}
    """)
