"""Run SQLFluff on what the generated models compile to."""

import subprocess
import sys

from example_copy import REPOSITORY, dbt, example_copy

# All of one entity, the routing of one with references and lookups, and the hand-written models with their tests.
LINTED = (
    "*receipts*.sql",
    "*received_weights*.sql",
    "stg_orders.sql",
    "*instalments*.sql",
    "rowledger_rule_failures.sql",
)


def main() -> int:
    with example_copy() as project:
        dbt(project, "build")
        dbt(project, "compile")
        files = sorted({path for pattern in LINTED for path in (project / "target" / "compiled").rglob(pattern)})
        command = ["sqlfluff", "lint", "--config", str(REPOSITORY / ".sqlfluff"), "--processes", "2"]
        queries = [str(path) for path in files if path.is_file()]
        return subprocess.run([sys.executable, "-m", *command, *queries], cwd=project, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
