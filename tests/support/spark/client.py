"""A session on the Spark stand-in."""

import json
import uuid
from datetime import date, datetime
from decimal import Decimal
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

VARIABLE = "ROWLEDGER_TEST_SPARK"
ADDRESS_FILE = "address"
READERS = {
    **dict.fromkeys(["byte", "short", "integer", "long"], int),
    **dict.fromkeys(["float", "double"], float),
    **dict.fromkeys(["timestamp", "timestamp_ntz"], datetime.fromisoformat),
    "binary": bytes.fromhex,
    "date": date.fromisoformat,
    "decimal": Decimal,
}


class SparkError(Exception):
    pass


def type_name(kind):
    return (kind if isinstance(kind, str) else kind["type"]).partition("(")[0]


def read_value(value, kind):
    """Undo java/Values.java."""
    if value is None:
        return None
    match type_name(kind):
        case "array":
            return [read_value(item, kind["elementType"]) for item in value]
        case "map":
            return [(read_value(key, kind["keyType"]), read_value(item, kind["valueType"])) for key, item in value]
        case "struct":
            return {f["name"]: read_value(item, f["type"]) for item, f in zip(value, kind["fields"], strict=True)}
        case name:
            return READERS[name](value) if name in READERS else value


class Session:
    def __init__(self, folder, schema):
        self.folder, self.schema, self.id = Path(folder), schema or "default", str(uuid.uuid4())
        self.address = urlsplit((self.folder / ADDRESS_FILE).read_text())
        self._own_schema = None

    def run(self, sql):
        """Return the columns, as (name, type), and the rows."""
        answer = self._post(sql=sql, schema=self.schema)
        if "error" in answer:
            raise SparkError(answer["error"])
        fields = json.loads(answer["schema"])["fields"]
        rows = [tuple(read_value(v, f["type"]) for v, f in zip(row, fields, strict=True)) for row in answer["rows"]]
        return [(field["name"], type_name(field["type"])) for field in fields], rows

    def own_schema(self):
        if not self._own_schema:
            self._own_schema = f"session_{uuid.UUID(self.id).hex}"
            self.run(f"create schema {self._own_schema}")
        return self._own_schema

    def close(self):
        if self._own_schema:
            self.run(f"drop schema if exists {self._own_schema} cascade")
        self._post()

    def _post(self, **request):
        connection = HTTPConnection(self.address.netloc)
        try:
            connection.request("POST", self.address.path, json.dumps(request | {"session": self.id}).encode())
            return json.load(connection.getresponse())
        finally:
            connection.close()
