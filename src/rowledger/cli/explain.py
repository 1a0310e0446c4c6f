import click

from rowledger.cli.options import json_option, target_option
from rowledger.explain.render import show_story
from rowledger.explain.story import read_story
from rowledger.output.screen import Screen, print_json
from rowledger.project import Project


@click.command()
@click.argument("entity")
@click.argument("words", metavar="ID | COLUMN=VALUE...", nargs=-1, required=True)
@json_option
@target_option
def explain(entity: str, words: tuple[str, ...], as_json: bool, target: str | None) -> None:
    """Tell the story of one line, or of all with a key: where it came from, what became of it, and why.

    \b
        rowledger explain receipts b10
        rowledger explain receipts plant_id=P1 receipt_id=R1002

    A value is read by its column's type, so 007 finds the integer 7 but not the text 7.

    Any of the contract's columns will do, and `column=` finds an empty one. The text as it came matches too, which
    finds a value that was repaired or has no type. At most twenty lines are shown. Exits with 1 if nothing
    matches.
    """
    story = read_story(Project.open(), entity, words, target=target)
    if as_json:
        print_json(story)
    else:
        show_story(Screen(), story)
