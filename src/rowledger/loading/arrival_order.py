"""Where the last arrival wins: whether a replacement keeps the place of its original among the other batches."""

from collections.abc import Mapping
from datetime import datetime

from rowledger.decisions import standing
from rowledger.decisions.seed import Row
from rowledger.wording import listed


def lost_order(old: str, new: str, arrivals: Mapping[str, datetime], withdrawn: Mapping[str, Row]) -> str | None:
    """Say what has changed and how to undo it. Batches with one time of arrival stand in the order of their ids."""
    if old not in arrivals or new not in arrivals:
        return None
    replaced = {standing.successor(row): one for one, row in withdrawn.items() if one in arrivals}

    def first_place(batch_id: str) -> tuple[datetime, str]:
        chain = [batch_id]
        while (earlier := replaced.get(chain[-1])) and earlier not in chain:
            chain.append(earlier)
        return arrivals[chain[-1]], chain[-1]

    original = first_place(old)
    came_later = {one: first_place(one) > original for one in sorted(arrivals.keys() - {old, new, *withdrawn})}

    def swapped(arrived_at: datetime) -> list[str]:
        return [one for one, later in came_later.items() if ((arrivals[one], one) > (arrived_at, new)) != later]

    if not (others := swapped(arrivals[new])):
        return None
    effects = {
        "wins over the later batch {}, and undoes any corrections there": [one for one in others if came_later[one]],
        "loses to the earlier batch {}, so its own corrections are lost": [
            one for one in others if not came_later[one]
        ],
    }
    cure = (
        f"load the file of batch {listed(others)} again with --again --replaces and a time that restores the order"
        if swapped(original[0])
        else f"load it again with: --again --replaces {new} --arrived-at {original[0].isoformat()}"
    )
    said = "; it ".join(words.format(listed(batches)) for words, batches in effects.items() if batches)
    return f"{said}. To keep the old order, {cure}"
