"""Full extracts, as files and as a table that is updated in place."""

import json

import pytest
from support.previews import previewed

COLUMNS = {"id": "text", "plant": "text", "owed": "integer"}
HEADER = "id,plant,owed\n"


def vendors(entity="vendors", **keys):
    reports = {f"{entity}_owed": {"measures": {"owed": "sum(owed)"}}}
    return {"key": ["id"], "full_extract": True, "columns": COLUMNS, "reports": reports} | keys


def listed(project, text, day, *flags, entity="vendors", name="list.csv"):
    content = HEADER + "".join(f"{line}\n" for line in text.split())
    return project.load(entity, content, *flags, name=name, arrived_at=day and f"2025-10-{day:02}T00:00:00Z")


def silver(project, entity="vendors"):
    return dict(project.rows(f"select id, owed from silver_{entity}"))


@pytest.mark.long
def test_an_empty_list_is_held_until_it_is_accepted_and_explain_names_it(project):
    project.contract("vendors", vendors())
    project.contract("plants", vendors("plants", full_extract={"within": ["plant"]}))
    listed(project, "A,P1,1 B,P1,2 C,P2,4", 1)
    listed(project, "A,P1,1 B,P1,2 C,P2,4 D,P2,8 E,P2,16", 1, entity="plants")
    listed(project, "A,P1,1", 2, entity="plants")
    project.build()
    assert silver(project, "plants") == {"A": 1, "C": 4, "D": 8, "E": 16}

    listed(project, "", 2, name="empty.csv")
    listed(project, "C,P2,4", 3, entity="plants")
    assert "1 batch is landed but not built" in project.cli("status", "vendors").output
    with previewed(project, {entity: {f"{entity}_owed": ([], ["owed"])} for entity in ("vendors", "plants")}) as said:
        output = project.build(ok=False).output
        project.dbt("run", "--select", "gold_vendors_owed", "gold_plants_owed", ok=False)
    assert said["vendors"]["held_by"] == said["plants"]["held_by"] == ["mass_removal"]
    assert "empty.csv removes 3 of 3 keys" in output and "removes 2 of 3 keys" in output
    assert project.value("select owed from published_vendors_owed") == 7

    project.cli("accept", "vendors", "--batch", "empty.csv", "--note", "All were paid")
    project.cli(
        "withdraw", "plants", "--batch", project.value("select max(_batch_id) from bronze_plants"), "--note", "Cut"
    )
    listed(project, "A,P1,1", 3)
    project.build()
    assert (silver(project), len(silver(project, "plants"))) == ({"A": 1}, 4)
    assert "removed by  empty.csv" in project.cli("explain", "vendors", "id=B").output


def test_a_list_keeps_its_place_when_it_is_replaced_and_a_bad_line_is_one_open_item(project):
    project.contract("vendors", vendors())
    listed(project, "A,P1,1 B,P1,2 C,P1,4", 1)
    listed(project, "A,P1,1 B,P1,2 C,P1,4", 4)
    assert "skipped" in listed(project, "A,P1,1 B,P1,2 C,P1,4", 4).output
    listed(project, "A,P1,9 B,P1,2", 2, name="wrong.csv")
    listed(project, "A,P1,8 B,P1,2", None, "--replaces", "wrong.csv", "--note", "Resent", name="right.csv")
    for day in (5, 6):
        listed(project, "A,P1,x B,P1,2 ,P1,5", day)
    assert "list.csv removes nothing while it has an open line" in project.build().output
    assert silver(project) == {"A": 1, "B": 2, "C": 4}
    assert project.rows(
        "select owed, day(_valid_from), day(_valid_to) from history_vendors where id = 'A' order by 2"
    ) == [
        (1, 1, 2),
        (8, 2, 4),
        (1, 4, None),
    ]
    open_items = "select id, day(_arrived_at), day(_due_at) from quarantine_vendors where _status = 'open' order by id"
    assert project.rows(open_items) == [("", 6, 13), ("A", 6, 12)]
    (status,) = json.loads(project.cli("status", "--json").stdout)["entities"]
    assert status["held_back"]["open"] == 2
    project.cli("report")

    project.cli("repair", "vendors", "--reason", "invalid_owed", "owed=3", "--note", "Asked")
    project.cli("waive", "vendors", "--reason", "missing_id", "--note", "A blank")
    listed(project, "A,P1,x B,P1,2 ,P1,5", 7)
    project.build()
    assert (silver(project), project.rows(open_items)) == ({"A": 3, "B": 2}, [])


@pytest.mark.both_engines
@pytest.mark.long
def test_a_table_that_is_updated_in_place_is_followed(project):
    def holds(*rows):
        project.execute("delete from erp", *(f"insert into erp values ({row})" for row in rows))

    def status():
        return dict(project.rows("select coalesce(id, '?') || owed, _status from quarantine_vendors"))

    project.execute("create table erp (id string, plant string, owed string)")
    project.write("models/erp.yml", 'sources: [{name: erp, schema: "{{ target.schema }}", tables: [{name: erp}]}]')
    project.contract("vendors", vendors(**{"from": "source('erp', 'erp')"}))
    a, b, c, d = "'A', 'P1', '1'", "'B', 'P1', '2'", "'C', 'P1', '4'", "'D', 'P1', 'x'"
    holds(a, b, c, d, "null, 'P1', '16'")
    project.build()

    holds("'A', 'P1', '32'", c, "'D', 'P1', '8'", "'E', 'P1', '16'")
    with previewed(project, {"vendors": {"vendors_owed": ([], ["owed"])}}):
        project.build()
    assert (silver(project), status()) == ({"A": 32, "C": 4, "D": 8, "E": 16}, {"Dx": "replaced", "?16": "replaced"})
    assert project.column("select id from excluded_vendors where _reason = 'removed'") == ["B"]
    assert project.value("select count(*) from bronze_vendors") == 10

    if project.engine == "duckdb":
        holds()
        assert "removes 4 of 4 keys" in project.build(ok=False).output
        batch = project.value("select max(_batch_id) from bronze_vendors")
        project.cli("withdraw", "vendors", "--batch", batch, "--note", "The copy failed")
        holds(a, b, c, "'D', 'P1', '8'", "'E', 'P1', '16'")
        project.build()
        assert silver(project) == {"A": 1, "B": 2, "C": 4, "D": 8, "E": 16}
        project.build()
        assert project.value("select count(*) from bronze_vendors") == 16
        assert "out of date" not in project.cli("status").output
        project.execute("insert into erp values ('A', 'P1', '99'), ('C', 'P1', '77'), ('E', 'P1', '55')")
        project.build()
        assert silver(project) == {"A": 1, "B": 2, "C": 4, "D": 8, "E": 16}
        project.contract("vendors", vendors(**{"from": "source('erp', 'erp')"}) | {"full_extract": {"within": "plant"}})
        holds()
        assert "8 of its rows are gone from the source and still count" in project.build().output


@pytest.mark.long
def test_a_removal_or_a_backdated_price_that_changes_a_closed_day_is_held(project):
    dated = {"key": ["id"], "business_day": "day", "columns": {"id": "text", "day": "date"}}
    price = {"to": "prices", "as_of": {"at": "business_day", "from": "day"}, "required": True}
    project.contract("prices", {"key": ["day"], "columns": {"day": "date", "price": "integer"}})
    project.contract("tickets", dated | {"lookups": {"tariff": price}, "derived": {"price": "tariff.price"}})
    project.contract("orders", dated | {"full_extract": True})
    project.load("prices", "day,price\n2025-10-01,5\n", name="prices.csv")
    for entity in ("tickets", "orders"):
        project.load(entity, "id,day\nA,2025-10-27\nB,2025-10-28\nC,2025-10-28\n")
    project.build()
    assert "(prices.csv, line 2): day=2025-10-01" in project.cli("explain", "tickets", "id=A").output
    for entity in ("tickets", "orders"):
        project.cli("close", entity, "2025-10-27", "2025-10-27", "--source-complete", "--note", "Signed")
        project.dbt("seed")
    project.load("prices", "day,price\n2025-10-20,6\n")
    project.load("orders", "id,day\nB,2025-10-28\nC,2025-10-28\n")
    output = project.build(ok=False).output
    assert "tickets: hold: closed_days_unchanged" in output and "orders: hold: closed_days_unchanged" in output


@pytest.mark.long
def test_the_example_prices_each_purchase_on_its_day_and_follows_its_vendor_list(example):
    example.with_only("buying").build()
    assert example.rows("select vendor_id, cost from published_spend_by_vendor order by 1") == [
        ("V2", 315),
        ("V3", 505),
    ]
    assert example.rows("select note_id, _reason from quarantine_purchases") == [("N4", "missing_price")]
    vendors = "seeds/buying/vendor_list.csv"
    example.write(vendors, example.read(vendors).replace("V1,Alder Salvage\n", ""))
    example.build()
    assert example.column("select vendor_id from history_vendors where _valid_to is not null") == ["V1"]
