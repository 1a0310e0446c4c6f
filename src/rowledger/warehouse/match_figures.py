"""The totals of a match as it was last built, and the age of its open items."""

from dataclasses import dataclass, field

from rowledger import Json
from rowledger.decisions.standing import Key
from rowledger.findings import Finding
from rowledger.warehouse.contract import MatchTerms
from rowledger.warehouse.decisions import built_keys
from rowledger.warehouse.matches import ITEM, OPEN, SIGNED, STATUSES, MatchState
from rowledger.warehouse.reconciliation import Reconciliation, age_sql


@dataclass(frozen=True)
class MatchFacts:
    name: str
    terms: MatchTerms
    is_built: bool = False
    is_current: bool = False
    is_published: bool = False
    decisions: list[Key] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    statuses: list[Json] = field(default_factory=list)
    """The counts and amounts of each status that it has."""
    ages: list[Json] = field(default_factory=list)
    """The open items by `age`. The waived ones have the age `waived`."""
    waived_by: list[str] = field(default_factory=list)
    reconciliations: list[Json] = field(default_factory=list)


def read_match_facts(match: MatchState) -> MatchFacts:
    if not match.is_built:
        return MatchFacts(match.name, match.terms)
    session, owner, table = match.session, match.sides["own"], match.session.table(f"match_{match.name}")
    own, theirs = (f"case when _side = '{side}' then" for side in ("own", "theirs"))
    statuses = session.rows(f"""
        select
            _status as status, count({own} 1 end) as own_records, count({theirs} 1 end) as their_records,
            count(distinct _match_id) as pairs, count(*) - count(_amount) as records_without_amount,
            coalesce(sum({own} _amount end), 0) as own_amount, coalesce(sum({theirs} _amount end), 0) as their_amount,
            coalesce(sum({SIGNED}), 0) as difference
        from {table} where _status in ({session.literals(STATUSES)}) group by _status
    """)
    today, day = (session.sql("_dialect", "days_since_1970", one) for one in (f"date '{owner.today}'", "day"))
    ages = session.rows(f"""
        select
            case when waived then 'waived' else {age_sql(f"{today} - {day}")} end as age,
            count(*) as items, count(case when carried then 1 end) as carried,
            coalesce(sum(difference), 0) as difference, cast(min(day) as string) as oldest
        from (
            select
                min(business_day) as day, sum({SIGNED}) as difference,
                bool_and(coalesce(_settled = 'waived', false)) as waived, bool_and(_settled is not null) as carried
            from {table} where _status in ({session.literals(OPEN)}) group by {ITEM}
        ) as items
        group by 1 order by min(day) desc nulls last
    """)
    return MatchFacts(
        match.name,
        match.terms,
        is_built=True,
        is_current=match.is_current,
        is_published=owner.is_published(match.name),
        decisions=built_keys(session, match.terms.subject),
        findings=match.findings() if match.is_current else [],
        statuses=sorted(statuses, key=lambda row: STATUSES.index(row["status"])),
        ages=ages,
        waived_by=_waived_by(match) if any(row["age"] == "waived" for row in ages) and match.is_current else [],
        reconciliations=Reconciliation(match, table).statements(),
    )


def _waived_by(match: MatchState) -> list[str]:
    session = match.session
    steps = session.sql("_records_step", match.terms, held=False) + session.sql("_match_decision_steps", match.terms)
    sql = f"""
with
{steps.strip().removesuffix(",")}
select distinct decided_by
from excuses
inner join {session.table(f"match_{match.name}")} as matched
    on named_side = _side and excuses.raw_row_id = matched.raw_row_id
where decision = 'waive' and _turn = 1 and _settled = 'waived'
order by 1
    """
    return [row["decided_by"] for row in session.rows(session.sql("_as_subquery", sql, f"match_{match.name}_waived"))]
