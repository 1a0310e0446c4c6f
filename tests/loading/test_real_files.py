import pytest
from loading.offline import REAL_FILES, needs_real_files

SPENDING = {
    "date": {"type": "date", "aliases": ["Transaction Date", "Payment Date"]},
    "supplier": {"type": "text", "aliases": ["Supplier Name"]},
    "amount": {"type": "decimal(12,2)", "aliases": ["Inc VAT (where applicable)", "Invoice total"]},
}


@needs_real_files
@pytest.mark.parametrize(
    ("files", "columns", "deliveries", "malformed"),
    [
        ("weighbridge/*.csv", {"load_weight": "text"}, 26_157, 0),
        ("weighbridge/*.xlsx", {"load_id": "text"}, 500, 0),
        ("retail/*.csv", {"invoice_no": "text"}, 42_481, 0),
        ("northwind/customers.csv", {"customer_id": "text"}, 91, 24),
        ("northwind/products.csv", {"product_id": "text"}, 77, 0),
        ("northwind/orders.csv", {"order_id": "text"}, 830, 176),
        ("northwind/order-details.csv", {"order_id": "text"}, 2_155, 0),
        ("spending/*.csv", SPENDING, 367, 0),
    ],
)
def test_real_files_give_their_known_counts(offline, files, columns, deliveries, malformed):
    offline.contract(columns)
    assert "not in the file" not in offline.run("load", "loads", *sorted(REAL_FILES.glob(files)))
    batches = offline.batches()
    assert sum(len(batch.table) for batch in batches) == deliveries
    assert sum(text is not None for batch in batches for text in batch["_raw_text"]) == malformed
