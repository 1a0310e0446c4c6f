"""Handing a message to Apprise. Whatever that logs or reports may quote a URL, so none of it is passed on."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Message:
    title: str
    body: str
    tone: Literal["success", "warning", "failure"]


def split_urls(text: str) -> list[str]:
    from apprise.utils.parse import parse_urls  # Slow to import, and needed only where alerts are set up.

    return list(parse_urls(text))  # type: ignore[no-untyped-call]


def send(url: str, message: Message) -> str | None:
    """Return why it was not delivered, or None."""
    from apprise import Apprise, AppriseAsset, NotifyFormat

    # With no pictures, a reader's client fetches nothing.
    asset = AppriseAsset(app_id="rowledger", app_desc="rowledger", app_url="", image_url_mask="", image_url_logo="")
    with _no_logging():
        sender = Apprise(asset=asset)
        if not sender.add(url):
            return "Apprise cannot use that URL"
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
