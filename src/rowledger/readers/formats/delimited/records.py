"""The careful parser: from lines to records, so that a broken line costs no other."""

from rowledger.readers import limits
from rowledger.readers.formats.delimited.blocks import Lines
from rowledger.readers.formats.delimited.cells import Ending, Splitter
from rowledger.readers.formats.delimited.layout import Layout
from rowledger.readers.text import LineTooLong


def read_record(lines: Lines, index: int, splitter: Splitter, layout: Layout | None) -> tuple[list[str] | None, int]:
    """Return the cells of the record at `index`, or None if its quotes are broken, and its number of lines."""
    text = lines.read[index].rstrip("\r\n")
    cells, ending = splitter.split(text)
    if ending is Ending.COMPLETE:
        return cells, 1
    if ending is Ending.IN_QUOTES and (pieces := _follow_quote(lines, index, cells, splitter, layout)):
        cells = _joined(pieces, lines.read[index : index + len(pieces)])
        if not layout or not _are_separate_records(pieces, cells, splitter.delimiter, layout):
            return cells, len(pieces)
    return splitter.split_backslashed(text), 1


def _follow_quote(
    lines: Lines, index: int, first: list[str], splitter: Splitter, layout: Layout | None
) -> list[list[str]] | None:
    """Return the cells of each line down to the one that closes the open quote, if one does so properly."""
    pieces, cells, length = [first], len(first), len(lines.read[index])
    while cells <= (layout.width * 2 if layout else limits.COLUMNS) and (line := lines.get(index + len(pieces))):
        text = line.rstrip("\r\n")
        piece, ending = splitter.split(f'"{text}') if '"' in text else ([text], Ending.IN_QUOTES)
        if ending is Ending.BROKEN:
            return None
        pieces.append(piece)
        cells += len(piece) - 1
        length += len(line)
        if length > limits.LINE_BYTES:
            # If the following lines are records, the quote was a stray one. If not, this is one huge cell.
            following = [part[0].split(splitter.delimiter) for part in pieces[1:100]]
            records = [row for row in following if not layout or layout.lines_up(row) or layout.begins_record(row)]
            if 2 * len(records) < len(following):
                raise LineTooLong().at(lines.first + index)
            return None
        if ending is Ending.COMPLETE:
            return pieces
    return None


def _joined(pieces: list[list[str]], lines: list[str]) -> list[str]:
    parts = [[cell] for cell in pieces[0]]
    for piece, before in zip(pieces[1:], lines, strict=False):
        parts[-1] += (before[len(before.rstrip("\r\n")) :], piece[0])
        parts += ([cell] for cell in piece[1:])
    return ["".join(part) for part in parts]


def _are_separate_records(pieces: list[list[str]], joined: list[str], delimiter: str, layout: Layout) -> bool:
    """Tell two stray quotes from one cell over several lines, by reading each line as if the quotes were not there."""
    first = pieces[0][:-1] + pieces[0][-1].split(delimiter)
    last = pieces[-1][0].split(delimiter) + pieces[-1][1:]
    between = [delimiter.join(piece).split(delimiter) for piece in pieces[1:-1] if "".join(piece).strip()]
    if not layout.lines_up(joined):
        return any(layout.lines_up(cells) for cells in (*between, last))
    if layout.named == 1:
        return False
    # Cells outside the quotes are the same in both readings, so they tell nothing.
    first_is = layout.resembles_record(first, first, range(len(pieces[0]) - 1, len(first)))
    last_is = layout.resembles_record(last, first, range(pieces[-1][0].count(delimiter) + 1))
    records_between = sum(layout.resembles_record(cells, first) for cells in between)
    mostly_records = 2 * records_between > len(between)
    if layout.lines_up(first) and layout.lines_up(last):
        return (first_is and last_is) or records_between > 0
    return mostly_records and (last_is or (records_between > 1 and layout.lines_up(first)) or records_between > 3)
