"""`rowledger breaks`: list the breaks of a balance."""

from pathlib import Path

import click

from rowledger.cli.options import OUTPUT_FILE, target_option
from rowledger.contracts.contract import balance_owner
from rowledger.decisions import seed
from rowledger.output import sheets
from rowledger.output.screen import Screen, print_json
from rowledger.output.terminal import say, warn
from rowledger.output.wording import counted
from rowledger.project import Project
from rowledger.status.balances import break_as_json
from rowledger.status.render_balances import breaks_sheet, show_breaks
from rowledger.warehouse import open_warehouse
from rowledger.warehouse.balances import BalanceState


@click.command()
@click.argument("name")
@click.option("--all", "settled", is_flag=True, help="Waived and acknowledged breaks too.")
@click.option("--json", "as_json", is_flag=True, help="JSON.")
@click.option("--output", "-o", type=OUTPUT_FILE, help="Write a .xlsx or .csv file.")
@target_option
def breaks(name: str, settled: bool, as_json: bool, output: Path | None, target: str | None) -> None:
    """List the open breaks of a balance, the oldest first: stated balances that the changes do not give."""
    project = Project.open()
    owner = balance_owner(project, name)
    if output:
        sheets.expect_sheet_file(output)
    with open_warehouse(project, target) as warehouse:
        balance = BalanceState(warehouse.entity(owner), name)
        balance.expect_readable()
        with warehouse.what_if(seed.recorded(project), [balance.spec.subject]):
            found = balance.breaks(settled=settled)
        for entity in (one for one in {balance.entity, balance.stating} if one.waiting_batches):
            warn(f"batches of {entity.name} are landed but not built, and are left out here. Run: dbt build")
        by, stating = balance.spec.by, balance.spec.stated_in
    listed = list(map(break_as_json, found))
    if output:
        sheets.save(output, breaks_sheet(name, by, listed))
        say(f"Wrote {counted(len(listed), 'break')} to {output}.")
    elif as_json:
        print_json({"balance": name, "count": len(listed), "breaks": listed})
    else:
        say(f"{name}: {counted(len(listed), 'break' if settled else 'open break')}")
        show_breaks(Screen(), by, listed)
        if listed:
            say(f"If a difference is real: rowledger waive {stating} ID --balance {name} --note WHY")
