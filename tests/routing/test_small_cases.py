"""Cases that users of other tools have met. They share two builds, on a machine whose clock is set to Auckland."""

from datetime import date

import pytest

pytestmark = pytest.mark.both_engines

VERSIONS = """
    key: [site, ticket]
    on_change: latest
    sequence_by: version
    delete_when: kg = -1
    columns: {site: text, ticket: integer, version: integer, lane: text, kg: integer}
    reports:
      lanes: {grain: [site, lane], measures: {kg: sum(kg)}}
"""
RECEIPTS = """
    key: [id]
    time_zone: America/New_York
    business_day: at
    columns: {id: text, at: timestamp}
"""
FIRST_VERSIONS = """site,ticket,version,lane,kg
N,,1,x,5
A,1,1,x,10
A,2,1,x,20
B,1,1,x,30
B,2,1,x,40
S,1,3,x,300
S,1,1,x,100
S,1,2,x,200
G,1,1,,1
G,2,1,,2
G,3,1,left,4
H,1,1,,8
W,1,1,x,1200
"""
NEXT_VERSIONS = """site,ticket,version,lane,kg
A,1,2,x,11
B,2,2,x,41
S,1,3,x,333
G,1,2,,16
G,3,2,,-1
H,1,2,right,8
W,1,1,x,1200
W,1,1,x,12000
"""
SHIFTS = {
    "2025-11-01T09:59:59Z": date(2025, 10, 31),
    "2025-11-01T10:00:00Z": date(2025, 11, 1),
    # The clocks went back in the night, so 06:00 comes an hour later in UTC.
    "2025-11-02T10:59:59Z": date(2025, 11, 1),
    "2025-11-02T11:00:00Z": date(2025, 11, 2),
    "2025-03-09T09:59:59Z": date(2025, 3, 8),
    "2025-03-09T10:00:00Z": date(2025, 3, 9),
    "2025-11-05 05:59:00": date(2025, 11, 4),
}


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project()
    project.env["TZ"] = "Pacific/Auckland"
    project.write("profiles.yml", project.read("profiles.yml").replace("TimeZone: UTC", "TimeZone: Pacific/Auckland"))
    project.contract("versions", VERSIONS)
    project.contract("receipts", RECEIPTS)
    project.contract("shifts", RECEIPTS + '    day_starts_at: "06:00"\n')
    project.sync()
    project.load("versions", FIRST_VERSIONS)
    project.load("receipts", "id,at\nten,2025-11-02T04:30:00Z\n", arrived_at="2025-11-04T10:00:00Z")
    project.load("shifts", [["id", "at"], *([at, at] for at in SHIFTS)])
    project.build()
    project.cli("repair", "versions", "site=W", "ticket=1", "kg=12000", "--by", "Ann", "--note", "Weighed again")
    project.cli("withdraw", "versions", "site=W", "--by", "Ann", "--note", "Another plant's")
    project.load("versions", NEXT_VERSIONS)
    project.load("receipts", "id,at\nearlier,2025-11-03T04:30:00Z\n", arrived_at="2025-11-04T09:59:00Z")
    project.load("receipts", "id,at\nten too,2025-11-03T05:00:00Z\n", arrived_at="2025-11-04T10:00:00Z")
    project.build()
    return project


def attempts(project, site):
    """(ticket, kg, attempt, outcome, reason) of a site's deliveries."""
    return project.rows(
        "select ticket, kg, _attempt, ledger._outcome, ledger._reason from ledger_versions as ledger "
        f"join stg_versions using (raw_row_id) where site = '{site}' order by ticket, kg, _attempt"
    )


def test_a_null_in_part_of_the_key_built_twice_is_one_quarantined_delivery_with_one_attempt(built):
    assert built.rows("select ticket, _reason from quarantine_versions where site = 'N'") == [("", "missing_ticket")]
    assert attempts(built, "N") == [(None, 5, 1, "quarantined", "missing_ticket")]


def test_changes_to_two_of_four_composite_keys_leave_the_other_two_untouched(built):
    silver = built.rows("select site, ticket, kg from silver_versions where site in ('A', 'B') order by site, ticket")
    assert silver == [("A", 1, 11), ("A", 2, 20), ("B", 1, 30), ("B", 2, 41)]
    assert [row for row in attempts(built, "A") + attempts(built, "B") if row[2] > 1] == [
        (1, 10, 2, "excluded", "superseded"),
        (2, 40, 2, "excluded", "superseded"),
    ]


def test_the_first_of_two_equal_sequences_stands_and_the_tie_is_a_conflict(built):
    assert attempts(built, "S") == [
        (1, 100, 1, "excluded", "superseded"),
        (1, 200, 1, "excluded", "superseded"),
        (1, 300, 1, "accepted", None),
        (1, 333, 1, "quarantined", "key_conflict"),
    ]


def test_a_repaired_line_that_is_withdrawn_comes_back_neither_as_it_came_nor_as_repaired(built):
    assert built.rows("select kg, _reason from quarantine_versions where site = 'W' order by kg") == [
        ("1200", "withdrawn_before"),
        ("12000", "withdrawn_before"),
    ]


def test_rows_stamped_before_and_at_the_latest_built_instant_have_outcomes(built):
    assert built.column("select id from silver_receipts order by id") == ["earlier", "ten", "ten too"]


def test_both_ends_of_new_yorks_longest_day_belong_to_it_whatever_the_machines_zone(built):
    assert dict(built.rows("select id, business_day from silver_receipts")) == {
        "ten": date(2025, 11, 2),
        "earlier": date(2025, 11, 2),
        "ten too": date(2025, 11, 3),
    }


def test_a_day_starts_at_the_shift_change_by_the_wall_clock(built):
    assert dict(built.rows("select id, business_day from silver_shifts")) == SHIFTS


@pytest.mark.parametrize("layer", ["gold", "published"])
def test_an_emptied_line_goes_and_null_in_the_grain_is_a_value(built, layer):
    lines = built.rows(f"select site, lane, kg from {layer}_lanes where site in ('G', 'H') order by site")
    assert lines == [("G", None, 18), ("H", "right", 8)]
