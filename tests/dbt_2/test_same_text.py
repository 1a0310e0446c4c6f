"""The macros that work on users' text give the same on dbt 2 as on dbt-core, and what Python gives."""

import json
import random
import re

from rowledger.contracts.placeholders import jinja
from rowledger.output.terminal import printable
from rowledger.values.headers import snake_case

PIECES = [
    *"aZ9 _-'\"\\\n\t%#;éß²中😀\x1b\x7f\x85\xa0\u202e\U000e0001",
    "{",
    "}",
    "{0}",
    "{1}",
    "{{",
    "माल",
    "\\u0041",
    "ID",
    "--",
]
CALLS = (
    "[text, rowledger._printable(text), rowledger._snake_case(text), rowledger._each('{0}|{1}', [text], 'b')[0], read]"
)
TIMES = {
    "2025-10-28": "2025-10-28T00:00:00.000000Z",
    "2025-10-28 06:00": "2025-10-28T06:00:00.000000Z",
    "2025-01-01T01:02:03.5+0530": "2024-12-31T19:32:03.500000Z",
    "2024-02-28T23:59:59.1234567-01": "2024-02-29T00:59:59.123456Z",
}


def test_awkward_texts_and_times(project):
    chance = random.Random(1)
    texts = ["".join(chance.choices(PIECES, k=chance.randint(1, 6))) for _ in range(300)]
    model = f"""{{% for text in {jinja(texts)} if execute %}}
        {{% set read = rowledger._rows('select ' ~ rowledger.literal(text) ~ ' as text')[0].text %}}
        {{% do print('@' ~ rowledger._json({CALLS})) %}}
    {{% endfor %}}
    {{% do print('@' ~ rowledger._json(rowledger._map(rowledger._utc, {jinja(list(TIMES))}))) if execute %}}
    select 1 as one"""
    project.write("models/texts.sql", model)
    project.on_dbt_2 = False
    first, second = (re.findall("(?m)^@(.*)", run("run").stdout) for run in (project.dbt, project.dbt_2))
    assert first == second
    expected = [[text, printable(text).replace("\t", "\\t"), snake_case(text), f"{text}|b", text] for text in texts]
    assert list(map(json.loads, second)) == [*expected, list(TIMES.values())]
