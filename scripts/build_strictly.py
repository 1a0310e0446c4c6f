"""Build a copy of the examples with the dbt beside this Python, and fail on any warning."""

from example_copy import dbt, example_copy

with example_copy() as project:
    print(dbt(project, "build", "--warn-error"))
