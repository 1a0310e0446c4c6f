import json

import pytest
from loading.desk import REAL_FILES, needs_real_files

RECORDS = [{"id": "A", "kg": 1}, {"id": "B", "kg": 2}]
ORDERS = [
    {"id": "O1", "lines": [{"id": "A", "kg": 1}, {"id": "B", "kg": 2}], "name": "Acme", "@odata.etag": "x"},
    {"id": "O2", "name": "Bolt", "lines": []},
]


@pytest.mark.parametrize("indent", [None, 1])
@pytest.mark.parametrize(
    "page",
    [
        {"@odata.context": "x", "value": RECORDS},
        {"data": RECORDS, "included": [{"id": "other", "kg": 9}], "errors": []},
        {"count": 2, "tickets": RECORDS, "tags": ["a"]},
        {"d": {"results": RECORDS}},
    ],
)
def test_the_records_of_an_envelope_are_the_deliveries(desk, page, indent):
    batch = desk.load(json.dumps(page, indent=indent))
    assert (batch["id"], batch["kg"], batch.notes["columns"]) == (["A", "B"], ["1", "2"], ["id", "kg"])


def test_an_object_that_fits_the_contract_itself_is_one_record(desk):
    assert desk.load(json.dumps({"id": "O1", "name": "Acme", "kg": 3, "lines": RECORDS}))["kg"] == ["3"]


def test_a_page_may_be_longer_than_a_record_may(desk, monkeypatch):
    monkeypatch.setattr("rowledger.readers.limits.LINE_BYTES", 1000)
    batch = desk.load(json.dumps({"value": [{"id": n, "kg": 1} for n in range(20_000)]}))
    assert (len(set(batch["id"])), batch["_place"][-1]) == (20_000, 20_000)


def test_an_empty_page_is_an_empty_batch(desk):
    assert desk.load('{"@odata.context": "x", "value": []}').notes["deliveries"] == 0


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        ('{"error": {"code": "BadRequest", "message": "No such field"}}', [], "an error from the API"),
        ('{"errors": [{"message": "Denied"}], "data": []}', [], "Denied"),
        ('{"error": "invalid_grant"}', ["--records", "value"], "invalid_grant"),
        (json.dumps({"a": RECORDS, "b": RECORDS}), [], "any of a, b. Name one with --records"),
        (json.dumps({"value": RECORDS * 2})[:-9], [], "cut off"),
        (json.dumps({"value": ORDERS}), ["--records", "value.Lines"], "no record is under Lines"),
    ],
)
def test_a_page_with_no_sure_records_is_refused(desk, content, flags, cause):
    assert cause in desk.refusal(content, *flags)


@pytest.mark.parametrize(
    ("content", "path"),
    [
        (json.dumps({"value": ORDERS}), "value.lines"),
        (json.dumps(ORDERS), "lines"),
        ("\n".join(map(json.dumps, ORDERS)), "lines"),
    ],
)
def test_nested_records_have_their_parents_plain_fields_beside_them(desk, content, path):
    batch = desk.load(content, "--records", path)
    assert batch.table.select(batch.notes["columns"]).to_pylist() == [
        {"id": "A", "kg": "1", "parent_id": "O1", "name": "Acme"},
        {"id": "B", "kg": "2", "parent_id": "O1", "name": "Acme"},
    ]
    assert "1 parent has nothing under lines" in desk.said


@pytest.mark.parametrize(("aliases", "value"), [([], "key"), (["vendor.id"], "path")])
def test_a_path_feeds_a_column_but_gives_way_to_a_key_unless_it_is_the_alias(desk, aliases, value):
    desk.contract({"vendor_id": {"type": "text", "aliases": aliases}})
    assert desk.load('[{"vendor": {"id": "path"}}]')["vendor_id"] == ["path"]
    assert desk.load('[{"vendorId": "key", "vendor": {"id": "path"}}]')["vendor_id"] == [value]


def test_pages_land_as_one_batch_and_a_last_page_that_points_on_is_told(desk):
    first = desk.write("1.json", json.dumps({"value": RECORDS, "@odata.nextLink": "more"}))
    second = desk.write("2.json", json.dumps({"value": [{"id": "C", "kg": 3, "name": "x"}]}))
    assert "Warning" not in desk.run("load", "loads", first, second, "--one-batch")
    (batch,) = desk.batches()
    assert (batch["id"], batch["_line"], batch["name"]) == (["A", "B", "C"], [1, 1, 2], [None, None, "x"])
    assert "skipped" in desk.run("load", "loads", first, second, "--one-batch")
    assert "would count twice" in desk.run("load", "loads", first, first, "--one-batch", code=1)
    assert "1.json: this page points to a next one (@odata.nextLink)" in desk.run("load", "loads", second, first)


@pytest.mark.parametrize(
    ("given", "told"),
    [("1", [True]), ("1 2", [True, False]), ("1 2 --one-batch", [False]), ("2 1 --one-batch", [False])],
)
def test_a_full_extract_that_points_to_a_next_page_is_held(desk, given, told):
    desk.contract({"id": "text", "kg": "integer"}, key=["id"], full_extract=True)
    pages = {
        "1": desk.write("1.json", json.dumps({"value": RECORDS, "@odata.nextLink": "more"})),
        "2": desk.write("2.json", json.dumps({"value": [{"id": "C", "kg": 3}]})),
    }
    said = desk.run("load", "loads", *(pages.get(word, word) for word in given.split()))
    assert [bool(batch.found("missing_pages")) for batch in desk.batches()] == told
    assert "load them too" not in said


@pytest.mark.parametrize(("stated", "told"), [(3, False), (5, True)])
def test_pages_that_hold_fewer_records_than_they_say_are_told(desk, stated, told):
    first = desk.write("1.json", json.dumps({"@odata.count": stated, "value": RECORDS}))
    last = desk.write("3.json", json.dumps({"@odata.count": stated, "value": [{"id": "C", "kg": 3}]}))
    said = desk.run("load", "loads", first, last, "--one-batch")
    assert (f"the pages hold 3 records, and the API says that there are {stated}" in said) is told


@needs_real_files
def test_the_pages_of_business_central(desk):
    desk.contract({"id": "text", "number": "text", "balance_due": "decimal(12,2)"})
    folder = REAL_FILES / "business-central"
    desk.run("load", "loads", *sorted(folder.glob("customers_*")), "--one-batch")
    assert desk.batches()[0]["balance_due"] == ["0", "3036.6"]
    assert "Could not find a property" in desk.refusal((folder / "balance-sheets_error-since.json").read_bytes())
