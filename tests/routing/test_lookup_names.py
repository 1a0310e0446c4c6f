"""The name of a lookup changes no value."""

import pytest

NAMES = ["held", "found", "known", "several"]
PRICES = {
    "key": ["product"],
    "on_change": "latest",
    "sequence_by": "arrival",
    "columns": {"product": "text", "crates": "integer"},
}


@pytest.mark.both_engines
def test_a_lookup_named_like_one_of_the_builds_flags_keeps_its_values_and_follows_its_parent(project):
    """Each reads a measure named like another lookup or a reference. DuckDB hashes a sum of 0 as it does one of -1."""
    by_product = {"to": "prices", "by": {"product": "product"}}
    summed = by_product | {"required": False, "measures": {"product": "sum(crates)", "listed": "sum(crates)"}}
    sales = {
        "key": ["ticket"],
        "columns": {"ticket": "text", "product": {"type": "text", "references": "prices.product"}},
        "lookups": {"listed": by_product | {"required": True}} | dict.fromkeys(NAMES, summed),
        "derived": {f"{name}_crates": f"{name}.product + {name}.listed" for name in NAMES} | {"item": "listed.product"},
    }
    project.contract("prices", PRICES)
    project.contract("sales", sales)
    project.sync()
    project.load("sales", "ticket,product\nT1,ash\n")
    for day, crates in enumerate([0, -1, 7], 1):
        project.load("prices", f"product,crates\nash,{crates}\n", arrived_at=f"2025-10-0{day}T08:00:00Z")
        project.build()
        columns = ", ".join(f"{name}_crates" for name in NAMES)
        assert project.rows(f"select {columns} from silver_sales") == [(2 * crates,) * 4]
