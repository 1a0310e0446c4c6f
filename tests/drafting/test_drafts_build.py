import re
from datetime import date
from decimal import Decimal

AWKWARD = """\
Ticket No;Größe {{ 1 }};Order;Business Day;Ship Date;Paid On;Seen;Amount;No;"a
b: #c"
007;1.250,5;x;Monday;20251027;Oct 27, 2025;27.10.2025 8:30 PM;€ -1 250,00;Y;{% a %}
008;(3);x;Friday;20251028;5 Sept 2025;2025/10/27 08:30:00 +02;12,345-;f;n/a
009;n/a;y;Friday;20251029;27/October/25;2025-10-27T08:30Z;+,5;0;z
010;4;y;Friday;20251029;2025.10.27;2025-10-27;1'000 €;1;z
"""


def test_a_draft_of_awkward_headers_and_spellings_builds_with_its_suggestions_turned_on(project):
    file = project.write("incoming/awkward.csv", AWKWARD)
    project.cli("new", "sales", file)
    project.write(
        "models/sales/sales.yml", re.sub(r"(?m)^( +)# (?= *\w+:)", r"\1", project.read("models/sales/sales.yml"))
    )
    project.sync()
    project.load("sales", file)
    assert "4 = 4 accepted + 0 quarantined + 0 excluded  PASS" in project.build().output
    assert project.rows("select ticket_no, grosse_1, paid_on, amount from silver_sales order by 1") == [
        ("007", Decimal("1250.5"), date(2025, 10, 27), Decimal("-1250")),
        ("008", Decimal("-3"), date(2025, 9, 5), Decimal("-12.345")),
        ("009", None, date(2025, 10, 27), Decimal("0.5")),
        ("010", Decimal("4"), date(2025, 10, 27), Decimal("1000")),
    ]
    assert project.value("select sum(record_count) from published_sales_daily") == 4
