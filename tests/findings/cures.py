"""Each line of each cure ends its finding, when it is run as `status` prints it.

pytest takes this file only when it is named, as by `make test-cures`.
"""

import json
import re
import shlex

import pytest
from findings.cases import DAY, GROUPS, SELECTED, Stage

from rowledger.findings import catalogue

CASES = {entity: case for cases in GROUPS.values() for entity, case in cases.items()}


def name_of(entity):
    return entity.partition("__")[0]


def printed_cures(project):
    """Return {entity: {line of its finding's cure: that line as printed}}."""
    found = {}
    for one in json.loads(project.cli("status", "--json", ok=None).stdout)["entities"]:
        name = name_of(one["entity"])
        for finding in one["findings"]:
            if finding["name"].partition(":")[0] == name and finding["level"] == catalogue()[name].level:
                patterns = [
                    re.sub("[A-Z]{2,}", r"\\S+", re.escape(line.replace("`", ""))) for line in catalogue()[name].cure
                ]
                lines = finding["cure"].splitlines()
                found[one["entity"]] = {
                    n: line for n, pattern in enumerate(patterns) for line in lines if re.fullmatch(pattern, line)
                }
    return found


def commands_in(line):
    found = re.search(r": ((?:rowledger|dbt|alter) .*)", line)
    return found[1].split(" && ") if found else []


def follow(stage, number, line):
    """Do what a line says, and return the dbt commands that it names."""
    file = f"again.{'json' if stage.case.file.startswith('{') else 'csv'}"
    filled = {"FILE": file, "FILES": file, "COLUMN=VALUE": stage.case.values, "NAME": "Carla", "FROM": DAY, "TO": DAY}
    filled["PERIOD"] = "2025-11"
    stage.project.write(file, stage.case.file)
    for command in commands_in(line):
        program, *words = (filled.get(word, word) for word in shlex.split(command))
        if program == "alter":
            stage.project.execute(command)
        elif program == "rowledger":
            stage.project.cli(*words, ok=None if words[0] == "status" else True)
    if number in stage.case.by_hand:
        stage.case.by_hand[number](stage)
    return {command for command in commands_in(line) if command.startswith("dbt")}


def outcomes(project, group):
    """Return {(entity, line of its cure): whether the finding is still open after it}."""
    stages = [Stage(project, entity, case) for entity, case in GROUPS[group].items()]
    for stage in (stage for stage in stages if stage.case.first):
        stage.contract()
    for phase, selected in (("first", ()), ("then", SELECTED.get(group, ())), ("last", None)):
        steps = [(step, stage) for stage in stages for step in getattr(stage.case, phase)]
        for step, stage in steps:
            step(stage)
        if steps and selected is not None:
            project.build(*(["--select", *selected] if selected else []), ok=None)
    cures = {
        entity: [(n, line) for n, line in lines.items() if commands_in(line) or n in CASES[entity].by_hand]
        for entity, lines in printed_cures(project).items()
    }
    still_open = {}
    for turn in range(max(map(len, cures.values()))):
        tried, copy = {entity: lines[turn] for entity, lines in cures.items() if lines[turn:]}, project.copy()
        named = {dbt for entity, cure in tried.items() for dbt in follow(Stage(copy, entity, CASES[entity]), *cure)}
        # A later turn has few entities left, and builds only those.
        selection = ["--select", *(f"+rowledger_checked_{entity}" for entity in tried)] if turn else []
        copy.dbt(*max(named, key=len, default="dbt build").split()[1:], *selection, ok=None)
        after = printed_cures(copy)
        still_open |= {(entity, number): entity in after for entity, (number, _) in tried.items()}
    return still_open


@pytest.mark.parametrize("group", GROUPS)
def test_every_line_of_a_cure_ends_its_finding(project, group):
    still_open, names = outcomes(project, group), set(map(name_of, GROUPS[group]))
    assert [cure for cure, is_open in still_open.items() if is_open] == []
    run = {(name_of(entity), line) for entity, line in still_open}
    assert {(name, line) for name in names for line in range(len(catalogue()[name].cure))} - run == set()
