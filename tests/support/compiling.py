"""Compile contracts with no dbt."""

import tempfile
from pathlib import Path

import pytest

from rowledger.contracts.entities import compile_entities
from rowledger.contracts.files import find_written
from rowledger.contracts.variables import Variables
from rowledger.errors import UserError
from rowledger.project import Project as Folder
from support.project import Project


def compiled(**contracts):
    """The entities that these contracts give. A contract's first key is on line 6 of models/<entity>.yml."""
    with tempfile.TemporaryDirectory() as root, pytest.MonkeyPatch.context() as patch:
        patch.chdir(root)
        for entity, keys in contracts.items():
            Project(root).contract(entity, keys)
        project = Folder(Path(), {"name": "plant"})
        return compile_entities(find_written(project), Variables(project))


def mistake_in(**contracts):
    with pytest.raises(UserError) as refusal:
        compiled(**contracts)
    return str(refusal.value)
