"""The top of the page: what needs someone today. Each figure in it is of the one entity or match beside it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rowledger import Json
from rowledger.alerting.message import OF_FILES
from rowledger.alerting.situation import LeftFile
from rowledger.dashboard import lists
from rowledger.dashboard.names import meaning
from rowledger.output.wording import counted, listed, local, number, percent
from rowledger.status.answers import OUTCOMES
from rowledger.status.held_back import leading_measure

_TONES = {
    "hold": "bad",
    "not loaded": "bad",
    "build": "mind",
    "approve": "mind",
    "overdue": "bad",
    "review": "mind",
    "reconcile": "mind",
    "open": "unknown",
}
"""The kinds of task, the most urgent first."""
_TOLD_OTHERWISE = ("awaiting_approval",)


@dataclass(frozen=True)
class Task:
    kind: str
    about: str
    what: str
    more: str = ""
    cure: str = ""
    who: str = ""
    place: str = ""
    """The id of the section that has the rest."""

    @property
    def tone(self) -> str:
        return _TONES[self.kind]


def verdict(status: Json) -> Json:
    entities = status["entities"]
    if status["verdict"] == "HOLD":
        held = [one["entity"] for one in entities if one["verdict"] == "HOLD"]
        held += [one["name"] for one in status["matches"] if one["failed_checks"]]
        words = f"Nothing new is published for {listed(held, 3)}. Readers keep the last figures that passed."
        return {"word": "HOLD", "tone": "bad", "words": words}
    if not status["verdict"]:
        unbuilt = listed([one["entity"] for one in entities if not one["verdict"]], 3)
        words = f"There is no verdict yet for {unbuilt}." if entities else "Draft one: rowledger new ENTITY FILE"
        return {"word": "Not built", "tone": "unknown", "words": words}
    if not status["current"]:
        words = "The last build was a PASS, and the figures here are that build's."
        return {"word": "Out of date", "tone": "mind", "words": words}
    words = "Every line that arrived is accounted for."
    if incomplete := [one["entity"] for one in entities if one["complete"]["answer"] == "no"]:
        words += f" But {listed(incomplete, 3)} {'are' if incomplete[1:] else 'is'} not complete."
    if unknown := [one["entity"] for one in entities if one["complete"]["answer"] in ("unknown", "no_gaps")]:
        words += f" Whether all lines arrived is not known for {listed(unknown, 3)}."
    return {"word": "PASS", "tone": "good", "words": words}


def by_urgency(entities: list[Json]) -> list[Json]:
    """Held entities first, then those out of date, those incomplete, and those with the most held back."""

    def urgency(entity: Json) -> tuple[bool, bool, bool, float, int]:
        incomplete, leading = entity.get("complete", {}).get("answer") == "no", _leading(entity)
        share, lines = leading["share"] if leading else 0, entity.get("held_back", {"open": 0})["open"]
        return entity["verdict"] == "HOLD", not entity["current"], incomplete, share, lines

    return sorted(entities, key=urgency, reverse=True)


def tasks(entities: Sequence[Json], matches: Sequence[Json], left: Iterable[LeftFile]) -> list[Task]:
    found = [task for entity in entities for task in (*_of_findings(entity), *_of_quarantine(entity))]
    for file in left:
        what, cure = OF_FILES[file.kind]
        found.append(Task("not loaded", file.entity or "inbox", f"{what} {file.path}", f"Next: {cure}"))
    found += [*_of_builds(entities, matches), *_of_matches(matches)]
    for one in lists.requests(entities):
        what = f"{one['decided_by']} asks to {listed(one['kinds'])}: {one['note']}"
        since = f"It has had no effect since {local(one['at'], one['of']['time_zone'])}."
        found.append(
            Task("approve", one["of"]["entity"], what, since, who=" or ".join(one["approvers"]), place="requests")
        )
    return sorted(found, key=lambda task: list(_TONES).index(task.kind))


def accounted(balance: Json) -> str:
    adds_up = balance["deliveries"] == sum(balance[outcome] for outcome in OUTCOMES)
    parts = " + ".join(f"{balance[outcome]:,} {outcome}" for outcome in OUTCOMES)
    return f"{counted(balance['deliveries'], 'line')} {'=' if adds_up else '≠'} {parts}."


def held_amount(entity: Json) -> str:
    """Words on what its open quarantine holds back of one amount. A share leaves out the lines that have none."""
    if not (measure := _leading(entity)):
        return ""
    names, key = entity["names"], f"{measure['report']}.{measure['measure']}"
    held, total = (names.amount(measure[part], key) for part in ("held", "total"))
    blanks = measure["rows_without_amount"]
    besides = f", and {counted(blanks, 'line')} with no amount" * bool(blanks)
    return f"{percent(measure['share'])} of {names.measure(key)} ({held} of {total}){besides}"


def _leading(entity: Json) -> Json | None:
    measures = entity.get("held_back", {}).get("measures", [])
    return leading_measure([one for one in measures if not one["counts_rows"]])


def _of_findings(entity: Json) -> Iterator[Task]:
    elsewhere = [*_TOLD_OTHERWISE, *(one["kind"] for one in entity["stale"])]
    own = [one for one in entity["findings"] if one["name"] not in elsewhere and one["about"] != "match"]
    holds = [one for one in own if one["level"] == "hold"]
    if entity["verdict"] == "HOLD" and not holds:
        yield Task("hold", entity["entity"], "The last build ended in a HOLD.", place="runs")
    for one in (one for one in own if one["level"] != "note"):
        yield _of_finding(entity["entity"], one)


def _of_finding(about: str, finding: Json) -> Task:
    means, first = meaning(finding["name"]), finding["message"].partition("\n")[0]
    count = f" ({finding['failing_rows']:,} in all)" * (finding["failing_rows"] > 1)
    cure = finding["cure"].partition("\n")[0] if finding["level"] == "hold" else ""
    return Task(finding["level"], about, (first or means) + count, cure=cure, place="checks")


def _of_quarantine(entity: Json) -> Iterator[Task]:
    if owners := lists.owners([entity]):
        lines, overdue = (sum(one[count] for one in owners) for count in ("open", "overdue"))
        first = local(min(one["due_at"] for one in owners), entity["time_zone"])
        what = f"{counted(lines, 'line waits', 'lines wait')} in quarantine"
        what += f", {overdue:,} overdue." if overdue else f", due from {first}."
        more = f"That holds back {amount}." if (amount := held_amount(entity)) else ""
        who = listed([one["owner"] for one in owners], 3)
        yield Task("overdue" if overdue else "open", entity["entity"], what, more, who=who, place="queue")


def _of_builds(entities: Sequence[Json], matches: Sequence[Json]) -> Iterator[Task]:
    """One build does for all that have the same cause."""
    alike: dict[tuple[str, str], list[str]] = {}
    for entity in (one for one in entities if one["stale"]):
        causes = " ".join(one["message"] for one in entity["stale"])
        alike.setdefault((causes, entity["stale"][0]["cure"]), []).append(entity["entity"])
    if not alike and (behind := [one["name"] for one in matches if not one["current"]]):
        alike["The match is out of date.", "dbt build"] = behind
    return (Task("build", listed(names, 3), causes, cure=f"Run: {cure}") for (causes, cure), names in alike.items())


def _of_matches(matches: Sequence[Json]) -> Iterator[Task]:
    for match in matches:
        yield from (_of_finding(match["name"], one) for one in match["findings"] if one["level"] != "note")
        if (found := match.get("open")) and found["items"]:
            what = (
                f"{counted(found['items'], 'item is', 'items are')} open between {match['own']} and {match['theirs']}."
            )
            more = f"Open: {number(found['difference'])}. The whole gap: {number(match['gap'])}."
            more += f" The oldest is from {found['oldest']}." * bool(found["oldest"])
            yield Task("reconcile", match["name"], what, more, place="matches")
