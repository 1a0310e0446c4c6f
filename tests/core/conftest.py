import subprocess

import pytest
from support.project import REPOSITORY, Project


@pytest.fixture(scope="session")
def checkout(tmp_path_factory):
    """A git repository of the working tree."""
    folder = tmp_path_factory.mktemp("checkout")
    listed = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=REPOSITORY, text=True)
    for name in listed.splitlines():
        if (REPOSITORY / name).is_file():
            Project(folder).write(name, (REPOSITORY / name).read_bytes())
    author = ["-c", "user.name=tests", "-c", "user.email=tests@example.invalid"]
    for command in (["init", "-qb", "main"], ["add", "."], [*author, "commit", "-qm", "All"]):
        subprocess.run(["git", *command], cwd=folder, check=True)
    return folder
