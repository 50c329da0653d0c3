"""The captured records: found in responses, kept once each, and saved all at once."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from survivorship.capture.secrets import Secrets
from survivorship.capture.spec import Capture
from survivorship.capture.values import ABSENT, Number, find, leaves, parse, remove, serialize
from survivorship.errors import UserError

Id = tuple[str, ...]


class Records:
    def __init__(self, capture: Capture, secrets: Secrets) -> None:
        self._capture = capture
        self._secrets = secrets
        self._lines: dict[Id, str] = {}

    def __len__(self) -> int:
        return len(self._lines)

    def __contains__(self, record_id: Id) -> bool:
        return record_id in self._lines

    def within(self, document: Any) -> list[Any]:
        # GraphQL and many other APIs report a failure with status 200, beside whatever data they did get.
        for key in ("errors", "error"):
            if isinstance(document, dict) and document.get(key):
                raise UserError(f"The response reports a failure under `{key}`.")
        for key in ("success", "ok"):
            if find(document, key) is False:
                raise UserError(f"The response reports a failure under `{key}`.")
        found = find(document, self._capture.records)
        if not isinstance(found, list):
            place = f"at `{self._capture.records}`" if self._capture.records else "at its top"
            arrays = [path for path, value in leaves(document, enter_arrays=False) if isinstance(value, list)]
            hint = f" It has arrays at: {self._listed(arrays)}." if arrays else ""
            raise UserError(f"The response has no array {place}.{hint} Check `records` and `responses`.")
        return found

    def add(self, record: Any) -> Id:
        record_id = self.id_of(record)
        for path in self._capture.omit:
            remove(record, path)
        line = serialize(record)
        self._refuse_secrets(line)
        if self._lines.setdefault(record_id, line) != line:
            earlier, later = parse(self._lines[record_id].encode()), parse(line.encode())
            if differing := [key for key in earlier if later.get(key, earlier[key]) != earlier[key]]:
                raise UserError(
                    f"Two records have the same id and differ in {self._listed(differing)}. "
                    "If one was edited just now, run again. "
                    "If they are different records, list more fields under `id`. "
                    "If a field changes by itself, list it under `omit`."
                )
            self._lines[record_id] = serialize(earlier | later)
        return record_id

    def fill_from(self, other: "Records") -> None:
        """Adds the records that only the other reading has."""
        self._lines = other._lines | self._lines

    def save(self, path: Path) -> None:
        """Sorted by id, so that the same records give the same bytes however they were paged."""
        # Some secrets become known only after the record that holds them.
        for line in self._lines.values():
            self._refuse_secrets(line)
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".tmp")
        try:
            with os.fdopen(handle, "w", encoding="utf-8", newline="\n") as file:
                order = sorted(self._lines, key=lambda parts: [(len(part), part) for part in parts])
                file.writelines(f"{self._lines[record_id]}\n" for record_id in order)
                if not order:  # A `file` source refuses a file of no bytes, as a failed export.
                    file.write("[]\n")
                file.flush()
                os.fsync(handle)
            if path.exists():
                shutil.copymode(path, draft)
            Path(draft).replace(path)
        finally:
            Path(draft).unlink(missing_ok=True)

    def id_of(self, record: Any) -> Id:
        if not isinstance(record, dict):
            raise UserError("The array holds something other than records. Check `records`.")
        parts = [find(record, path) for path in self._capture.id]
        for path, part in zip(self._capture.id, parts, strict=True):
            if not isinstance(part, str | Number) or not str(part).strip():
                hint = f" Its fields are: {self._listed(list(record))}." if part is ABSENT else ""
                raise UserError(f"A record has no text or number at `{path}`.{hint} Check `id`.")
        return tuple(str(part).strip() for part in parts)

    def _refuse_secrets(self, line: str) -> None:
        holder = self._secrets.holder
        if found := holder(line):
            fields = leaves(parse(line.encode()), enter_arrays=True)
            path = next((path for path, value in fields if holder(serialize(value)) == found), None)
            raise UserError(
                f"A record holds the value of {found} in {self._secrets.quoted(path) if path else 'a key'}. "
                "List that field under `omit`. If the value is no secret, as with most user names, "
                "list its holder's name under `not_secret`."
            )

    def _listed(self, names: list[str]) -> str:
        return ", ".join(self._secrets.quoted(name or "(the top)") for name in names[:20])
