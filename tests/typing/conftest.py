import json

import pytest
from support.project import REPOSITORY, Project
from support.warehouses import Databricks


@pytest.fixture(scope="module")
def macros(engine, workspace, tmp_path_factory):
    """A project with the package's macros and no contract."""
    project = Project(tmp_path_factory.mktemp("typing"), Databricks(workspace) if engine == "databricks" else None)
    project.write("dbt_project.yml", json.dumps({"name": "plant", "profile": "rowledger"}))
    project.write("profiles.yml", (REPOSITORY / "profiles.yml").read_text())
    project.write("packages.yml", json.dumps({"packages": [{"local": "dbt_packages/rowledger"}]}))
    project.write("dbt_packages/rowledger/dbt_project.yml", json.dumps({"name": "rowledger"}))
    (project.root / "dbt_packages/rowledger/macros").symlink_to(REPOSITORY / "macros")
    yield project
    project.drop()
