"""The decisions file under git."""

import subprocess

DECISIONS = "seeds/decisions/rowledger_decisions.csv"


def git(project, *args):
    who = ("-c", "user.name=Ada", "-c", "user.email=ada@example.com", "-c", "commit.gpgsign=false")
    done = subprocess.run(["git", *who, *args], cwd=project.root, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def on_two_branches(project, one, other):
    """Call each on a branch of its own, and merge the two. Only the decisions are kept in git."""
    if not (project.root / ".git").exists():
        git(project, "init", "--quiet", "--initial-branch", "main")
    git(project, "add", DECISIONS, ".gitattributes")
    git(project, "commit", "--quiet", "--allow-empty", "--message", "Before")
    git(project, "branch", "--force", "other")
    for branch, decide in (("other", one), ("main", other)):
        git(project, "switch", "--quiet", branch)
        decide()
        git(project, "commit", "--quiet", "--allow-empty", "--all", "--message", branch)
    git(project, "merge", "--quiet", "--no-edit", "other")
