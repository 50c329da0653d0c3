"""The last capture's records that a new one lacks, and how many of them may pass for deleted."""

from pathlib import Path
from typing import Final

from survivorship.capture.records import Id, Records
from survivorship.capture.spec import Capture
from survivorship.capture.values import parse
from survivorship.errors import UserError

_FEW_RECORDS: Final = 5
_FEW_PERCENT: Final = 2
_REMEDY: Final = "Check what the account may see. If that is right, run with --allow-fewer."


class Losses:
    def __init__(self, capture: Capture, path: Path, records: Records) -> None:
        self._capture = capture
        self._records = records
        self._last_ids: list[Id | None] = []
        if path.exists():
            with path.open("rb") as file:
                self._last_ids = [self._id(line) for line in file if line.strip() not in (b"", b"[]")]

    @property
    def missing(self) -> int:
        """Where the last file's ids cannot be read, as after a change of `id`, only its length tells."""
        by_id = sum(each is not None and each not in self._records for each in self._last_ids)
        return max(by_id, len(self._last_ids) - len(self._records))

    def refuse_too_many(self, *, looks_cut_off: bool) -> None:
        before, now, limit = len(self._last_ids), len(self._records), self._capture.max_missing
        counts = f"The last capture has {before:,} records, and this one {now:,}."
        gone = f"{counts} Of the earlier ones it lacks {self.missing:,}"
        if not now:
            raise UserError(f"The application sent no records. {_REMEDY}")
        if limit is not None:
            if self.missing > limit:
                raise UserError(f"{gone}, and `max_missing` is {limit:,}. {_REMEDY}")
        elif self._capture.until.has_total:
            if 2 * now < before:
                raise UserError(f"{counts} {_REMEDY}")
        elif looks_cut_off and now < before:
            raise UserError(f"{counts} An empty page follows full ones, as in an outage. {_REMEDY}")
        elif self.missing > max(_FEW_RECORDS, before * _FEW_PERCENT // 100):
            raise UserError(
                f"{gone}, and no total proves that they were deleted. {_REMEDY} "
                "If so many often go, give `until` the response's `total`, or set `max_missing`."
            )

    def _id(self, line: bytes) -> Id | None:
        try:
            return self._records.id_of(parse(line))
        except (UserError, ValueError):
            return None
