"""Commands for a reader to copy into a shell."""

import shlex
from collections.abc import Sequence


def command(*words: str, target: str | None = None) -> str:
    return shlex.join(["rowledger", *words, *(["--target", target] if target else [])])


def decision_command(
    decision: str, subject: str, ids: Sequence[str], columns: Sequence[str] = (), *options: str, target: str | None
) -> str:
    """VALUE and WHY stand in quotes, so that it still runs with words or a $ in their place."""
    start, note = command(decision, subject, *options, target=target), "--note 'WHY'"
    named = " ".join([*map(shlex.quote, ids), *(f"'{column}=VALUE'" for column in columns)])
    return f"{start} {note} -- {named}" if any(one.startswith("-") for one in ids) else f"{start} {named} {note}"
