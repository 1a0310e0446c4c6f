"""Build a copy of the examples on dbt 2, and print the verdicts. Any warning fails it."""

import subprocess

import dbt_2
from example_copy import example_copy

with example_copy() as project:
    command = [*dbt_2.command(), "build", "--target", "duckdb", "--warn-error"]
    build = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
if build.returncode:
    raise SystemExit(build.stdout + build.stderr)
lines = build.stdout.splitlines()
print("\n".join([lines[0].strip(), *(line for line in lines if line.endswith("  PASS") or line.startswith("Summary"))]))
