"""The steps of the workflow that `init` writes, run as GitHub would in a project with a source and no credentials."""

import os
import subprocess
import sys
from pathlib import Path

import yaml
from support.commands import plain_environment

from team.plant import STRICTER


def run_job(project, job, variables):
    """Run each step but those that install or post, with an unset repository variable as empty text."""
    steps = yaml.safe_load(project.read(".github/workflows/rowledger.yml"))["jobs"][job]["steps"]
    (step,) = (step for step in steps if "run" in step and not step["run"].startswith(("pip ", "gh ")))
    given = {name: variables.get(name, "") for name in step.get("env", {})}
    given |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "GITHUB_STEP_SUMMARY": "summary",
    }
    options = {"cwd": project.root, "env": plain_environment() | given, "capture_output": True, "text": True}
    return subprocess.run(["bash", "-ec", step["run"]], **options)


def test_check_needs_no_profile_and_fails_on_a_contract_that_is_not_synced(plant):
    plant.write("models/theirs.sql", "select * from {{ source('erp', 'orders') }}")
    (plant.root / "profiles.yml").unlink()
    assert run_job(plant, "check", {}).returncode == 0
    plant.contract("loads", STRICTER)
    assert run_job(plant, "check", {}).returncode == 1


def test_preview_leaves_the_profiles_defaults_where_a_variable_is_unset(plant):
    schema = "path: warehouse.duckdb\n      schema: \"{{ env_var('DATABRICKS_SCHEMA', 'main') }}\""
    plant.write("profiles.yml", plant.read("profiles.yml").replace("path: warehouse.duckdb", schema))
    plant.contract("loads", STRICTER)
    ended = run_job(plant, "preview", {"ROWLEDGER_PRODUCTION": "duckdb"})
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert "heavy" in plant.read("summary")
