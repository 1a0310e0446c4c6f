"""`rowledger preview`: what a build would change."""

import sys

import click

from rowledger.cli.options import json_option, target_option
from rowledger.errors import UserError
from rowledger.output.screen import Screen, print_json
from rowledger.output.terminal import say
from rowledger.preview import render
from rowledger.preview.plan import read_preview
from rowledger.project import Project


@click.command()
@click.argument("entities", metavar="[ENTITY]...", nargs=-1)
@target_option
@json_option
@click.option("--markdown", is_flag=True, help="Print a comment for a pull request.")
@click.option("--fail-on-change", is_flag=True, help="Exit with 1 if an outcome or a published line would change.")
@click.option("--require-built", is_flag=True, help="Fail if the target holds no delivery to compare with.")
def preview(
    entities: tuple[str, ...],
    target: str | None,
    as_json: bool,
    markdown: bool,
    fail_on_change: bool,
    require_built: bool,
) -> None:
    """Say what the contracts, decisions and landed batches would do to the target's outcomes and published figures.

    It is exact, and changes neither the warehouse nor a file of the project.

    It does not run your own models or seeds, compare control totals, or look for damaged tables. It reads a `from`
    source as the target holds it now.
    """
    if as_json and markdown:
        raise click.UsageError("Choose --json or --markdown, not both.")
    found = read_preview(Project.open(), entities, target=target)
    if require_built and not any(entity.stored_deliveries for entity in found):
        raise UserError(
            "This target holds no deliveries, so there is nothing to compare with. Name production with --target."
        )
    if as_json:
        print_json({"entities": list(map(render.as_json, found))})
    elif markdown:
        say(render.as_markdown(found))
    else:
        render.show_preview(Screen(), found)
    if fail_on_change and any(entity.changes_anything for entity in found):
        sys.exit(1)
