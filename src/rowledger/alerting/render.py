"""What `rowledger alert` and `rowledger run` say of the alerts."""

from collections.abc import Iterator

from rowledger import Json
from rowledger.alerting.addresses import SETTING
from rowledger.alerting.alerts import Alerted
from rowledger.output.wording import listed


def alerts_as_json(alerted: Alerted) -> Json:
    messages = [
        {"owner": one.owner, "address": one.address, "title": one.message.title, "delivered": not one.fault}
        | {"fault": one.fault}
        for one in alerted.deliveries
    ]
    return {"messages": messages, "without_address": alerted.without_address, "faults": alerted.faults}


def alert_lines(alerted: Alerted, *, dry_run: bool = False) -> Iterator[str]:
    for one in alerted.deliveries:
        if dry_run:
            yield f"To {one.owner}, at {one.address}{f' ({one.fault})' if one.fault else ''}:"
            yield from (f"  {line}".rstrip() for line in [one.message.title, "", *one.message.body.splitlines(), ""])
        elif one.fault:
            yield f"The alert to {one.owner} was not delivered, at {one.address}: {one.fault}. It is sent next time."
        else:
            yield f"Told {one.owner}, at {one.address}: {one.message.title}"
    if alerted.without_address:
        yield f"No address for {listed(alerted.without_address, 20)}. To have them told, add them to {SETTING}."
    yield from alerted.faults
