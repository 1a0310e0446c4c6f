"""What `rowledger run` prints: a line for each file and each entity, and more only where something is wrong."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from rowledger import Json
from rowledger.alerting.render import alert_lines, alerts_as_json
from rowledger.findings import Finding, entry
from rowledger.output.wording import counted, cut, number
from rowledger.running.inbox import REFUSED, TOTALS
from rowledger.running.intake import Taken
from rowledger.running.run import Ran
from rowledger.status.answers import OUTCOMES
from rowledger.status.render import verdict_words

_MOST_LINES = 12


def run_as_json(ran: Ran) -> Json:
    status = ran.status or {}
    return {
        "verdict": ran.verdict,
        "exit_code": ran.exit_code,
        "files": list(map(asdict, ran.files)),
        "entities": status.get("entities", []),
        "matches": status.get("matches", []),
        "held_models": list(ran.built.held_models) if ran.built else [],
        "dashboard": ran.dashboard and str(ran.dashboard),
        "alerts": alerts_as_json(ran.alerted),
        "failures": list(map(asdict, ran.failures)),
    }


def run_lines(ran: Ran) -> Iterator[str]:
    yield from map(_of_a_file, ran.files)
    refused_now = sum(one.outcome == "refused" for one in ran.files)
    if (earlier := sum(file.kind == "refused" for file in ran.left.values()) - refused_now) > 0:
        yield f"{counted(earlier, 'file of an earlier run is', 'files of earlier runs are')} still in {REFUSED}/."
    yield from ran.notes
    if ran.status:
        if not ran.status["entities"]:
            yield "This project has no contract yet. Draft one: rowledger new ENTITY FILE"
        for entity in ran.status["entities"]:
            yield from _of_an_entity(entity)
        held = {one["entity"] for one in ran.status["entities"] if one["verdict"] == "HOLD"}
        for match in ran.status["matches"]:
            yield from _of_a_match(match, is_held=not held.isdisjoint([match["own"], match["theirs"]]))
    for name, message in ran.built.held_models.items() if ran.built else ():
        yield from [f"{name}: HOLD", *_indented(message.partition("\n")[2])]
    if ran.dashboard:
        yield f"Wrote {ran.dashboard}. For more: rowledger status"
    yield from alert_lines(ran.alerted)
    for failure in ran.failures:
        yield from [f"The run failed. {failure.summary}", *_indented(failure.cause)]


def _indented(text: str) -> list[str]:
    return [f"  {line}" for line in cut(text.splitlines(), _MOST_LINES)]


def _sum(counts: Json, whole: int) -> str:
    parts = [counts.get(outcome, 0) for outcome in OUTCOMES]
    sign = "=" if whole == sum(parts) else "<>"
    return f"{whole} {sign} " + " + ".join(f"{count} {outcome}" for count, outcome in zip(parts, OUTCOMES, strict=True))


def _of_a_file(file: Taken) -> str:
    if file.outcome == "loaded":
        words = f"{file.file}: loaded as {'control totals, ' * (f'{TOTALS}/' in file.file)}batch {file.batch_id}"
        if file.lines:
            words += f", {_sum(file.lines, sum(file.lines.values()))}"
        # A list that comes again with one bad line has no new record either, and that is no alarm.
        is_lost = "accepted" not in file.lines and file.lines.get("quarantined", 0) > file.lines.get("excluded", 0)
        return f"{words}. NO LINE WAS ACCEPTED" if is_lost else words
    if file.outcome == "refused":
        return f"{file.file}: REFUSED, and moved to {file.moved_to}. {file.cause}"
    if file.outcome == "failed":
        return f"{file.file}: FAILED, and left for the next run."
    words = {"skipped": "skipped", "waiting": "left for the next run", "stray": "NOT LOADED"}[file.outcome]
    return f"{file.file}: {words}. {file.cause}"


def _of_an_entity(entity: Json) -> Iterator[str]:
    if not entity["verdict"]:
        yield f"{entity['entity']}: not built"
        return
    counts = _sum(entity["balance"], entity["balance"]["deliveries"])
    if "<>" in counts and not any(entry(one["name"]).answers == "balance" for one in entity["findings"]):
        counts = f"{entity['balance']['deliveries']} arrived, and the build stopped before it had placed them all"
    line = f"{entity['entity']}: {counts}  {verdict_words(entity)}"
    yield f"{line}  ({held})" if (held := _held_back(entity)) else line
    yield from _findings([one for one in entity["findings"] if one["about"] != "match"])


def _held_back(entity: Json) -> str | None:
    held, overdue = entity["held_back"], sum(row["deliveries"] for row in entity["open_quarantine"] if row["overdue"])
    if not held["open"]:
        return None
    words = f"{held['open']:,} open" + f", {overdue:,} overdue" * bool(overdue)
    sums = [one for one in held["measures"] if one["adds_up"] and not one["counts_rows"] and one["held"] is not None]
    if measure := next(iter(sums), None):
        words += f"; {number(measure['held'])} {measure['measure']} held back"
        words += f", and {counted(blanks, 'line')} with no amount" if (blanks := measure["rows_without_amount"]) else ""
    return words


def _of_a_match(match: Json, *, is_held: bool) -> Iterator[str]:
    if is_held or match["failed_checks"] or not match.get("published"):
        yield f"{match['name']}: not published, and readers keep the last figures that passed  HOLD"
    else:
        counts = {row["status"]: row["own_records"] + row["their_records"] for row in match["statuses"]}
        parts = " + ".join(f"{count} {status}" for status, count in counts.items())
        records = f"{sum(counts.values())} records{f' = {parts}' * bool(parts)}"
        yield f"{match['name']}: {records}, gap {match['gap']}  {verdict_words(match | {'verdict': 'PASS'})}"
    yield from _findings(match["findings"])


def _findings(findings: list[Json]) -> Iterator[str]:
    """A hold with its whole cure. Of a review, and of a note that a build puts beside its verdict, the first line."""
    for one in map(Finding.of, findings):
        if one.level == "hold":
            message = "\n".join(cut(one.message.splitlines(), _MOST_LINES))
            yield from f"  hold: {replace(one, message=message).text}".splitlines()
        elif one.level == "review" or one.entry.beside:
            yield f"  {one.level}: {one.name}: {one.headline}"
