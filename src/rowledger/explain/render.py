"""`rowledger explain` in the terminal."""

import shlex

from rowledger import Json
from rowledger.explain.matches import show_matched
from rowledger.output.screen import BAD, GOOD, MIND, QUIET, Cell, Screen, text
from rowledger.output.wording import listed, local, number, pairs, place, shown
from rowledger.status.render import show_stale
from rowledger.status.render_balances import remark

_STYLES = {"accepted": GOOD, "quarantined": MIND, "excluded": "bold"}
_RELATIONS = {"exact_replay": "It repeats", "key_conflict": "It conflicts with", "superseded": "It yields to"}


def show_story(screen: Screen, story: Json) -> None:
    if story["stale"]:
        screen.line(text("This is as of the last build, which is out of date.", MIND))
        show_stale(screen, story["stale"])
        screen.line()
    if story["matches"] > 1:
        cut = f" Here are {len(story['deliveries'])}; give more columns to narrow them down."
        screen.line(
            f"{story['matches']:,} deliveries match.", cut if story["matches"] > len(story["deliveries"]) else ""
        )
        screen.line()
    for delivery in story["deliveries"]:
        for section in (
            _summary,
            _values,
            _attempts,
            _decisions,
            _related,
            _parents,
            _lookups,
            _feeds,
            _balances,
            _adjustments,
            show_matched,
        ):
            section(screen, story, delivery)
        screen.line()
    if story["malformed_lines"]:
        lead = "Malformed lines also mention it:" if story["matches"] else "No delivery has those values, but"
        screen.line(text(lead + ("" if story["matches"] else " malformed lines mention them:"), MIND))
        _malformed(screen, story["malformed_lines"])


def _outcome(row: Json) -> Cell:
    return text(row["outcome"] + (f" as {row['reason']}" if row["reason"] else ""), _STYLES.get(row["outcome"], BAD))


def _summary(screen: Screen, story: Json, delivery: Json) -> None:
    zone, held = story["time_zone"], delivery["quarantine"]
    screen.line(text(f"{story['entity']} {delivery['raw_row_id']}", "bold"), ": ", _outcome(delivery))
    facts = [
        ("file", place(delivery)),
        ("batch", f"{delivery['batch_id']}, arrived {local(delivery['arrived_at'], zone)}"),
        ("failed rules", ", ".join(delivery["failed_rules"])),
        ("what is wrong", delivery["what_is_wrong"]),
        ("warnings", ", ".join(delivery["warnings"])),
        ("its text", delivery["raw_text"]),
    ]
    if extract := delivery["removed_by"]:
        came = f"batch {extract['batch_id']}, arrived {local(extract['arrived_at'], zone)}"
        facts.append(("removed by", f"{extract['source_file']} ({came}), which lacks it"))
    if held:
        due = f", due {local(held['due_at'], zone)}" if held["status"] == "open" else ""
        facts.append(("quarantine", f"{held['status']}, owner {held['owner']}{due}, keep until {held['keep_until']}"))
    if followers := [f"{other['raw_row_id']} ({other['reason']})" for other in delivery["followers"]]:
        rest = delivery["follower_count"] - len(followers)
        facts.append(("others point to it", ", ".join(followers) + (f" and {rest:,} more" if rest else "")))
    screen.facts((label, value) for label, value in facts if value)


def _came(value: str | None) -> Cell:
    return text("empty", QUIET) if not value else f'"{value}"' if value != value.strip() else value


def _typed(value: object) -> Cell:
    return text(shown(value), QUIET if value is None else "")


def _values(screen: Screen, story: Json, delivery: Json) -> None:
    came, typed = delivery["as_it_came"], delivery["typed"]
    if delivery["raw_text"] is not None and all(value is None for value in typed.values()):
        return
    screen.heading("Values")
    rows = [[name, _came(value), _typed(typed.get(name))] for name, value in came.items()]
    rows += [[name, text("worked out", QUIET), _typed(value)] for name, value in typed.items() if name not in came]
    rows += [[name, _came(value), text("not in the contract", QUIET)] for name, value in delivery["unlisted"].items()]
    screen.table(["column", "as it came", "typed"], rows)


def _attempts(screen: Screen, story: Json, delivery: Json) -> None:
    screen.heading("Attempts")
    zone = story["time_zone"]
    rows = (
        [
            str(attempt["attempt"]),
            _outcome(attempt),
            local(attempt["recorded_at"], zone),
            f"{attempt['decision']} by {attempt['decided_by']}, {local(attempt['decided_at'], zone)}: {attempt['note']}"
            if attempt["decision"]
            else text("none", QUIET),
        ]
        for attempt in delivery["attempts"]
    )
    screen.table(["attempt", "outcome", "recorded", "decision"], rows)


def _decisions(screen: Screen, story: Json, delivery: Json) -> None:
    if delivery["decisions"]:
        screen.heading("Decisions")
        rows = (
            [
                f"{row['decision']}{' its batch' if row['whole_batch'] else ''} {pairs(row['values'] or {})}".strip(),
                shown(row["decided_by"]),
                local(row["decided_at"], story["time_zone"]) if row["decided_at"] else "",
                shown(row["note"]),
            ]
            for row in delivery["decisions"]
        )
        screen.table(["decision", "who", "when", "why"], rows)


def _related(screen: Screen, story: Json, delivery: Json) -> None:
    if not (other := delivery["related"]):
        return
    relation = _RELATIONS.get(delivery["reason"], "It would replace")
    screen.heading(f"{relation} {other['raw_row_id']} ({place(other)}), which is {other['outcome']}")

    def value(row: Json, name: str) -> Cell:
        return _came(row["as_it_came"][name]) if row["typed"].get(name) is None else shown(row["typed"][name])

    def mark(name: str) -> Cell:
        ignored = name in other["ignored_for_replay"]
        return text("differs, ignored" if ignored else "differs", MIND) if name in other["differs"] else ""

    rows = ([name, value(delivery, name), value(other, name), mark(name)] for name in delivery["as_it_came"])
    screen.table(["column", delivery["raw_row_id"], other["raw_row_id"], ""], rows)
    screen.line(f"They differ in {listed(other['differs'], 20)}." if other["differs"] else "Nothing differs.", indent=4)


def _parents(screen: Screen, story: Json, delivery: Json) -> None:
    for parent in delivery["unknown_parents"]:
        screen.heading(f"Why {parent['parent']} {parent['parent_column']}={shown(parent['value'])} is out")
        screen.line(parent["summary"], indent=4)
        _malformed(screen, parent["malformed_lines"])
        if leads := parent["deliveries"] or parent["malformed_lines"]:
            command = shlex.join(["rowledger", "explain", parent["parent"], leads[0]["raw_row_id"]])
            screen.line(text(f"Next: {command}", QUIET), indent=4)


def _lookups(screen: Screen, story: Json, delivery: Json) -> None:
    for lookup in delivery["lookups"]:
        screen.heading(f"What {lookup['lookup']} found in {lookup['parent']} as of {shown(lookup['at'])}")
        if took := lookup["took"]:
            screen.line(f"{took['raw_row_id']} ({place(took)}): {pairs(took['values'])}", indent=4)
        else:
            screen.line(f"{lookup['in_force']:,} rows are in force." if lookup["in_force"] else "Nothing.", indent=4)


def _malformed(screen: Screen, lines: list[Json]) -> None:
    for line in lines:
        screen.line(text(f"{line['raw_row_id']} ({place(line)}): ", QUIET), line["raw_text"], indent=4)


def _feeds(screen: Screen, story: Json, delivery: Json) -> None:
    if delivery["outcome"] != "accepted":
        screen.heading("It feeds no line of Gold.")
    for line in delivery["feeds"]:
        status = f"published, {line['period_status']}" if line["published"] else "not published"
        if line["is_current"] and line["published"] != line["measures"]:
            status = (
                f"with its adjustments, readers see {pairs(line['published']) if line['published'] else 'no such line'}"
            )
        elif line["published"] and line["published"] != line["measures"]:
            status = f"not published; readers still see {pairs(line['published'])}"
        screen.heading(f"It feeds gold_{line['report']} ({status})")
        row = [*map(shown, line["grain"].values()), *map(number, line["measures"].values())]
        screen.table([*line["grain"], *line["measures"]], [row], right=list(line["measures"]))


def _balances(screen: Screen, story: Json, delivery: Json) -> None:
    for one in delivery["balances"]:
        account = f"the balance {one['balance']} {pairs(one['account'])}".strip()
        verb = "changes" if delivery["outcome"] == "accepted" else "would change"
        screen.heading(f"It {verb} {account} by {number(one['change'])}" if one["change"] else f"It is of {account}")
        if line := one["line"]:
            screen.table(
                list(line), [[line["business_period"], *map(number, list(line.values())[1:])]], right=list(line)[1:]
            )
        for found in one["breaks"]:
            screen.line(text("Break: ", MIND), found["message"], indent=4)
            if found["settled"]:
                screen.line(f"It is {remark(found)}", indent=6)


def _adjustments(screen: Screen, story: Json, delivery: Json) -> None:
    for one in delivery["adjustments"]:
        screen.heading(
            f"Its record was {one['change']} after {one['adjusts']} was closed. That is booked on {one['booked_on']}"
        )
        screen.line(f"{one['decided_by']}: {one['note']}", indent=4)
        screen.table(
            ["column", "before", "after"], ([name, *map(_typed, both.values())] for name, both in one["values"].items())
        )
