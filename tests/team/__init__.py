"""rowledger in a team's dbt project."""
