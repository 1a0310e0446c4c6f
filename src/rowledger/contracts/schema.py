"""The JSON schema that editors check a contract by. `python -m rowledger.contracts.schema` prints it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from rowledger.contracts.spec import ContractSpec


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema_text() -> str:
    contract = ContractSpec.model_json_schema(ref_template="#/definitions/{model}", schema_generator=_Untitled)
    definitions = {**contract.pop("$defs"), "ContractSpec": contract}
    model: dict[str, Any] = {"$ref": "#/definitions/ContractSpec"}
    for key in ("rowledger", "meta", "config"):
        model = {"type": "object", "properties": {key: model}}
    schema = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A rowledger contract",
        "type": "object",
        "properties": {"models": {"type": "array", "items": model}},
        "definitions": definitions,
    }
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


if __name__ == "__main__":
    print(schema_text(), end="")
