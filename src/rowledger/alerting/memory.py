"""What was sent. It is kept twice, and of each subject the later copy counts.

The warehouse's copy is what a job on a fresh machine finds. The one in the landing folder outlives a warehouse that is
made anew, and serves when the failure to tell of is that the warehouse cannot be reached.
"""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from rowledger import Json
from rowledger.errors import UserError
from rowledger.output.files import write_whole
from rowledger.project import Project, ask_dbt
from rowledger.project.profiles import find_target, mark_of
from rowledger.warehouse import Warehouse
from rowledger.warehouse.alerts import FORMAT, Saved, read_saved, save


class Memory:
    """A damaged file, or a copy that cannot be written, keeps no message from being sent. `faults` has those."""

    def __init__(self, project: Project, target: str | None, warehouse: Warehouse | None) -> None:
        self.faults: list[str] = []
        # The file goes by the name that was asked for, which is known even if the profile cannot be read.
        name = re.sub(r"(?a)\W", "_", target or ask_dbt().option("target") or "default")
        self._path, self._warehouse = project.landing / f"alerts.{name}.json", warehouse
        self._place: str | None = None
        with suppress(UserError):
            self._place = mark_of(found.places[0]) if (found := find_target(project, target)) else None
        self._in_warehouse = read_saved(warehouse) if warehouse else {}
        self._in_file = self._read_file()
        copies = sorted([*self._in_warehouse.items(), *self._in_file.items()], key=lambda item: item[1].saved_at)
        self._states = dict(copies)

    def recall(self, subject: str) -> Json:
        saved = self._states.get(subject)
        return dict(json.loads(zlib.decompress(base64.b64decode(saved.state)))) if saved else {}

    def keep(self, states: Mapping[str, Json]) -> None:
        latest = max((datetime.fromisoformat(one.saved_at) for one in self._states.values()), default=None)
        now = max(filter(None, [datetime.now(UTC), latest and latest + timedelta(microseconds=1)]))
        for subject, state in states.items():
            if state != self.recall(subject):
                packed = base64.b64encode(zlib.compress(json.dumps(state).encode())).decode()
                self._states[subject] = Saved(now.isoformat(timespec="microseconds"), packed)
        self._write_file()
        self._write_warehouse()

    def _read_file(self) -> dict[str, Saved]:
        try:
            content = json.loads(self._path.read_bytes())
            version, place = content["format"], content["place"]
            states = {subject: Saved(*saved) for subject, saved in content["states"].items() if version <= FORMAT}
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            self.faults.append(f"{self._path} could not be read, so a message may come twice. It is written anew.")
            return {}
        if version > FORMAT:
            raise UserError(f"{self._path} has format {version}, and this reads up to {FORMAT}. Upgrade rowledger.")
        self._place = self._place or place
        return states if place in (None, self._place) else {}

    def _write_file(self) -> None:
        if self._states != self._in_file:
            self._in_file = dict(self._states)
            try:
                write_whole(self._path, json.dumps({"format": FORMAT, "place": self._place, "states": self._states}))
            except OSError as error:
                self.faults.append(f"What was sent could not be written to {self._path}: {error.strerror}.")

    def _write_warehouse(self) -> None:
        changed = {subject: one for subject, one in self._states.items() if one != self._in_warehouse.get(subject)}
        if self._warehouse and changed:
            try:
                save(self._warehouse, changed)
                self._in_warehouse |= changed
            except UserError as error:
                self._warehouse = None
                self.faults.append(f"What was sent could not be written to rowledger_alerts: {error}")
