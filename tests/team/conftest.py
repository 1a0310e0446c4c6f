import pytest

from team.plant import LOADS, PLANTS


@pytest.fixture(scope="session")
def built_plant(new_project):
    project = new_project()
    project.contract("plants", PLANTS)
    project.contract("loads", LOADS)
    project.load("plants", "plant,rate\nP1,2\nP2,3\n")
    project.load(
        "loads", "id,plant,day,kg\nA,P1,2025-10-27,100\nB,P2,2025-10-27,5\nC,P1,2025-10-28,x\nD,P3,2025-10-28,7\n"
    )
    project.build()
    return project


@pytest.fixture
def plant(built_plant):
    return built_plant.copy()
