"""A fiscal calendar, totals by day, and a replaced file that waits for approval."""

import pytest

pytestmark = pytest.mark.both_engines

CALENDAR = "period,first_day,last_day\nFY25-P01,2024-12-30,2025-01-26\nFY25-P02,2025-01-27,2025-02-23\n"
LOADS = "id,day,kg\nA,2025-01-26,5\nB,2025-01-27,7\nC,2025-03-01,9\n"
SIGNED = ("--by", "Ines", "--note", "why")


@pytest.mark.long
def test_a_fiscal_period_is_closed_by_name_and_a_replacement_waits_whole(project):
    keys = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date", "kg": "integer"}}
    keys |= {"close": {"periods": "ref('calendar')"}}
    keys["reports"] = {"fiscal": {"grain": ["business_period"], "measures": {"kg": "sum(kg)"}}}
    project.contract("loads", keys | {"approval": {"approvers": ["Carla"], "closes": False, "above": {"kg": 100}}})
    project.write("seeds/calendar.csv", CALENDAR.replace("2025-01-27", "2025-01-26"))
    project.load("loads", LOADS, name="loads.csv")
    assert "FY25-P01 and FY25-P02 both have 2025-01-26" in project.build(ok=False).output

    project.write("seeds/calendar.csv", CALENDAR)
    output = project.load("loads", LOADS.replace(",5", ",6"), "--replaces", "loads.csv", *SIGNED, name="new.csv").output
    assert "until Carla approves it" in output
    project.build()
    published = "select business_period, kg, _period_status from published_fiscal order by 1"
    assert project.rows(published) == [("FY25-P01", 5, "open"), ("FY25-P02", 7, "open")]
    assert project.column("select _reason from quarantine_loads") == ["missing_business_period"]

    # Taking the key out approves nothing, and what waited can still be approved.
    project.contract("loads", keys)
    project.cli("approve", "loads", "--by", "Carla")
    project.write("seeds/calendar.csv", CALENDAR + "FY25-P03,2025-02-24,2025-03-30\n")
    project.load("loads", "Date,Rows,KG,Comment\n26/01/2025,1,6,checked\n27/01/2025,1,8,\nTotal,2,14,\n", "--totals")
    project.build()
    assert project.value("select failing_rows from rowledger_checks where check_name = 'source_balance'") == 2
    assert "Did you mean 'FY25-P01'?" in project.cli("close", "loads", "FY25-P1", *SIGNED, ok=False).output
    assert "loads FY25-P01 is closed: 28 days, 1 record." in project.cli("close", "loads", "FY25-P01", *SIGNED).output
    project.build()
    assert project.rows(published) == [("FY25-P01", 6, "closed"), ("FY25-P02", 7, "open"), ("FY25-P03", 9, "open")]
