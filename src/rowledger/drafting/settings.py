"""The spellings that a draft sets because the files show them, and those that it has to ask about."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rowledger.drafting.columns import Column
from rowledger.drafting.lines import Line, scalar, sequence
from rowledger.drafting.profile import Profile
from rowledger.drafting.spellings import CERTAIN_NULL_WORDS
from rowledger.output.wording import counted
from rowledger.readers.reading import excerpt


def spelling_settings(profile: Profile, columns: Sequence[Column], warnings: list[str]) -> Iterator[Line]:
    for file in profile.files:
        if file.code_page:
            yield Line(f"encoding: {scalar(file.code_page[0])}", f"so {excerpt(file.name)} has {file.code_page[1]}")
            break
    numbers = [column for column in columns if column.is_number]
    times = [column for column in columns if column.is_time]
    unclear = [column.name for column in numbers if column.source.reads_two_ways or column.source.may_group_by_points]
    yield from _setting("decimal_mark", (".", ","), numbers, unclear, warnings)
    if example := next((file.year_first for file in profile.files if file.year_first and times), None):
        cause = f"dates such as {example.value} may have their year first or last, and are quarantined until you choose"
        warnings.append(f"{cause}: set date_order in the contract to ymd, dmy or mdy.")
        yield Line("date_order: ymd", f"or dmy, or mdy: {cause}", suggested=True)
    else:
        unclear = [column.name for column in times if column.source.matching("day or month first")]
        yield from _setting("date_order", ("dmy", "mdy"), times, unclear, warnings)
    yield from _total_lines(profile)
    yield from _null_values(columns)
    timestamps = [column for column in times if column.type == "timestamp"]
    if local := [column.name for column in timestamps if column.source.matching("local time")]:
        evidence = f"{local[0]} has times with no offset, which count as UTC until you name their zone"
        yield Line("time_zone: America/Chicago", evidence, suggested=True)


def _setting(
    key: str, answers: tuple[str, str], columns: Sequence[Column], unclear: list[str], warnings: list[str]
) -> Iterator[Line]:
    shown: dict[str, str] = {}
    for column in columns:
        for answer, file, seen in column.source.shown(answers):
            shown.setdefault(answer, f"{excerpt(seen.value, 30)} in {file.name}, line {seen.line}")
    if len(shown) == 1:
        yield from (Line(f"{key}: {scalar(answer)}", evidence) for answer, evidence in shown.items())
    elif shown:
        yield Line(
            "", f"No {key} is set, as both occur: {' and '.join(shown.values())}. Each file is read as it shows."
        )
    elif unclear:
        cause = f"values of {', '.join(unclear)} read two ways, and are quarantined until you choose"
        warnings.append(f"{cause}: set {key} in the contract.")
        yield Line(f"{key}: {scalar(answers[0])}", f"or {scalar(answers[1])}: {cause}", suggested=True)


def _total_lines(profile: Profile) -> Iterator[Line]:
    """Exclude totals if a file has a certain one: it adds up, or its label is just a word such as `Total`."""
    for file in profile.files:
        for total in file.totals:
            if total.is_sure and (total.shape.label in ("plain", "balance") or not total.mismatches):
                yield Line("total_lines: exclude", f"line {total.line} of {excerpt(file.name)} is a total")
                return


def null_words(columns: Sequence[Column]) -> set[str]:
    """Return the draft's `null_values`. The build empties them in every column."""
    return {
        word
        for column in columns
        for word in column.source.null_words
        if column.type != "text" or word in CERTAIN_NULL_WORDS
    }


def _null_values(columns: Sequence[Column]) -> Iterator[Line]:
    seen = sum((column.source.null_words for column in columns), Counter[str]())
    emptied = null_words(columns)
    words = [word for word in seen if word in emptied]
    others = ", ".join(f"'{word}'" for word in seen if word not in words)
    if words:
        places = [column.name for column in columns if any(word in column.source.null_words for word in words)]
        evidence = f"{counted(sum(seen[word] for word in words), 'value')} in {excerpt(', '.join(places))}"
        yield Line(f"null_values: {sequence(words)}", evidence + (f"; text columns also have {others}" * bool(others)))
    elif seen:
        yield Line(f"null_values: {sequence(seen)}", f"{counted(seen.total(), 'value')}, all in text", suggested=True)
