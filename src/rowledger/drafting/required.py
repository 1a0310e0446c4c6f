"""The columns that a draft requires, so that ordinary rules quarantine a line that lacks what every record has."""

from collections.abc import Sequence

from rowledger.drafting.columns import Column
from rowledger.drafting.profile import Profile
from rowledger.drafting.signs import Signed


def require(groups: Sequence[Sequence[Column]], signed: Sequence[Signed], profile: Profile) -> None:
    """Each group is a column with those that may be its aliases."""
    by_name = {group[0].name: group[0] for group in groups}
    for pair in ([by_name[name] for name in one.columns] for one in signed if one.is_pair):
        # A month with no credit must not make that column text, nor the debit required.
        for column in (column for column in pair if not column.is_number):
            column.type = next(other.type for other in pair if other.is_number)
    paired = {name for one in signed if one.is_pair for name in one.columns}
    files = {file for file in profile.files if file.rows}
    whole = [group for group in groups if {file for one in group for file, _ in one.source.files} >= files]
    dates = [group for group in whole if group[0].is_time]
    amounts = [group for group in whole if group[0].is_number and not group[0].is_id and group[0].name not in paired]
    # Beside a fuller date or amount, one with gaps is optional, as the day of shipping is beside that of the order.
    # A debit and a credit together are a full amount.
    for kind, least in ((dates, 0), (amounts, profile.rows * bool(paired))):
        filled = [sum(one.source.filled for one in group) for group in kind]
        for group, count in zip(kind, filled, strict=True):
            if (
                count == max(least, *filled)
                and 2 * count > profile.rows
                and profile.rows - count <= max(2, profile.rows / 10)
            ):
                group[0].required, group[0].required_with_aliases = len(group) == 1, True
    _require_what_odd_lines_lack(
        [group[0] for group in whole if len(group) == 1 and group[0].name not in paired], profile
    )


def _require_what_odd_lines_lack(columns: Sequence[Column], profile: Profile) -> None:
    """Where the dates and amounts would let an odd line through, require another column that every record fills."""
    always = [column for column in columns if column.source.filled == profile.rows]
    for file in profile.files:
        for line in file.first_odd:
            lacking = [one for one in columns if not (line.get(dict(one.source.files)[file]) or "").strip()]
            is_caught = any(one.required and (one in lacking or one.is_time) for one in columns)
            if not is_caught and (column := next((one for one in lacking if one in always), None)):
                column.required = True
