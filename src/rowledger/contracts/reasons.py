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
"""For lines that the loader knows to be no record."""
SHORT_LINE, UNCALCULATED = "short_line", "uncalculated_formula"
"""For lines that it doubts."""
POSSIBLE_TOTAL = "possible_total"
"""Its mark on a line that may be a total. That is quarantined as total_line, and never excluded as one."""
SHARED_REASONS = (*NO_RECORD_REASONS, SHORT_LINE, UNCALCULATED, "withdrawn_before")
"""A contract may also give one of its own rules such a name."""
