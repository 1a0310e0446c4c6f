"""The reasons that every entity has."""

BUILT_IN_REASONS = (
    "withdrawn",
    "malformed_row",
    "period_closed",
    "exact_replay",
    "key_conflict",
    "superseded",
    "deleted",
    "waived",
)
EXTRACT_REASONS = ("removed", "left_source")
TOTAL_LINE, REPEATED_HEADER = NO_RECORD_REASONS = ("total_line", "repeated_header")
"""For lines that the loader has marked. A contract may also give one of its own rules such a name."""
