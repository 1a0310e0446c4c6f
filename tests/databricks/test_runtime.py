"""Compute that could give other answers is refused before anything is written."""

import pytest
from support.project import Project
from support.spark.statements import RUNTIME_VARIABLE
from support.warehouses import Databricks
from support.workspaces import open_stand_in

CLUSTER = "/sql/protocolv1/o/1/0101-000000-local"


@pytest.fixture(scope="module")
def stand_in(workspace, tmp_path_factory):
    """A real workspace cannot pretend to be an older one."""
    if workspace.offline:
        yield workspace
    else:
        with open_stand_in(tmp_path_factory.mktemp("spark")) as opened:
            yield opened


@pytest.fixture
def project(stand_in, tmp_path):
    made = Project.init(tmp_path, Databricks(stand_in))
    made.contract("loads", {"columns": {"kg": "integer"}})
    made.sync()
    yield made
    made.drop()


def test_a_cluster_below_the_lowest_runtime_is_refused_and_one_at_it_builds(project):
    project.env["DATABRICKS_HTTP_PATH"] = CLUSTER
    refused = project.build(ok=False, env={RUNTIME_VARIABLE: "17.2.x-scala2.13"})
    assert "needs Databricks Runtime 17.3 or later" in refused.output
    assert project.relations() == {}
    built = project.build(env={RUNTIME_VARIABLE: "17.3.x-scala2.13"})
    assert "loads: 0 = 0 accepted + 0 quarantined + 0 excluded  PASS" in built.output


def test_a_warehouse_outside_ansi_mode_is_refused(project):
    setting = "type: databricks\n      session_properties: {ansi_mode: false}"
    project.write("profiles.yml", project.read("profiles.yml").replace("type: databricks", setting))
    assert "needs ANSI mode" in project.build(ok=False).output
    assert project.relations() == {}
