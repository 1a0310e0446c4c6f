"""Projects that an earlier release makes, from git's history."""

import io
import subprocess
import sys
import tarfile

import pytest

from support.commands import plain_environment
from support.project import REPOSITORY, Project

FIRST, SECOND = "a269e37", "b9e8606"
"""The commits of 0.1.0 and 0.2.0."""


class Released(Project):
    """A project whose commands are those of the release. Its `init` copies the release's macros in."""

    def __init__(self, root, source):
        super().__init__(root)
        self.env = {"ROWLEDGER_NO_SYNC": "1"}
        self.source = source

    def cli(self, *args, **_):
        variables = plain_environment() | self.env | {"PYTHONPATH": str(self.source / "src")}
        command = [sys.executable, "-m", "rowledger", *map(str, args)]
        result = subprocess.run(command, cwd=self.root, env=variables, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stdout + result.stderr

    def decide(self, decision, *words, note="Checked on paper"):
        self.cli(decision, "loads", *words, "--by", "Ines", "--note", note)

    def id_of(self, ticket):
        return self.value(f"select raw_row_id from quarantine_loads where ticket = '{ticket}'")


def unpacked(commit, folder):
    try:
        archive = subprocess.run(["git", "archive", commit], cwd=REPOSITORY, capture_output=True, check=True).stdout
    except (FileNotFoundError, subprocess.CalledProcessError):
        pytest.skip(f"git, or the commit {commit}, is not here")
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    # The first release had no dbt plugin. This hides the installed one from its commands.
    if not (folder / "src/dbt_rowledger").exists():
        (folder / "src/dbt_rowledger.py").touch()
    return folder
