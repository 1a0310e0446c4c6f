"""What the loader asks of a file that nobody has looked at. A person who loads by hand can say what they mean."""

import hashlib
import time
from collections.abc import Container, Sequence
from datetime import datetime
from pathlib import Path

from rowledger import Json
from rowledger.contracts.contract import Contract
from rowledger.errors import RefusedFile
from rowledger.loading.batch_ids import file_mark, landed_at
from rowledger.loading.landing import Landed, Landing, Origin
from rowledger.loading.name_dates import is_dated_before
from rowledger.output.wording import listed
from rowledger.readers.expected import Expected
from rowledger.readers.reading import Refusal
from rowledger.readers.staging import Staged


class Unattended:
    def __init__(self, contract: Contract, landing: Landing, paths: Sequence[Path], came: datetime | None) -> None:
        """`came` is set for a file that has been put back."""
        self._contract, self._landing, self._came, self._name = contract, landing, came, paths[0].name
        self._folder = None if paths[0].parent.name.partition(".")[0] == contract.entity else paths[0].parent.name
        """The name of a folder of pages."""
        stats = [path.stat() for path in paths]
        self._written_at = max(one.st_mtime for one in stats)
        self._on_disk = hashlib.sha256(repr([(one.st_ino, one.st_mtime_ns) for one in stats]).encode()).hexdigest()[:16]

    def notes(self, repeated: Sequence[str]) -> Json:
        """What the batch keeps of its file. `repeated` has the earlier batch with the same name and bytes, if any."""
        notes: Json = {"on_disk": self._on_disk} | ({"folder": self._folder} if self._folder else {})
        if not self._came:
            notes["written_at"] = min(self._written_at, time.time())  # The sender's clock may be fast.
        return notes | ({"copy_of": repeated[0]} if repeated else {})

    def expect_key(self, staged: Staged) -> None:
        """Where there is no key, the required columns stand for it."""
        spec, reading = self._contract.spec, staged.reading
        found = Expected.of(self._contract).found_in(reading.columns)
        lacking = [name for name in spec.key or filter(spec.is_required, spec.columns) if name not in found]
        if lacking and (staged.deliveries or reading.columns):
            raise Refusal(
                f"it lacks {listed(lacking)}, which every record of {self._contract.entity} has. Is it in the right "
                "folder? If that column has another header there, add the header to the contract under `aliases`.",
                reading.header_line,
            )

    def expect_totals(self, staged: Staged, of_totals: Expected) -> None:
        """Totals add lines up, so they lack some column of a record, or have a count or a measure."""
        own, headers, entity = Expected.of(self._contract), staged.reading.columns, self._contract.entity
        has_only_columns = all(own.listed(name) for name in headers if of_totals.listed(name))
        if own.spec.key and has_only_columns and own.found_in(headers) == own.columns.keys():
            raise Refusal(f"it has the key and all columns of {entity}, as records do. Is it in the right folder?")

    def own_batch(self, file: Origin) -> str | None:
        """The batch of this very file, as when it is moved back from done/, whatever has landed since."""
        mark = file_mark(file.source_file, file.content_id)
        named = [batch_id for batch_id in self._landing.own_batches() if batch_id.endswith(mark)]
        for one in map(self._landing.described, [*named, *self._since(self._landing)[:1]]):
            if one and (one.origin.content_id, one.notes.get("on_disk")) == (file.content_id, self._on_disk):
                return one.batch_id
        return None

    def may_have_changed_back(self, batch_id: str, file: Origin) -> bool:
        """Whether a full list was written anew, though another has landed since under another name.

        That may be this week's monday.csv, or a copy of last week's. It lands, and the finding `old_copies` asks which.
        """
        if not self._contract.spec.full_extract or self._came:
            return False
        last = self._landing.described(self._landing.own_batches()[-1])
        is_outdated = bool(last and last.origin.content_id != file.content_id)
        return is_outdated and self._written_at > landed_at(batch_id).timestamp()

    def expect_no_newer_list(self, withdrawn: Container[str]) -> None:
        """An old full list that turns up late would count as the latest. With `within`, lists may come in any order."""
        extract = self._contract.spec.full_extract
        if self._came or not extract or extract.within or not (last := self._latest_list(withdrawn)):
            return
        name, last_name = self._folder or self._name, last.notes.get("folder", last.origin.source_file)
        is_named_older = is_dated_before(name, last_name)
        if is_named_older or self._written_at < last.notes.get("written_at", 0):
            raise RefusedFile(
                f"{name}: {'its name has an earlier date than' if is_named_older else 'it was written before'} "
                f"{last_name}, the latest list, and it would undo that. If it is out of date, delete it. "
                "If it is to count all the same, move it back as it is."
            )

    def _latest_list(self, withdrawn: Container[str]) -> Landed | None:
        """One that was put back, or loaded by hand, may rank before those that landed earlier."""
        lists = []
        for batch_id in reversed(self._landing.own_batches()):
            if batch_id not in withdrawn and (one := self._landing.described(batch_id)):
                lists.append(one)
                if one.ranked_at >= landed_at(batch_id):
                    break
        return max(lists, key=lambda one: (one.ranked_at, one.place), default=None)

    def expect_nothing_resent(self, resent: Landing) -> None:
        """A file that is put back ranks before later batches. But a repeat that came next left none to outrank it."""
        marks, batches = self._since(resent), self._since(self._landing)
        if marks and not (batches and batches[0] < marks[0]):
            raise self._outdated(f"the file before it came again unchanged on {landed_at(marks[0]):%Y-%m-%d}")

    def expect_no_later_totals(self, files: Sequence[Origin]) -> None:
        """Of control totals the last to land counts, whenever it came."""
        for one in map(self._landing.described, self._since(self._landing)):
            if one and one.origin not in files:
                raise self._outdated(f"the control totals {one.origin.source_file} have landed since")

    def _since(self, landing: Landing) -> list[str]:
        return [one for one in landing.own_batches() if landed_at(one) >= self._came] if self._came else []

    def _outdated(self, cause: str) -> RefusedFile:
        return RefusedFile(
            f"{self._name}: {cause}, and this could undo that. If it is out of date, delete it. "
            "If it is to count as the latest, take the time out of its name."
        )
