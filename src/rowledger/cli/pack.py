"""`rowledger pack`: write the evidence of a close."""

from pathlib import Path

import click

from rowledger.cli.options import OUTPUT_FILE, target_option
from rowledger.closing.pack import write_pack
from rowledger.errors import UserError
from rowledger.output.terminal import say
from rowledger.project import Project


@click.command()
@click.argument("entity")
@click.argument("when", metavar="PERIOD | FROM TO", nargs=-1, required=True)
@click.option("--output", "-o", required=True, type=OUTPUT_FILE, help="The .zip to write.")
@target_option
def pack(entity: str, when: tuple[str, ...], output: Path, target: str | None) -> None:
    """Write the evidence of a closed period as one zip, which an auditor can check alone.

    It needs no build after the close, and works during a HOLD. It gives DuckDB 500 MB of memory for each million
    deliveries of the entity, and the disk for the rest; memory_limit under the profile's config_options overrides
    that.
    """
    if output.suffix.lower() != ".zip":
        raise UserError(f"A pack is a zip. Name a file that ends in .zip, not {output}.")
    written = write_pack(Project.open(), entity, when, output, target)
    say(f"Wrote {output}: the close of {entity} {written.manifest['period']}. Open close.xlsx in it.")
    for what in dict.fromkeys(written.not_checked):
        say(f"  verify cannot work out {what}.")
    say(f"Digest: {written.digest}")
    say("Send the digest apart from the file. To check both: rowledger verify FILE --digest DIGEST")
