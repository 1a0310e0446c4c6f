"""The totals of a match as it was last built, and the age of its open items."""

from dataclasses import dataclass, field

from rowledger import Json
from rowledger.decisions.standing import Key
from rowledger.findings import Finding
from rowledger.warehouse.contract import MatchTerms
from rowledger.warehouse.decisions import built_keys
from rowledger.warehouse.matches import ITEM, OPEN, SIGNED, STATUSES, MatchState

_AGES = {"up to 7 days": 7, "8 to 30 days": 30, "31 to 90 days": 90}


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
    younger = " ".join(f"when day >= date '{owner.today}' - {days} then '{label}'" for label, days in _AGES.items())
    ages = session.rows(f"""
        select
            case when waived then 'waived' when day is null then 'no day' {younger} else 'over 90 days' end as age,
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
    )
