"""`rowledger repair`, `waive`, `accept`, `withdraw` and `undo`: decisions on deliveries and batches."""

from pathlib import Path

import click

from rowledger.cli.file_options import encoding_name
from rowledger.cli.options import signature_options
from rowledger.contracts.contract import balance_owner, find_contract, match_sides
from rowledger.deciding.batches import decide_batches
from rowledger.deciding.breaks import decide_on_breaks
from rowledger.deciding.deliveries import decide
from rowledger.deciding.judging import Wanted
from rowledger.deciding.matches import decide_on_match
from rowledger.deciding.naming import ids_of, named_lines, split_repair
from rowledger.deciding.session import DecisionSession, Signature
from rowledger.errors import UserError

_BY_KEY = "In the place of an ID, name a line by its key, as in plant_id=P1 receipt_id=R1002."
_FILE_ENDINGS = (".csv", ".tsv", ".txt", ".xlsx")


def _command(decision: str, arguments: str, description: str) -> click.Command:
    def run(
        entity: str,
        words: tuple[str, ...],
        signature: Signature,
        reason: str | None,
        file: Path | None = None,
        encoding: str | None = None,
        batches: tuple[str, ...] = (),
        match: str | None = None,
        balance: str | None = None,
    ) -> None:
        session = click.get_current_context().with_resource(DecisionSession.open(entity, signature))
        if (match or balance) and (not words or reason or file or batches or (match and balance)):
            raise click.UsageError("With --match or --balance, name the records by their ids or keys alone.")
        if balance:
            decide_on_breaks(session, balance_owner(session.project, balance), balance, decision, words)
            return
        if match:
            if entity not in (sides := match_sides(session.project, match)):
                raise UserError(f"{match} matches {' with '.join(sides)}, not {entity}.")
            decide_on_match(session, match, decision, words)
            return
        if decision != "undo" and not file and len(words) == 1 and _names_a_file(words[0]):
            file, words = Path(words[0]), ()
        spec = find_contract(session.project, entity).spec
        if decision == "repair":
            lines, values = split_repair(words, spec, by_reason=bool(reason))
        else:
            lines, values = named_lines(words, spec), {}
        if sum(map(bool, (lines, reason, file, batches))) != 1 or (values and file):
            raise click.UsageError(f"Say which lines, in one way: {arguments}, or one of the options in --help.")
        if batches:
            decide_batches(session, decision, batches)
        elif file:
            from rowledger.deciding.from_file import decide_from_file

            decide_from_file(session, decision, file, encoding)
        elif decision == "repair" and not values:
            raise click.UsageError("Say what to put right, as column=value. To empty a column: column=")
        else:
            ids = [line for line in lines if isinstance(line, str)]
            ids = ids if ids == lines else ids_of(session, lines, decision)
            named = [Wanted(decision, row_id, values=values) for row_id in dict.fromkeys(ids)]
            decide(session, named or [Wanted(decision, reason=reason, values=values)])

    which = "decided for" if decision == "undo" else "in open quarantine with"
    decorators = [
        click.argument("entity"),
        click.argument("words", metavar=f"[{arguments}]", nargs=-1),
        click.option("--reason", metavar="NAME", help=f"Every line {which} this reason."),
    ]
    if decision != "undo":
        path = click.Path(exists=True, dir_okay=False, path_type=Path)
        decorators.append(click.option("--file", type=path, help="An export of `rowledger quarantine`, as edited."))
        decorators.append(
            click.option(
                "--encoding", metavar="NAME", callback=encoding_name, help="That file's, if it is not detected."
            )
        )
    if decision in ("withdraw", "accept", "undo"):
        what = "A batch that is held, and is right as it is" if decision == "accept" else "A whole batch"
        about = f"{what}, by its id or its file's name."
        decorators.append(click.option("--batch", "batches", metavar="BATCH", multiple=True, help=about))
    if decision in ("waive", "undo"):
        about = "Accept their open items of this match." if decision == "waive" else "Those in this match."
        decorators.append(click.option("--match", metavar="NAME", help=about))
        about = "Accept their breaks of this balance." if decision == "waive" else "Those in this balance."
        decorators.append(click.option("--balance", metavar="NAME", help=about))
    command = signature_options(run)
    for decorator in reversed(decorators):
        command = decorator(command)
    return click.command(decision, help=f"{description}\n\n{_BY_KEY}")(command)


def _names_a_file(word: str) -> bool:
    return word.lower().endswith(_FILE_ENDINGS) and ("=" not in word or Path(word).is_file())


repair = _command(
    "repair",
    "ID column=value... | FILE",
    "Replace values of a line, which is then checked again. The line as it came is kept.\n\n"
    "`column=` empties a column. With FILE, an export of `rowledger quarantine`, each fix_ cell is a repair.\n\n"
    "Repairs add up. A value is read with the decimal mark and date order of the line's own file.",
)
waive = _command("waive", "ID... | FILE", "Leave quarantined lines out, knowingly, whatever arrives later.")
accept = _command(
    "accept",
    "ID... | FILE",
    "Let lines in despite the rules, conflict or closed period that hold them.\n\n"
    "A rule that a line fails later still holds it. A missing key or day, or a value that does not fit its type, "
    "needs a repair instead.\n\n"
    "--batch ends the findings that the batch has now, and lets no quarantined line in. If the batch is not built yet, "
    "it covers what `load` said of it or, if that was nothing, all that a build may find in it.",
)
withdraw = _command(
    "withdraw", "ID... | FILE", "Take out what was sent in error. It stays in Bronze and counts nowhere."
)
undo = _command("undo", "ID...", "Take back all decisions on these lines, or on a batch.")
