"""Four real files, children first."""

from decimal import Decimal

import pytest
from support.project import REPOSITORY

FILES = REPOSITORY.parent / "shared" / "data" / "northwind"
CONTRACTS = {
    "order_details": """
        key: [order_id, product_id]
        columns:
          order_id: {type: integer, references: {to: orders.order_id, accepted: true}}
          product_id: {type: integer, references: {to: products.product_id, accepted: true}}
          unit_price: decimal(9,2)
          quantity: integer
          discount: decimal(3,2)
        lookups:
          order: {to: orders, by: {order_id: order_id}}
        derived:
          order_day: order.business_day
        reports:
          revenue:
            grain: [order_day]
            measures:
              revenue: sum(unit_price * quantity * (1 - discount))
    """,
    "orders": """
        key: [order_id]
        business_day: order_date
        null_values: ["NULL"]
        columns:
          order_id: integer
          customer_id: {type: text, references: {to: customers.customer_id, accepted: true}}
          order_date: timestamp
          freight: decimal(9,2)
          ship_country: text
        derived:
          month: cast(date_trunc('month', business_day) as date)
        reports:
          freight:
            grain: [ship_country, month]
            measures:
              freight: sum(freight)
    """,
    "products": {"key": ["product_id"], "columns": {"product_id": "integer", "product_name": "text"}},
    "customers": {"key": ["customer_id"], "null_values": ["NULL"], "columns": {"customer_id": "text", "city": "text"}},
}


@pytest.mark.both_engines
@pytest.mark.skipif(not FILES.is_dir(), reason="../shared/data/northwind is absent")
@pytest.mark.long
def test_northwind_loaded_children_first_gives_the_known_answers(project):
    for entity, contract in CONTRACTS.items():
        project.contract(entity, contract)
    project.sync()
    project.load("order_details", FILES / "order-details.csv")
    project.load("orders", FILES / "orders.csv")
    output = project.build().output
    assert "order_details: 2155 = 0 accepted + 2155 quarantined + 0 excluded  PASS" in output.replace(",", "")

    project.load("products", FILES / "products.csv")
    project.load("customers", FILES / "customers.csv")
    output = project.build().output.replace(",", "")
    assert "customers: 91 = 67 accepted + 24 quarantined + 0 excluded  PASS" in output
    assert "products: 77 = 77 accepted + 0 quarantined + 0 excluded  PASS" in output
    assert "orders: 830 = 654 accepted + 176 quarantined + 0 excluded  PASS" in output
    assert "order_details: 2155 = 1716 accepted + 439 quarantined + 0 excluded  PASS" in output
    assert {entity: project.column(f"select distinct _reason from quarantine_{entity}") for entity in CONTRACTS} == {
        "order_details": ["unknown_order_id"],
        "orders": ["malformed_row"],
        "products": [],
        "customers": ["malformed_row"],
    }
    assert project.rows("select count(*), sum(freight) from published_freight") == [(275, Decimal("54835.77"))]
    assert project.rows("select count(*), sum(revenue) from published_revenue") == [(429, Decimal("1046245.1605"))]
    attempts = project.rows("select _attempt, _outcome, count(*) from ledger_order_details group by 1, 2 order by 1")
    assert attempts == [(1, "quarantined", 2155), (2, "accepted", 1716)]
