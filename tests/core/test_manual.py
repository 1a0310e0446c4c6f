"""The contracts and checks that the manual shows do what it says."""

import re
from datetime import date

from support.pages import blocks, named_file
from support.project import REPOSITORY

OWN_MODELS = {
    "bronze": "select * from (values ('a', 'P1', 5, 2), ('b', 'P1', 0, 0)) "
    "rows (raw_row_id, plant_id, kg, pallet_count)",
    "silver": "select * from {{ ref('bronze') }} where kg > 0",
    "quarantine": "select * from {{ ref('bronze') }} where kg <= 0",
    "pallets": "select raw_row_id, unnest(range(pallet_count)) as pallet from {{ ref('silver') }}",
    "gold": "select plant_id, count(*) as n, sum(kg) as kg from {{ ref('silver') }} group by plant_id",
}
ORDERS = """\
Order No,customer_id,status,amount,placed_at,changed_at,exported_at
A1,C1,open,10.00,28/10/2025 05:00,28/10/2025 05:00,n/a
A1,C1,,12.50,28/10/2025 05:00,28/10/2025 07:00,n/a
A2,C1,open,500,28/10/2025 09:00,28/10/2025 09:00,n/a
A3,,deleted,,,28/10/2025 09:00,n/a
A0,C1,open,1,28/10/2025 09:00,28/10/2025 09:00,n/a
"""


def test_the_contracts_and_checks_of_the_reference_pages_build(project):
    for page in ("docs/contracts.md", "docs/checks.md", "docs/teams.md", "docs/changes.md"):
        for file in filter(None, (named_file(text) for _, text in blocks(page))):
            project.write(*file)
    for name, sql in OWN_MODELS.items():
        project.write(f"models/{name}.sql", sql)
    project.sync()
    project.load("customers", "customer_id,region,credit_limit\nC1,North,100\n")
    project.load("orders", ORDERS)
    output = project.build().output
    assert project.rows("select _reason, _dq_warnings from stg_orders order by _line") == [
        ("superseded", []),
        (None, ["has_status"]),
        ("within_credit", []),
        ("deleted", []),
        ("test_order", []),
    ]
    assert project.value("select _owner from quarantine_orders") == "finance"
    assert project.rows("select region, business_day, sales from published_daily_sales") == [
        ("North", date(2025, 10, 27), 12.5)
    ]
    assert project.rows("select plant_id, n, kg from own_report") == [("P1", 1, 5)]
    assert len(re.findall(r"PASS rowledger_\w+", output)) == 5


def headings(page):
    titles = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def test_every_link_of_the_manual_leads_somewhere():
    pages = [REPOSITORY / "README.md", *(REPOSITORY / "docs").glob("*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
    anchors = [
        (page.parent / file if file else page, name)
        for page in pages
        for file, name in re.findall(r"\]\(([\w./-]*)#([^)]+)", page.read_text())
    ]
    assert [(file.name, name) for file, name in anchors if name not in headings(file)] == []
    assert {page.name for page in pages[1:]} <= {link.removeprefix("docs/") for page, link in links if page == pages[0]}
