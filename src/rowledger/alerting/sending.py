"""Handing a message to Apprise. Whatever that logs or reports may quote a URL, so none of it is passed on."""

import hashlib
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from typing import Any, Literal

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    tone: Literal["success", "warning", "failure"]


@dataclass(frozen=True)
class Channel:
    """One recipient of one URL. Apprise fails a whole URL for one dead address, and the others would get it again."""

    place: tuple[int, int]
    """Of the URL in its variable and of the recipient in the URL, from 1."""
    key: str = ""
    """Its kind of service and a digest of its recipient, which outlast a new password and the removal of another."""
    service: Any = field(default=None, repr=False)
    fault: str | None = None


def open_channels(urls: str) -> list[Channel]:
    # Slow to import, and needed only where alerts are set up.
    from apprise import Apprise, AppriseAsset
    from apprise.utils.parse import parse_urls

    # With no pictures, a reader's client fetches nothing.
    asset = AppriseAsset(app_id="rowledger", app_desc="rowledger", app_url="", image_url_mask="", image_url_logo="")
    channels, alike = [], Counter[str]()
    with _no_logging():
        for place, url in enumerate(parse_urls(urls), 1):  # type: ignore[no-untyped-call]
            if (whole := Apprise.instantiate(url, asset)) is None:
                channels.append(Channel((place, 1), fault="Apprise cannot use that URL"))
                continue
            targets = found if isinstance(found := getattr(whole, "targets", None), list) else []
            for number, target in enumerate(targets or [None], 1):
                service: Any = copy(whole)
                if targets:
                    service.targets = [target]
                alike[kind := f"{type(whole).__name__} {hashlib.sha256(ascii(target).encode()).hexdigest()[:8]}"] += 1
                channels.append(Channel((place, number), f"{kind} {alike[kind]}", service))
    return channels or [Channel((1, 1), fault="that variable is not set")]


def send(channel: Channel, message: Message) -> str | None:
    """Return why it was not delivered, or None."""
    from apprise import Apprise, NotifyFormat

    with _no_logging():
        (sender := Apprise()).add(channel.service)
        # Declared as text, it is escaped for each channel that takes HTML or Markdown.
        sent = sender.notify(message.body, message.title, message.tone, NotifyFormat.TEXT, timeout=PATIENCE_SECONDS)
    return None if sent else "the server did not take it, or could not be reached"


@contextmanager
def _no_logging() -> Iterator[None]:
    logging.disable()
    try:
        yield
    finally:
        logging.disable(logging.NOTSET)
