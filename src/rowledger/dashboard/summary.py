"""The top of the page: one verdict and the answers for the whole project."""

from rowledger import Json
from rowledger.output.wording import counted, listed, number, percent
from rowledger.status.agreement import agreement
from rowledger.status.answers import OUTCOMES
from rowledger.status.held_back import amount, leading_measure


def by_urgency(entities: list[Json]) -> list[Json]:
    """Held entities first, then those out of date, those incomplete, and those with the most held back."""

    def urgency(entity: Json) -> tuple[bool, bool, bool, tuple[bool, float], int]:
        held = entity.get("held_back", {"open": 0})
        incomplete = entity.get("complete", {}).get("answer") == "no"
        return entity["verdict"] == "HOLD", not entity["current"], incomplete, _weight(entity), held["open"]

    return sorted(entities, key=urgency, reverse=True)


def summary(status: Json) -> Json:
    built = [entity for entity in status["entities"] if entity["verdict"]]
    answers = (
        {"balance": _balance(built), "complete": _complete(built), "held_back": _held_back(built)} if built else {}
    )
    if built and (agree := agreement(status["matches"])):
        tone = {"yes": "good", "no": "mind"}.get(agree["answer"], "unknown")
        answers["agree"] = _card(tone, agree["headline"], *(match["summary"] for match in agree["matches"][:3]))
    return {"cure": ""} | _verdict(status, answers) | {"answers": answers}


def _names(entities: list[Json]) -> str:
    return listed([entity["entity"] for entity in entities], 3)


def _answering(entities: list[Json], question: str, *answers: str) -> list[Json]:
    return [entity for entity in entities if entity[question]["answer"] in answers]


def _verdict(status: Json, answers: Json) -> Json:
    entities = status["entities"]
    if held := [entity for entity in entities if entity["verdict"] == "HOLD"]:
        title = f"Nothing new is published for {_names(held)}: a check failed."
        cures = [check["cure"].partition("\n")[0] for entity in held for check in entity["balance"]["failed_checks"]]
        words = "Readers keep the last figures that passed."
        return {"word": "HOLD", "tone": "bad", "title": title, "words": words, "cure": next(iter(cures), "")}
    if broken := [match for match in status["matches"] if match["failed_checks"]]:
        title, cure = f"The match {broken[0]['name']} does not balance.", broken[0]["failed_checks"][0]["cure"]
        return {"word": "HOLD", "tone": "bad", "title": title, "words": "", "cure": cure}
    if not status["verdict"]:
        unbuilt = [entity for entity in entities if not entity["verdict"]]
        title = f"There is no verdict yet for {_names(unbuilt)}." if entities else "This project has no contract yet."
        words = "" if entities else "Draft one: rowledger new ENTITY FILE"
        return {"word": "Not built", "tone": "unknown", "title": title, "words": words}
    if not status["current"]:
        title = "The last build was a PASS, but it is out of date."
        return {"word": "Out of date", "tone": "mind", "title": title, "words": "The figures here are that build's."}
    to_review = any(one["level"] == "review" for entity in entities for one in entity.get("warnings", []))
    buts = [
        *(["there are findings to review"] if to_review else []),
        *(["what arrived is not complete"] if answers["complete"]["tone"] == "bad" else []),
        *(["the figures leave out what is in quarantine"] if answers["held_back"]["tone"] == "mind" else []),
        *(["the sources do not agree"] if answers.get("agree", {}).get("tone") == "mind" else []),
    ]
    words = f"But {', and '.join(buts)}." if buts else ""
    return {"word": "PASS", "tone": "good", "title": "Every delivery that arrived is accounted for.", "words": words}


def _card(tone: str, headline: str, *lines: str, of: str = "") -> Json:
    return {"tone": tone, "headline": headline, "of": of, "lines": [line for line in lines if line]}


def _fails(entity: Json) -> str:
    return f"{entity['entity']} fails {listed([check['name'] for check in entity['balance']['failed_checks']], 3)}."


def _balance(entities: list[Json]) -> Json:
    for answer, tone, headline in (("no", "bad", "No"), ("unknown", "unknown", "Not known")):
        if found := _answering(entities, "balance", answer):
            return _card(tone, headline, *map(_fails, found[:2]), f"Also {_names(found[2:])}." if found[2:] else "")
    counts = {name: sum(entity["balance"][name] for entity in entities) for name in ("deliveries", *OUTCOMES)}
    parts = " + ".join(f"{counts[outcome]:,} {outcome}" for outcome in OUTCOMES)
    return _card("good", "Yes", f"{counted(counts['deliveries'], 'delivery')} = {parts}.")


def _complete(entities: list[Json]) -> Json:
    if found := _answering(entities, "complete", "no"):
        lines = [f"{entity['entity']}: {entity['complete']['summary']}" for entity in found[:2]]
        return _card("bad", "No", *lines, f"Also {_names(found[2:])}." if found[2:] else "")
    if len({entity["complete"]["summary"] for entity in entities}) == 1:
        complete = entities[0]["complete"]
        return _card("good" if complete["answer"] == "yes" else "unknown", complete["headline"], complete["summary"])
    matched, unknown = _answering(entities, "complete", "yes"), _answering(entities, "complete", "unknown", "no_gaps")
    explained = _answering(entities, "complete", "explained")
    known = "Explained" if explained else "Yes"
    return _card(
        "unknown" if unknown or explained else "good",
        known if not unknown else "Partly known" if matched or explained else "Not known",
        f"The source's control totals or stated balances match for {_names(matched)}." if matched else "",
        f"Each break is explained for {_names(explained)}." if explained else "",
        f"A record that never arrived would not show for {_names(unknown)}." if unknown else "",
    )


def _weight(entity: Json) -> tuple[bool, float]:
    leading = leading_measure(entity["held_back"]["measures"]) if entity["verdict"] else None
    return (not leading["counts_rows"], leading["share"]) if leading else (False, 0)


def _held_back(entities: list[Json]) -> Json:
    unknown = _answering(entities, "held_back", "unknown")
    not_known = f"Not known for {_names(unknown)}." if unknown else ""
    open_count = sum(entity["held_back"]["open"] for entity in entities)
    if not open_count:
        if unknown:
            return _card("unknown", "Not known", not_known)
        return _card("good", "Nothing", "No delivery is in open quarantine.")
    overdue = sum(line["deliveries"] for entity in entities for line in entity["open_quarantine"] if line["overdue"])
    queue = f"{counted(open_count, 'delivery is', 'deliveries are')} in open quarantine"
    queue += f", {overdue:,} overdue." if overdue else "."
    most = max(entities, key=_weight)
    if not (measure := leading_measure(most["held_back"]["measures"])):
        return _card("mind", number(open_count), queue, not_known, of="in quarantine")
    figures = f"{amount(measure)} of {number(measure['total'])}"
    if len(entities) > 1:
        figures += f" in {most['entity']}"
        figures += " (the greatest share)" if sum(_weight(entity)[1] > 0 for entity in entities) > 1 else ""
    if blanks := measure["rows_without_amount"]:
        figures += f", and {counted(blanks, 'row')} with no amount"
    return _card("mind", percent(measure["share"]), f"{figures}.", queue, not_known, of=f"of {measure['measure']}")
