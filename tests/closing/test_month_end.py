"""A month from its control totals to its pack, with two people, and what `verify` catches."""

import io
import json
import subprocess
import sys
import zipfile
from datetime import datetime

import openpyxl
import pytest

from closing.forging import forged
from rowledger import verify

pytestmark = pytest.mark.both_engines

TOM, INES = ("--by", "Tom", "--note", "From the paper ticket"), ("--by", "Ines", "--note", "March close")
HEADER = "ticket_no,permit,site,weighed_at,net_kg\n"


def digest_in(output):
    return output.split("Digest: ")[1].split()[0]


@pytest.fixture(scope="module")
def month(march):
    """What each step said, and the project after the last."""
    project, ids, said = march.copy(), march.ids, {}

    def run(step, *words, **options):
        said[step] = project.cli(*words, **options).output

    run("small", "repair", "tickets", ids["T05"], "weighed_at=2025-03-09 03:30", *TOM)
    run("dry", "waive", "tickets", ids["T06"], "--dry-run")
    run("waive", "waive", "tickets", ids["T06"], ids["T09"], *TOM)
    run("large", "repair", "tickets", ids["0001278"], "net_kg=14250", *TOM)
    run("own", "approve", "tickets", "--by", "tom", ok=False)
    project.load("tickets", "Scale house\n\nMonth;Tickets;kg\nMar 2025;6;35.910,50\n", "--totals")
    said["waiting"] = project.build().output
    said["kg waiting"] = project.value("select sum(kg) from published_daily")
    run("approve", "approve", "tickets", "--by", "Carla")
    project.build()
    run("short", "close", "tickets", "2025-03", *INES, ok=False)
    run("status", "status", "--json")
    project.load("tickets", "period,tickets,kg\n2025-03-01,5,35010.5\n", "--totals")
    run("close", "close", "tickets", "2025-03", *INES)
    run("approve close", "approve", "tickets", "--by", "Fritz")
    project.build()
    run("first pack", "pack", "tickets", "2025-03", "-o", "first.zip")

    project.load(
        "tickets", f"{HEADER}T01,123456789012345678,=North,2025-03-03 08:00,3060\nT08,,South,2025-04-02 09:00,1\n"
    )
    decisions = project.root / "seeds/decisions/rowledger_decisions.csv"
    once = decisions.read_text()
    decisions.write_text(once + once.partition("\n")[2])
    project.build()
    run("same pack", "pack", "tickets", "2025-03-01", "2025-03-31", "-o", "same.zip")
    decisions.write_text(once)
    run("accept", "accept", "tickets", "--reason", "period_closed", *TOM)
    project.load("tickets", "Period,Tickets,KG\n03/2025,5,36010.5\n", "--totals")
    said["undoubled"] = project.build(ok=False).output
    run("restate", "close", "tickets", "2025-03-03", "2025-03-03", "--restate", "--by", "Carla", "--note", "Resent")
    run("approve restatement", "approve", "tickets", "--by", "Fritz")
    project.build()
    run("pack", "pack", "tickets", "2025-03", "-o", "march.zip")
    project.said = said
    return project


def test_a_large_decision_waits_for_a_second_person(month):
    said = month.said
    assert "approves" not in said["small"] + said["waive"]
    assert "A dry run" in said["dry"] and "already" not in said["waive"]
    assert (
        "until Carla or Fritz approves it, since it moves 14,250.0 of net_kg, which is more than 10,000"
        in said["large"]
    )
    assert "tom made it, and so cannot approve it" in said["own"]
    assert "awaiting_approval: What Tom decided" in said["waiting"]
    assert said["kg waiting"] == 2060 + 15000.5 + 4000 + 7000
    assert "until Fritz approves it" in said["restate"]
    assert "2025-03-03 T01: net_kg 2,060.0 -> 3,060.0 (+1,000.0)" in said["restate"]
    assert "is 0001278 (march.csv, line 6): net_kg was '0'" in said["approve"]


def test_the_bridge_goes_from_the_sources_total_to_the_published_figure(month):
    (entity,) = json.loads(month.said["status"])["entities"]
    assert [bridge["period"] for bridge in entity["bridges"]] == ["2025-03", "2025-04"]
    assert [
        (step["step"], step["amounts"]["tickets"], step["amounts"]["kg"]) for step in entity["bridges"][0]["steps"]
    ] == [
        ("source_total", "6", "35910.5"),
        ("never_arrived", "-1", "-900.0"),
        ("sent_besides", "2", "15500.5"),
        ("wrong_in_files", "0", "-14250.0"),
        ("in_files", "7", "36261.0"),
        ("excluded:exact_replay", "-1", "-15000.5"),
        ("excluded:test_load", "-1", "-500.0"),
        ("repaired", "0", "14250.0"),
        ("waived", "-1", "300.0"),
        ("held", "0", "0"),
        ("published", "4", "35310.5"),
    ]
    assert (
        "1 quarantined line of its files has no business day, and so no place above: tickets 1, kg 800.0"
        in month.said["close"]
    )
    assert "To review: source_balance" in month.said["short"]
    assert "Published 4 35,310.5" in " ".join(month.said["close"].split())
    assert month.rows("select business_period, _period_status from published_monthly order by 1") == [
        ("2025-03", "closed"),
        ("2025-04", "open"),
    ]


def test_a_resent_ticket_names_the_signed_record_that_it_replaces(month):
    assert "would replace the signed record" in month.said["accept"]
    assert "(march.csv, line 2): net_kg is 2060 there and 3060 here." in month.said["accept"]


def test_the_same_close_gives_the_same_digest_whatever_came_since(month):
    first, same, restated = (digest_in(month.said[step]) for step in ("first pack", "same pack", "pack"))
    assert first == same != restated
    assert "2025-04-01 to 2025-04-30" in month.cli("pack", "tickets", "2025-04", "-o", "april.zip", ok=False).output
    assert not list(month.root.glob("*april*"))


def test_decisions_that_stood_twice_are_signed_once_and_are_not_missed_afterwards(month):
    signed = month.cli("verify", "same.zip").output
    assert signed.count("closed by Ines") == 1 and "2025-03-01 to 2025-03-31: closed" in signed
    assert "has lost" not in month.said["undoubled"]


def test_a_pack_is_checked_with_python_alone_and_read_in_a_workbook(month, tmp_path):
    arguments = [verify.__file__, month.root / "march.zip", digest_in(month.said["pack"])]
    said = subprocess.run(
        [sys.executable, "-IS", *arguments], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert "2025-03-03: restated by Carla" in said and "approved by Fritz" in said
    assert [line.split(": ")[1] for line in said.splitlines() if "not worked out" in line] == [
        "monthly.mean_kg, which is avg(net_kg)"
    ]
    book = openpyxl.load_workbook(io.BytesIO(zipfile.ZipFile(month.root / "march.zip").read("close.xlsx")))
    assert (None, "Total of 2025-03-03", "daily.kg", 17060.5, 18060.5, 1000, "Carla") in [
        row[:7] for row in book["Restatements"].values
    ]
    headings, *_, published, undated = (row for row in book["Bridge"].values if any(row))
    assert (headings[:3], published[:3]) == (("Step", "tickets", "kg"), ("Published", 4, 36310.5))
    assert undated[0].startswith("1 quarantined line of its files has no business day")
    assert "A load must weigh something" in list(book["Left out"].values)[1][3]


def line_with(text, word):
    return next(line for line in text.splitlines(keepends=True) if word in line)


FORGERIES = {
    "amount": ("deliveries.csv", lambda text, _: text.replace(b"4000.0", b"4001.0"), "kg as signed for 2025-03-09"),
    "ticket": ("deliveries.csv", lambda text, _: text.replace(b"T05", b"T55"), "the fingerprint signed for 2025-03-09"),
    "waived amount": (
        "deliveries.csv",
        lambda text, _: text.replace(b"-300.0", b"-30.0"),
        "the bridge of kg at waived",
    ),
    "dropped": (
        "deliveries.csv",
        lambda text, _: text.replace(line_with(text, b"TEST"), b""),
        "the deliveries of batch",
    ),
    "doubled": ("deliveries.csv", lambda text, _: text + line_with(text, b"T05"), "does not have exactly one outcome"),
    "figure": ("published/daily.csv", lambda text, _: text.replace(b"4000.0", b"4100.0"), "daily: kg of the line"),
    "line": ("published/daily.csv", lambda text, _: text + line_with(text, b"4000"), "stands twice"),
    "bridge": ("bridge.csv", lambda text, _: text.replace(b"36010.5", b"36010.6"), "the bridge of kg"),
    "signer": ("decisions.csv", lambda text, _: text.replace(b",Ines,", b",Ivan,"), "the signers"),
    "no waiver": (
        "decisions.csv",
        lambda text, _: text.replace(line_with(text, b"waive,"), b""),
        "no decision to waive",
    ),
    "swapped": ("published/daily.csv", lambda _, files: files["published/monthly.csv"], "it is damaged"),
}


@pytest.mark.parametrize("forgery", FORGERIES)
def test_verify_catches_a_forgery_even_if_the_manifest_was_made_to_fit(month, tmp_path, forgery):
    name, change, said = FORGERIES[forgery]
    for fit, words in ((False, f"{name} was changed"), (True, said)):
        holds, lines = verify.report(forged(month.root / "march.zip", tmp_path / "forged.zip", name, change, fit=fit))
        assert not holds and words in "\n".join(lines)


def test_only_the_digest_catches_a_rewritten_workbook(month, tmp_path):
    path = forged(
        month.root / "march.zip", tmp_path / "forged.zip", "close.xlsx", lambda text, _: text + b"#", fit=True
    )
    assert "Only it shows a pack that was rewritten whole" in month.cli("verify", path).output
    assert (
        "this is not that pack" in month.cli("verify", path, "--digest", digest_in(month.said["pack"]), ok=False).output
    )


def test_a_damaged_or_oversized_zip_is_refused(month, tmp_path):
    whole = (month.root / "march.zip").read_bytes()
    for content in (b"", whole[:-100], whole[:200] + b"x" * 50 + whole[250:]):
        (tmp_path / "damaged.zip").write_bytes(content)
        assert verify.report(str(tmp_path / "damaged.zip"))[1][0].startswith("REFUSED")
    with zipfile.ZipFile(tmp_path / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as bomb:
        bomb.writestr("deliveries.csv", bytes(100 << 20))
    assert "more than a pack has" in verify.report(str(tmp_path / "bomb.zip"))[1][0]


def test_published_figures_are_exported_as_numbers_dates_and_text(month):
    month.cli("export", "daily", "-o", "daily.xlsx", "--period", "2025-03")
    sheet = openpyxl.load_workbook(month.root / "daily.xlsx")["daily"]
    assert list(sheet.values)[1] == ("=North", datetime(2025, 3, 3), 1, 3060, "closed")
    assert (sheet["A2"].data_type, sheet.max_row) == ("s", 5)
