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
    places = {one: first_place(one) for one in arrivals.keys() - {old, new, *withdrawn}}
    swapped = [
        one
        for one in sorted(places, key=places.__getitem__)
        if (places[one] > original) != ((arrivals[one], one) > (arrivals[new], new))
    ]
    if not swapped:
        return None
    later, earlier = (
        [one for one in swapped if places[one] > original],
        [one for one in swapped if places[one] < original],
    )
    effects = [f"wins over the later batch {listed(later)}, and undoes any corrections there"] * bool(later)
    effects += [
        f"loses to the earlier batch {listed(earlier)}, so any corrections of its own to the same keys are lost"
    ] * bool(earlier)
    file, batch_id, time = "it", new, original[0]
    if arrivals[new] == time:
        file, batch_id, time = f"the file of batch {swapped[0]}", swapped[0], places[swapped[0]][0]
    cure = f"load {file} again with: --again --replaces {batch_id} --arrived-at {time.isoformat()}"
    return f"{'; it '.join(effects)}. To keep the old order, {cure}"
