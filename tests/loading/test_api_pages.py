import json

import pytest
from loading.offline import REAL_FILES, needs_real_files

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
def test_the_records_of_an_envelope_are_the_deliveries(offline, page, indent):
    batch = offline.load(json.dumps(page, indent=indent))
    assert (batch["id"], batch["kg"], batch.notes["columns"]) == (["A", "B"], ["1", "2"], ["id", "kg"])


def test_an_object_that_fits_the_contract_itself_is_one_record(offline):
    assert offline.load(json.dumps({"id": "O1", "name": "Acme", "kg": 3, "lines": RECORDS}))["kg"] == ["3"]


def test_a_page_may_be_longer_than_a_record_may(offline, monkeypatch):
    monkeypatch.setattr("rowledger.readers.limits.LINE_BYTES", 1000)
    batch = offline.load(json.dumps({"value": [{"id": n, "kg": 1} for n in range(20_000)]}))
    assert (len(set(batch["id"])), batch["_place"][-1]) == (20_000, 20_000)


def test_an_empty_page_is_an_empty_batch(offline):
    assert offline.load('{"@odata.context": "x", "value": []}').notes["deliveries"] == 0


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
def test_a_page_with_no_sure_records_is_refused(offline, content, flags, cause):
    assert cause in offline.refusal(content, *flags)


@pytest.mark.parametrize(
    ("content", "path"),
    [
        (json.dumps({"value": ORDERS}), "value.lines"),
        (json.dumps(ORDERS), "lines"),
        ("\n".join(map(json.dumps, ORDERS)), "lines"),
    ],
)
def test_nested_records_have_their_parents_plain_fields_beside_them(offline, content, path):
    batch = offline.load(content, "--records", path)
    assert batch.table.select(batch.notes["columns"]).to_pylist() == [
        {"id": "A", "kg": "1", "parent_id": "O1", "name": "Acme"},
        {"id": "B", "kg": "2", "parent_id": "O1", "name": "Acme"},
    ]
    assert "1 parent has nothing under lines" in offline.said


@pytest.mark.parametrize(("aliases", "value"), [([], "key"), (["vendor.id"], "path")])
def test_a_path_feeds_a_column_but_gives_way_to_a_key_unless_it_is_the_alias(offline, aliases, value):
    offline.contract({"vendor_id": {"type": "text", "aliases": aliases}})
    assert offline.load('[{"vendor": {"id": "path"}}]')["vendor_id"] == ["path"]
    assert offline.load('[{"vendorId": "key", "vendor": {"id": "path"}}]')["vendor_id"] == [value]


def test_pages_land_as_one_batch_and_a_last_page_that_points_on_is_told(offline):
    first = offline.write("1.json", json.dumps({"value": RECORDS, "@odata.nextLink": "more"}))
    second = offline.write("2.json", json.dumps({"value": [{"id": "C", "kg": 3, "name": "x"}]}))
    assert "Warning" not in offline.run("load", "loads", first, second, "--one-batch")
    (batch,) = offline.batches()
    assert (batch["id"], batch["_line"], batch["name"]) == (["A", "B", "C"], [1, 1, 2], [None, None, "x"])
    assert "skipped" in offline.run("load", "loads", first, second, "--one-batch")
    assert "would count twice" in offline.run("load", "loads", first, first, "--one-batch", code=1)
    assert "1.json: this page points to a next one (@odata.nextLink)" in offline.run("load", "loads", second, first)


@pytest.mark.parametrize(
    ("given", "told"),
    [("1", [True]), ("1 2", [True, False]), ("1 2 --one-batch", [False]), ("2 1 --one-batch", [False])],
)
def test_a_full_extract_that_points_to_a_next_page_is_held(offline, given, told):
    offline.contract({"id": "text", "kg": "integer"}, key=["id"], full_extract=True)
    pages = {
        "1": offline.write("1.json", json.dumps({"value": RECORDS, "@odata.nextLink": "more"})),
        "2": offline.write("2.json", json.dumps({"value": [{"id": "C", "kg": 3}]})),
    }
    said = offline.run("load", "loads", *(pages.get(word, word) for word in given.split()))
    assert [bool(batch.found("missing_pages")) for batch in offline.batches()] == told
    assert "load them too" not in said


@pytest.mark.parametrize(("stated", "told"), [(3, False), (5, True)])
def test_pages_that_hold_fewer_records_than_they_say_are_told(offline, stated, told):
    first = offline.write("1.json", json.dumps({"@odata.count": stated, "value": RECORDS}))
    last = offline.write("3.json", json.dumps({"@odata.count": stated, "value": [{"id": "C", "kg": 3}]}))
    said = offline.run("load", "loads", first, last, "--one-batch")
    assert (f"the pages hold 3 records, and the API says that there are {stated}" in said) is told


def linked_page(number, link, last=4):
    """Page `number` of `last`, with two records. Its links have `link` with the place of the page that they name."""
    ids = [7 * number, 7 * number + 3]
    to = {"next": number + 1 if number < last else None, "previous": number - 1 if "back" in link else None}
    links = {key: page and link.format(page=page, skip=2 * page - 2, key=ids[-1]) for key, page in to.items()}
    return json.dumps({"value": [{"id": one, "kg": 1} for one in ids], "@odata.nextLink": links.pop("next"), **links})


@pytest.mark.parametrize(
    ("link", "whole", "with_a_gap"),
    [
        ("loads?$top=2&$skip={skip}", ["1234", "4213"], ["134", "13", "234", "314"]),
        ("loads?%24skiptoken={skip}", ["1234"], ["134"]),
        ("loads?page={page}&per_page=2", ["1234"], ["134", "234"]),
        ("back?page={page}", ["1234"], ["124", "14"]),
        ("back?limit=2&offset={skip}", ["1234"], ["124", "14"]),
        ("loads?$skiptoken={key}", ["1234"], []),
        ("loads?$skiptoken=x{skip}", ["1234"], []),
    ],
)
def test_pages_whose_links_show_a_gap_are_held_and_others_are_asked_for_a_count(offline, link, whole, with_a_gap):
    for given in whole + with_a_gap:
        pages = [offline.write(f"{number}.json", linked_page(int(number), link)) for number in given]
        said = offline.run("load", "loads", *pages, "--one-batch")
        assert ("hold: missing_pages" in said, "$count" in said) == (given in with_a_gap, given in whole), given


@needs_real_files
def test_the_pages_of_business_central(offline):
    offline.contract({"id": "text", "number": "text", "balance_due": "decimal(12,2)"})
    folder = REAL_FILES / "business-central"
    offline.run("load", "loads", *sorted(folder.glob("customers_*")), "--one-batch")
    assert offline.batches()[0]["balance_due"] == ["0", "3036.6"]
    assert "Could not find a property" in offline.refusal((folder / "balance-sheets_error-since.json").read_bytes())
