import click

from rowledger.errors import UserError
from rowledger.generating.sync import sync as sync_files
from rowledger.output.terminal import say, warn
from rowledger.project import Project


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if anything is out of date.")
def sync(check: bool) -> None:
    """Write the models, tests and docs that dbt needs for each contract.

    Commit what it writes. dbt runs it by itself wherever rowledger is installed.
    It never overwrites a file that it did not write.
    """
    changes = sync_files(Project.open(), check=check)
    if check and (stale := changes.written + changes.removed):
        listed = "".join(f"\n  {path}" for path in stale)
        raise UserError(f"These files are out of date. Run: rowledger sync{listed}")
    if changes.written or changes.removed:
        say(f"Wrote {len(changes.written)} files and removed {len(changes.removed)}. Next: dbt build")
        if changes.left_behind:
            warn(changes.left_behind)
    else:
        say("Everything is up to date.")
