from decimal import Decimal

from loading.offline import REAL_FILES, needs_real_files

# entity: files, deliveries, and those that are malformed or have no weight
JOBS = {
    "loads": ("weighbridge/*.csv", 26_157, 1_048),
    "tickets": ("weighbridge/*.xlsx", 500, 3),
    "retail": ("retail/*.csv", 42_481, 0),
    "customers": ("northwind/customers.csv", 91, 24),
    "products": ("northwind/products.csv", 77, 0),
    "orders": ("northwind/orders.csv", 830, 176),
    "order_details": ("northwind/order-details.csv", 2_155, 0),
    "spending": ("spending/*.csv", 367, 0),
}


@needs_real_files
def test_every_real_job_passes_as_drafted_with_only_its_broken_lines_in_quarantine(project):
    for entity, (pattern, _, _) in JOBS.items():
        files = sorted(REAL_FILES.glob(pattern))
        project.cli("new", entity, *files)
        project.cli("load", entity, *files)
    output = project.build().output.replace(",", "")
    for entity, (_, deliveries, broken) in JOBS.items():
        replays = 19 if entity == "spending" else 0
        accepted = deliveries - broken - replays
        assert (
            f"{entity}: {deliveries} = {accepted} accepted + {broken} quarantined + {replays} excluded  PASS" in output
        )
    assert project.value("select sum(quantity * unit_price) from silver_retail") == Decimal("748957.02")
    assert project.value("select sum(freight) from silver_orders") == Decimal("54835.77")
