"""`rowledger status` in the terminal."""

from rowledger import Json
from rowledger.output.screen import BAD, GOOD, MIND, QUIET, Screen, text
from rowledger.output.wording import counted, listed, local, number, percent
from rowledger.status import reconciliation
from rowledger.status.bridge import as_rows
from rowledger.status.held_back import amount
from rowledger.status.periods import span
from rowledger.status.render_balances import show_balance
from rowledger.status.signatures import as_acknowledged

QUESTIONS = {"balance": "Does it balance?", "complete": "Is it complete?", "held_back": "What is held back?"}
_STYLES = {"yes": GOOD, "nothing": GOOD, "no": BAD}
_LEVELS = {"hold": BAD, "review": MIND, "note": QUIET}
_MOST_ROWS = 20


def show_status(screen: Screen, status: Json, period: str | None = None) -> None:
    if not status["entities"]:
        screen.line("This project has no contract yet. Draft one: rowledger new ENTITY FILE")
    for position, entity in enumerate(status["entities"]):
        if position:
            screen.line()
        _verdict(screen, entity)
        if entity["verdict"]:
            for section in (_balance, _complete, _held_back):
                section(screen, entity)
            _agree(screen, entity, period)
            for balance in entity["balances"]:
                show_balance(screen, balance, period)
            for section in (_deadlines, _past_keeping, _periods):
                section(screen, entity)
            _bridges(screen, entity, period)
            _signatures(screen, entity)
            _adjustments(screen, entity)
            _findings(screen, entity, "review", "To review. A close needs each cured, or acknowledged by its name.")
            _findings(screen, entity, "note", "Notes")
    if len(status["entities"]) > 1:
        _overview(screen, status["entities"])


def verdict_words(entity: Json) -> str:
    """A PASS that is no longer current never stands alone."""
    if not entity["verdict"]:
        return "not built"
    return "PASS, but out of date" if entity["verdict"] == "PASS" and not entity["current"] else str(entity["verdict"])


def show_stale(screen: Screen, stale: list[Json]) -> None:
    for cause in stale:
        screen.line(text(cause["message"], "yellow"), indent=2)
    if stale:
        screen.line("Run: ", text(stale[0]["cure"], "bold"), indent=2)


def _style(entity: Json) -> str:
    return BAD if entity["verdict"] == "HOLD" else GOOD if entity["verdict"] and entity["current"] else MIND


def _verdict(screen: Screen, entity: Json) -> None:
    built = f"  built {local(entity['built_at'], entity['time_zone'])}" if entity["verdict"] else ""
    if entity.get("cutoff"):
        built += f", with the cutoff {entity['cutoff']}"
    screen.line(text(entity["entity"], "bold"), ": ", text(verdict_words(entity), _style(entity)), text(built, QUIET))
    if entity["verdict"] == "HOLD":
        screen.line("Nothing new is published. Readers keep the last figures that passed.", indent=2)
    show_stale(screen, entity["stale"])


def _answer(screen: Screen, entity: Json, question: str) -> None:
    answer = entity[question]
    screen.line()
    headline = text(answer["headline"], _STYLES.get(answer["answer"], MIND))
    screen.line(text((QUESTIONS | {"agree": "Do the sources agree?"})[question], "bold"), " ", headline, indent=2)
    screen.line(answer["summary"], indent=4)


def _findings(screen: Screen, entity: Json, level: str, heading: str) -> None:
    """Leave out the findings that say why it is out of date, which `_verdict` has printed."""
    stale = [cause["kind"] for cause in entity["stale"]]
    findings = [one for one in entity["findings"] if one["level"] == level and one["name"] not in stale]
    if findings:
        screen.heading(heading)
    for finding in findings:
        first, *others = finding["message"].splitlines()
        screen.line(text(finding["name"], _LEVELS[level]), ": ", first, indent=4)
        for line in [*others, *finding["cure"].splitlines()]:
            screen.line(line, indent=6)


def _and_more(screen: Screen, count: int) -> None:
    if count > 0:
        screen.line(text(f"and {count:,} more", QUIET), indent=4)


def _balance(screen: Screen, entity: Json) -> None:
    _answer(screen, entity, "balance")
    _findings(screen, entity, "hold", "Held by")


def _complete(screen: Screen, entity: Json) -> None:
    _answer(screen, entity, "complete")
    if entity["complete"]["answer"] == "unknown" and not entity["complete"]["checked_by"]:
        # Gaps are looked for among business days, and show only a period that is missing whole.
        gaps = " close.expect_every would show a period with no line at all." * bool(entity["periods"])
        screen.line(text(f"To know, add control_totals or a stated balance to the contract.{gaps}", QUIET), indent=4)


def _held_back(screen: Screen, entity: Json) -> None:
    _answer(screen, entity, "held_back")
    if entity["held_back"]["open"] and (measures := entity["held_back"]["measures"]):
        numbers = ["held back", "of a total", "share", "rows with no amount"]
        rows = (
            [
                measure["report"],
                measure["measure"],
                amount(measure),
                number(measure["total"]) if measure["adds_up"] else text("not a sum", QUIET),
                "" if measure["share"] is None else percent(measure["share"]),
                number(measure["rows_without_amount"]),
            ]
            for measure in measures
        )
        screen.table(["report", "measure", *numbers], rows, right=numbers)


def _agree(screen: Screen, entity: Json, period: str | None) -> None:
    if not entity["agree"]:
        return
    _answer(screen, entity, "agree")
    for match in (match for match in entity["agree"]["matches"] if "statuses" in match):
        numbers = [f"records of {match['own']}", f"records of {match['theirs']}", "adds to the gap"]
        rows = (
            [row["status"], *(number(row[name]) for name in ("own_records", "their_records", "difference"))]
            for row in match["statuses"]
        )
        screen.table([match["name"], *numbers], rows, right=numbers)
        if ages := match["open"]["ages"]:
            numbers = ["open items", "of those carried forward", "add to the gap"]
            rows = ([row["age"], *(number(row[name]) for name in ("items", "carried", "difference"))] for row in ages)
            screen.line()
            screen.table(["age", *numbers], rows, right=numbers)
            screen.line(text(f"To list them: rowledger match {match['name']}", QUIET), indent=4)
        statements = match["reconciliations"]
        for one in [one for one in statements if one["period"] == period] if period else statements[-2:]:
            headers = [f"{match['name']} at the end of {one['period']}, as known now", "records", "amount"]
            screen.line()
            screen.table(headers, reconciliation.as_rows(one, match), right=headers[1:])


def _deadlines(screen: Screen, entity: Json) -> None:
    if lines := entity["open_quarantine"]:
        screen.heading("Open quarantine")
        rows = (
            [
                line["owner"],
                line["reason"],
                number(line["deliveries"]),
                local(line["due_at"], entity["time_zone"]),
                text("overdue" if line["overdue"] else "", BAD),
            ]
            for line in lines
        )
        screen.table(["owner", "reason", "deliveries", "first due", ""], rows, right=["deliveries"])
        screen.line(text(f"To list them: rowledger quarantine {entity['entity']}", QUIET), indent=4)


def _past_keeping(screen: Screen, entity: Json) -> None:
    past = entity["past_keep_until"]
    if past["deliveries"]:
        screen.heading(f"Past keep-until: {counted(past['deliveries'], 'delivery')}. Nothing is deleted.")
        batches = past["batches"][:_MOST_ROWS]
        rows = ([row["batch_id"], row["source_file"], number(row["deliveries"]), row["keep_until"]] for row in batches)
        screen.table(["batch", "file", "deliveries", "keep until"], rows, right=["deliveries"])
        _and_more(screen, past["batch_count"] - len(batches))


def _periods(screen: Screen, entity: Json) -> None:
    periods = entity["periods"]
    if not periods or not (periods["open"] or periods["closed"]):
        return
    screen.heading("Open periods" if periods["open"] else "Open periods: none")
    if periods["open"]:
        numbers = ["days with deliveries", "accepted", "open quarantine"]
        rows = (
            [span(period), *(number(period[count]) for count in ("days", "accepted", "open_quarantine"))]
            for period in periods["open"][-_MOST_ROWS:]
        )
        screen.table(["business days", *numbers], rows, right=numbers)
        _and_more(screen, len(periods["open"]) - _MOST_ROWS)
    if undated := periods["undated_open_quarantine"]:
        deliveries = counted(undated, "open delivery has", "open deliveries have")
        screen.line(f"{deliveries} no business day, which blocks every close.", indent=4)
    if periods["closed"]:
        screen.line(text(f"Closed: {listed([span(period) for period in periods['closed']])}.", QUIET), indent=4)


def _bridges(screen: Screen, entity: Json, period: str | None) -> None:
    bridges = [one for one in entity["bridges"] if one["period"] == period] if period else entity["bridges"][-2:]
    for bridge in bridges:
        screen.heading(f"Bridge of {bridge['period']}")
        screen.table(["", *bridge["measures"]], as_rows(bridge), right=bridge["measures"])
        for note in bridge["notes"]:
            screen.line(text(note, QUIET), indent=4)
    if others := [one["period"] for one in reversed(entity["bridges"]) if one not in bridges]:
        screen.line(text(f"For the bridge of {listed(others, 3)}, add --period NAME.", QUIET), indent=4)


def _adjustments(screen: Screen, entity: Json) -> None:
    if adjustments := entity["adjustments"]:
        screen.heading("Adjustments")
        rows = [[one[key] for key in ("days", "booked_on", "decided_by", "note")] for one in adjustments[-_MOST_ROWS:]]
        screen.table(["of", "booked on", "by", "why"], rows)
        _and_more(screen, len(adjustments) - _MOST_ROWS)


def _signatures(screen: Screen, entity: Json) -> None:
    if signatures := entity["signatures"]:
        screen.heading("Signed")
        rows = (
            [
                *(one[key] for key in ("days", "kind", "decided_by")),
                one["approved_by"] or "",
                local(one["decided_at"], entity["time_zone"]),
                one["note"],
            ]
            for one in signatures[-_MOST_ROWS:]
        )
        screen.table(["business days", "were", "by", "approved by", "when", "why"], rows)
        _and_more(screen, len(signatures) - _MOST_ROWS)
        for one in signatures[-_MOST_ROWS:]:
            for finding in one.get("acknowledged", []):
                screen.line(f"{one['days']}: {as_acknowledged(finding)}", indent=4)


def _overview(screen: Screen, entities: list[Json]) -> None:
    screen.line()
    screen.line(text("All entities", "bold"))
    rows = (
        [
            entity["entity"],
            text(verdict_words(entity), _style(entity)),
            *(entity[question]["headline"] if entity["verdict"] else "" for question in QUESTIONS),
        ]
        for entity in entities
    )
    screen.table(["entity", "verdict", "balances", "complete", "held back"], rows)
