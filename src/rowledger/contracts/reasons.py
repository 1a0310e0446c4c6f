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
"""Reasons for lines that the loader knows are not records."""
SHORT_LINE, UNCALCULATED = "short_line", "uncalculated_formula"
"""Reasons for lines that may have lost a value."""
POSSIBLE_TOTAL = "possible_total"
"""The loader's mark on a line that may be a total. It is quarantined as total_line, and never excluded."""
SHARED_REASONS = (*NO_RECORD_REASONS, SHORT_LINE, UNCALCULATED, "withdrawn_before")
"""A contract may also give one of its own rules such a name."""
