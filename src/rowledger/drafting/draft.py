"""Writing the drafted contract."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

from rowledger.contracts.files import NAME, find_written
from rowledger.drafting.columns import Column, draft_columns
from rowledger.drafting.lines import Line, scalar, sequence
from rowledger.drafting.profile import Profile, profile_files
from rowledger.drafting.required import require
from rowledger.drafting.settings import spelling_settings
from rowledger.drafting.suggestions import Suggestions
from rowledger.errors import UserError
from rowledger.generating.sync import sync
from rowledger.output.files import write_whole
from rowledger.output.wording import counted
from rowledger.project import PACKAGE_FOLDER, Project
from rowledger.readers.reading import Flags, excerpt
from rowledger.values.headers import snake_case

_SCHEMA = Path(PACKAGE_FOLDER, "contract.schema.json")


class Draft:
    def __init__(self, entity: str, profile: Profile) -> None:
        self.entity, self.profile = entity, profile
        self.columns, twice = draft_columns(profile)
        if not self.columns:
            names = ", ".join(file.name for file in profile.files)
            raise UserError(f"{names}: there is no column with a header of its own. Draft from a file that has some.")
        self.warnings = [f"{file.name}: {warning}" for file in profile.files for warning in file.warnings]
        self.warnings += [
            f"{file.name}: {counted(file.malformed, 'line')} cannot be read, and will be quarantined as malformed_row."
            for file in profile.files
            if file.malformed
        ]
        self.warnings += [
            f"{column.name} holds lists of objects. If those are the records, name their path with --records."
            for column in self.columns
            if column.source.matching("list of objects")
        ]
        self.warnings += [
            f"{column.name} is {column.remark}. To add them up, take the number out in a `derived` column."
            for column in self.columns
            if column.is_money_as_text
        ]
        self._suggestions = Suggestions(entity, profile, self.columns)
        require(self._suggestions.groups, self._suggestions.signed, profile)
        self.warnings += [
            f"{file.name}: {counted(file.odd, 'line lacks', 'lines lack')} what the records have, and will be "
            f"quarantined. The first is line {file.first_odd[0]['_line']}."
            for file in profile.files
            if file.odd and any(column.required for column in self.columns)
        ]
        self.warnings += [
            f"{column.name} is required, so {counted(lacking, 'record')} without it will be quarantined."
            for column in self.columns
            if column.required and (lacking := profile.rows - column.source.filled - column.source.errors)
        ]
        self._left_out = ""
        if twice:
            names = ", ".join(source.name for source in twice)
            self._left_out = f"not listed, as a file has the header twice: {names}. Rename one there to list them."
            self.warnings.append(self._left_out)
        self._settings = list(spelling_settings(profile, self.columns, self.warnings))

    def text(self, schema: str) -> str:
        sources = excerpt(", ".join(file.name for file in self.profile.files), 80)
        head = [
            f"# yaml-language-server: $schema={schema}",
            Line("", f"Drafted from {sources}.").written(0),
            "# Lines that are commented out are suggestions. Turn on those that are true of your business.",
            "models:",
            f"  - name: stg_{self.entity}",
            "    config:",
            "      meta:",
            "        rowledger:",
        ]
        suggestions = self._suggestions
        above = [*suggestions.key(), *suggestions.business_day(), *self._settings, Line("columns:", self._left_out)]
        columns = [Line(_column(column), suggestions.remark_on(column)) for column in self.columns]
        keys = [line.written(10) for line in above]
        keys += [line.written(12) for line in (*columns, *suggestions.aliases())]
        keys += [line.written(10) for line in (*suggestions.rules(), *suggestions.report())]
        return "\n".join([*head, *keys, ""])


def write_draft(project: Project, entity: str, paths: Sequence[Path], flags: Flags) -> tuple[Path, Draft]:
    """Draft the contract of a new entity, sync, and return its file. If that fails, nothing is left of it."""
    if not NAME.fullmatch(entity):
        better = snake_case(Path(entity).stem)
        cure = f"Try '{better}'." if NAME.fullmatch(better) else "For example: rowledger new receipts FILE"
        raise UserError(
            f"An entity's name is a small letter, then small letters, digits or '_'; '{entity}' is not. {cure}"
        )
    path = project.folders("model")[0] / entity / f"{entity}.yml"
    existing = find_written(project).get(entity)
    if existing or path.exists():
        raise UserError(f"{existing.path if existing else path} exists already. Edit it, or delete it to draft anew.")
    draft = Draft(entity, profile_files(paths, flags))
    new_folders = [folder for folder in path.parents if not folder.exists()]
    try:
        write_whole(path, draft.text(Path(os.path.relpath(project.root / _SCHEMA, path.parent)).as_posix()))
        sync(project)
    except BaseException:
        path.unlink(missing_ok=True)
        for folder in new_folders:
            shutil.rmtree(folder, ignore_errors=True)
        raise
    return path, draft


def _column(column: Column) -> str:
    lists = {"aliases": column.aliases, "formats": column.formats}
    options = [f"{key}: {sequence(values)}" for key, values in lists.items() if values]
    options += ["required: true"] * column.required
    kind = scalar(column.type)
    return f"{scalar(column.name)}: " + (f"{{type: {kind}, {', '.join(options)}}}" if options else kind)
