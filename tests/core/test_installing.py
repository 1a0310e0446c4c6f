"""From a wheel and from a git URL, outside the checkout. The new environments borrow the dependencies of this one."""

import os
import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from support.commands import plain_environment
from support.pages import blocks, commands, named_file, shows
from support.project import Project


def installed(folder, requirement):
    """Return a function that runs a shell command in a new environment with rowledger installed from `requirement`."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    dbt = folder / "bin" / "dbt"
    dbt.write_text(f"#!{folder}/bin/python\nfrom dbt.cli.main import cli\ncli()\n")
    dbt.chmod(0o755)
    variables = plain_environment() | {"PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}", "PYTHONPATH": ""}

    def run(command, cwd=folder):
        done = subprocess.run(command, shell=True, cwd=cwd, env=variables, capture_output=True, text=True)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        return re.sub(r"\x1b\[\d+m", "", done.stdout)

    run(f"python -m pip install --no-index --no-deps --no-build-isolation --ignore-installed {requirement}")
    assert Path(run("python -c 'import rowledger; print(rowledger.__file__)'").strip()).is_relative_to(packages)
    return run


def test_the_first_file_page_runs_from_a_wheel(checkout, tmp_path):
    subprocess.run([sys.executable, "-m", "build", "-wn", "-o", tmp_path, checkout], check=True, capture_output=True)
    run = installed(tmp_path / "environment", next(tmp_path.glob("*.whl")))
    here = tmp_path
    for language, text in blocks("docs/first-file.md"):
        if file := named_file(text):
            Project(here).write(*file)
        for command, lines in commands(text) if language == "console" else []:
            if command.startswith("cd "):
                here /= command[3:]
            else:
                assert shows(output := run(command, here), lines), f"{command}\n{output}"
    assert "daily_weight" in (here / "report.html").read_text()


@pytest.mark.long
def test_a_project_made_from_a_git_install_builds_in_a_fresh_checkout(checkout, tmp_path):
    run = installed(tmp_path / "environment", f"git+{checkout.as_uri()}")
    (tmp_path / "loads.csv").write_text("Site,KG\nNorth,5\nSouth,7\n")
    run("rowledger init mine && cd mine && rowledger new loads ../loads.csv", tmp_path)
    run(
        "dbt deps && git init -q && git add . && git -c user.name=t -c user.email=t@example.invalid commit -qm All",
        tmp_path / "mine",
    )
    run("git clone -q mine clone && rm -rf mine", tmp_path)
    output = run("dbt parse && rowledger load loads ../loads.csv && dbt deps && dbt build", tmp_path / "clone")
    assert "loads: 2 = 2 accepted + 0 quarantined + 0 excluded  PASS" in output
    assert run("git status --porcelain", tmp_path / "clone") == ""
