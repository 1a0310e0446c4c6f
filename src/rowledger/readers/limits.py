"""Sizes past which a file is refused. They lie well above real files, and keep memory flat."""

MIB = 1 << 20

LINE_BYTES = 4 * MIB
COLUMNS = 2_000
NESTING = 64
HEADER_SEARCH_ROWS = 100

UNPACKED_BYTES = 100 * 1024 * MIB
UNPACKED_RATIO = 300
UNPACKED_AT_ANY_RATIO = 256 * MIB

# A sheet is read whole, so these bound its memory.
WORKBOOK_BYTES = 1024 * MIB
SHEET_CELLS = 20_000_000


def in_mib(size: int) -> str:
    return f"{size // MIB:,} MiB"
