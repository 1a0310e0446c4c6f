import click

from rowledger.inspection.story import read_story
from rowledger.inspection.story_tables import show_story
from rowledger.project import Project
from rowledger.screen import Screen, print_json


@click.command()
@click.argument("entity")
@click.argument("words", metavar="ID | COLUMN=VALUE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of tables.")
@click.option("--target", "-t", metavar="NAME", help="The dbt target to read.")
def explain(entity: str, words: tuple[str, ...], as_json: bool, target: str | None) -> None:
    """Tell the story of one delivery, or of all with a key: where it came from, what became of it, and why.

    \b
        rowledger explain receipts b10
        rowledger explain receipts plant_id=P1 receipt_id=R1002

    A value is read by its column's type, so 007 finds the integer 7 but not the text 7.
    """
    story = read_story(Project.open(), entity, words, target=target)
    if as_json:
        print_json(story)
    else:
        show_story(Screen(), story)
