"""The second answer: has everything arrived? It rests on the checks that the last build recorded."""

from rowledger.terminal import counted
from rowledger.wording import Json, listed

CHECKS = ("source_balance", "file_totals", "expected_periods", "feed_overdue", "repeated_batch")


def completeness(
    checks: list[Json], *, control_totals: bool, expect_every: str | None, files_with_totals: int = 0
) -> Json:
    own = {check["name"]: check for check in checks if check["name"] in CHECKS}
    findings = [own[name] for name in CHECKS if name in own and own[name]["failing_rows"]]
    failed = {check["name"] for check in findings}
    asked = [*(["source_balance"] if control_totals else []), *(["expected_periods"] if expect_every else [])]
    no_gaps = f"No {expect_every} is missing." if expect_every else ""
    if failed - {"repeated_batch"} - {check["name"] for check in findings if _unreadable(check) or _repaired(check)}:
        answer, headline, summary = "no", "No", ""
    elif "source_balance" in failed:
        answer, headline, summary = "unknown", "Not known", no_gaps
    elif not asked:
        answer, headline = "unknown", "Not known"
        summary = "No control totals or expected periods are set, so a record that never arrived would not show."
    elif any(name not in own for name in asked):
        answer, headline, summary = "unknown", "Not known", "The last build did not get as far as checking it."
    elif control_totals:
        answer, headline, summary = "yes", "Yes", f"What arrived matches the source's control totals. {no_gaps}"
    else:
        answer, headline = "no_gaps", "No gaps"
        summary = f"{no_gaps} With no control totals, whether each is whole is not known."
    told = [_told(check) for check in findings]
    if files_with_totals and "file_totals" in own and "file_totals" not in failed:
        files = counted(files_with_totals, "file add up to its own total", "files add up to their own totals")
        told.append(f"The lines of {files}.")
    summary = " ".join([*told, summary]).strip()
    return {"answer": answer, "headline": headline, "summary": summary, "checked_by": asked, "findings": findings}


def _unreadable(check: Json) -> bool:
    """Control totals that do not fit the contract give one row, which only says so."""
    return [list(row) for row in check["first_rows"]] == [["problem"]]


def _repaired(check: Json) -> bool:
    """A file's total says nothing more once lines of the file have been repaired."""
    return sum(bool(row.get("repaired")) for row in check["first_rows"]) == int(check["failing_rows"])


def _told(check: Json) -> str:
    count = check["failing_rows"]
    if check["name"] == "source_balance":
        if _unreadable(check):
            return f"The control totals cannot be compared: {check['first_rows'][0]['problem']}"
        return f"{counted(count, 'line differs', 'lines differ')} from the source's control totals."
    if check["name"] == "file_totals":
        if _repaired(check):
            return "The lines of a file did not add up to its own total before they were repaired."
        return "The lines of a file do not add up to its own total."
    if check["name"] == "feed_overdue":
        return f"Nothing has come since {check['first_rows'][0]['since']}."
    named = [row["period"] for row in check["first_rows"] if row.get("period")]
    if check["name"] == "expected_periods":
        more = f" There {'is' if count == 4 else 'are'} {counted(count - 3, 'more gap')}." if count > 3 else ""
        return f"{listed(named[:3])} {'is' if count == 1 else 'are'} missing.{more}"
    if count == 1 and named and "came twice" in check["first_rows"][0]["message"]:
        return f"{named[0]} came twice."
    return f"{counted(count, 'batch repeats', 'batches repeat')} an earlier one."
