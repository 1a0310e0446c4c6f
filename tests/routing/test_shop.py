"""The shop example, against the answer that its generator knows."""

import runpy
from collections import Counter, defaultdict
from decimal import Decimal

import pytest
from support.project import REPOSITORY

SHOP = runpy.run_path(str(REPOSITORY / "scripts" / "shop_seeds.py"))["Shop"]()
LAST_NIGHT = (
    "select _reason, count(*) from quarantine_order_items "
    "where _arrived_at = (select max(_arrived_at) from bronze_order_items) group by _reason"
)


@pytest.fixture(scope="module")
def built(new_project):
    project = new_project(example=True).with_only("shop")
    return project, project.build().output


def test_the_committed_seeds_are_the_generators_output():
    assert {path.name: path.read_text() for path in (REPOSITORY / "seeds" / "shop").glob("*.csv")} == SHOP.seeds()


@pytest.mark.both_engines
@pytest.mark.parametrize("entity", SHOP.entities)
def test_just_the_planted_faults_are_found(built, entity):
    (project, output), deliveries = built, SHOP.entities[entity]
    tagged = project.rows(f"select raw_row_id, _dq_failed_rules, _dq_warnings from stg_{entity} order by raw_row_id")
    assert tagged == [(delivery.raw_row_id, delivery.failed, delivery.warnings) for delivery in deliveries]
    accepted = [delivery.raw_row_id for delivery in SHOP.accepted(entity)]
    assert project.column(f"select raw_row_id from silver_{entity} order by raw_row_id") == accepted
    counts = f"{len(accepted)} accepted + {len(deliveries) - len(accepted)} quarantined + 0 excluded"
    assert f"{entity}: {len(deliveries)} = {counts}  PASS" in output


@pytest.mark.both_engines
def test_an_order_that_fails_only_a_business_rule_is_in_the_valid_half(built):
    structural = {"unknown_customer_id", "held_lines"}
    invalid = [order.raw_row_id for order in SHOP.entities["orders"] if structural & set(order.failed)]
    assert built[0].column("select raw_row_id from bronze_orders_quarantine order by raw_row_id") == invalid
    assert built[0].value("select count(*) from bronze_orders_valid") == len(SHOP.entities["orders"]) - len(invalid)


@pytest.mark.both_engines
def test_the_report_sums_the_accepted_orders(built):
    lines = built[0].rows("select business_day, tier, order_count, gross_sales from published_daily_sales")
    assert {line[:2]: line[2:] for line in lines} == SHOP.daily_sales()


@pytest.mark.both_engines
def test_one_line_says_how_many_order_items_failed_last_night_and_why(built):
    items = SHOP.entities["order_items"]
    failed = [item.failed for item in items if item.failed and item.day == items[-1].day]
    assert dict(built[0].rows(LAST_NIGHT)) == Counter(rules[0] for rules in failed)
    by_rule = built[0].rows(
        "select rule_name, failing_rows from rowledger_rule_failures "
        f"where entity = 'order_items' and batch_id = 'shop-{items[-1].day}'"
    )
    assert dict(by_rule) == Counter(rule for rules in failed for rule in rules)
    assert sum(count for _, count in by_rule) == len(failed) + 1


@pytest.mark.both_engines
@pytest.mark.dbt_1("reads dbt-core's log")
def test_an_order_becomes_its_instalments_to_the_cent(built):
    parts = defaultdict(list)
    for order_id, amount in built[0].rows("select order_id, gross_amount from order_instalments"):
        parts[order_id].append(amount)
    assert {order_id: (len(amounts), sum(amounts)) for order_id, amounts in parts.items()} == {
        order["order_id"]: (int(order["instalments"]), Decimal(order["order_total"]))
        for order in (delivery.values for delivery in SHOP.accepted("orders"))
    }
    assert all(max(amounts) - min(amounts) <= Decimal("0.02") for amounts in parts.values())
    assert "PASS order_instalments_fan_out_balance" in built[1]


def test_a_lost_instalment_fails_the_fan_out_balance(built):
    project = built[0]
    project.execute(
        "create table whole as select * from order_instalments",
        "delete from order_instalments where raw_row_id = 'o001' and instalment = 1",
    )
    project.dbt("test", "--select", "order_instalments_fan_out_balance", "--store-failures", ok=False)
    project.execute("drop table order_instalments", "alter table whole rename to order_instalments")
    failures = "main_dbt_test__audit.order_instalments_fan_out_balance"
    assert project.rows(f"select raw_row_id, problem from {failures}") == [("o001", "too_few")]
