"""The `rowledger` command. Each subcommand's module parses its arguments, and is imported only when it runs."""

from importlib import import_module
from typing import Any

import click

from rowledger import __version__
from rowledger.errors import UserError, cause_of
from rowledger.output.terminal import printable

# name: (module under rowledger.cli, summary)
COMMANDS = {
    "init": ("init", "Make a dbt project, or add rowledger to one."),
    "new": ("new", "Draft a contract from files."),
    "sync": ("sync", "Write the dbt files that the contracts need."),
    "load": ("load", "Land files, each as one batch."),
    "run": ("run", "Load an inbox, build, write the dashboard and send the alerts."),
    "alert": ("alert", "Tell each owner what has changed."),
    "status": ("status", "Does it balance, is it complete, what is held back?"),
    "explain": ("explain", "Tell the story of one line or key."),
    "preview": ("preview", "Say what the working tree would change, before it is built."),
    "quarantine": ("quarantine", "List or export the quarantined lines."),
    "repair": ("decide", "Replace values of a line."),
    "waive": ("decide", "Leave quarantined lines out, knowingly."),
    "accept": ("decide", "Let lines in despite a rule, conflict or closed period."),
    "withdraw": ("decide", "Take out lines or a batch sent in error."),
    "undo": ("decide", "Take back the decisions on lines or a batch."),
    "restore": ("restore", "Put back decisions that have gone from their file."),
    "forget": ("restore", "Give up decisions that have gone from their file."),
    "match": ("match", "List the open items of a match."),
    "pair": ("match", "Pair records of a match by hand."),
    "unpair": ("match", "Take a pair apart."),
    "breaks": ("breaks", "List the breaks of a balance."),
    "close": ("close", "Make a period final."),
    "adjust": ("close", "Book the changes to closed periods in an open one."),
    "reopen": ("close", "Open closed business days again."),
    "approve": ("close", "Approve what someone else has decided."),
    "export": ("export", "Write published figures as a workbook or CSV."),
    "pack": ("pack", "Write the evidence of a close."),
    "verify": ("verify", "Check packs, with no project or warehouse."),
    "report": ("report", "Write the data quality dashboard."),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"rowledger.cli.{COMMANDS[cmd_name][0]}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            raise click.ClickException(printable(cause_of(error))) from error


@click.group(cls=Commands)
@click.version_option(__version__, prog_name="rowledger")
def main() -> None:
    """Take records through Bronze, Silver and Gold, and prove that each ended in exactly one place.

    Run these in the root of a dbt project.
    """
