"""A parent and a child, for the tests of this folder."""

PLANTS = {
    "key": ["plant"],
    "on_change": "latest",
    "sequence_by": "arrival",
    "columns": {"plant": "text", "rate": "integer"},
}
LOADS = {
    "key": ["id"],
    "business_day": "day",
    "columns": {"id": "text", "plant": {"type": "text", "references": "plants.plant"}, "day": "date", "kg": "integer"},
    "lookups": {"site": {"to": "plants", "by": {"plant": "plant"}}},
    "derived": {"fee": "kg * site.rate"},
    "rules": {"heavy": "kg > 0"},
    "reports": {"daily": {"grain": ["day"], "measures": {"kg": "sum(kg)", "fee": "sum(fee)"}}},
}
STRICTER = LOADS | {"rules": {"heavy": "kg > 10"}}
REPORTS = {"plants": {}, "loads": {"daily": (["day"], ["kg", "fee"])}}
HEADER = "id,plant,day,kg\n"


def id_of(project, load):
    return project.value(f"select raw_row_id from bronze_loads where id = '{load}'")
