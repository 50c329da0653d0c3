"""Finding the reports in a folder by their content, whatever they are named."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

_START: Final = b"<!doctype html>"
# Only the style sheet comes before the heading.
_HEAD_BYTES: Final = 200_000
# A report from an earlier release gives its time only as text, to the minute.
_HEADING: Final = re.compile(
    r'<p class="eyebrow"><b>[^<]*</b> · golden record report · '
    r'(?:<time datetime="([^"]+)\+00:00">|(\d{4}-\d\d-\d\d \d\d:\d\d) UTC)'
)


def saved_reports(folder: Path) -> Iterator[tuple[Path, datetime]]:
    """Each with the time that it states, since a copy's file is newer than what it shows."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not path.is_symlink() and (found := _HEADING.search(_head(path))):
            yield path, datetime.fromisoformat(found[1] or found[2]).replace(tzinfo=UTC)


def _head(path: Path) -> str:
    with path.open("rb") as file:
        is_page = file.read(len(_START)) == _START
        return file.read(_HEAD_BYTES).decode(errors="replace") if is_page else ""
