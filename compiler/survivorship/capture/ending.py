"""What the responses say about where a list ends. Silence alone never ends one."""

import re
from collections.abc import Mapping
from typing import Any, Final

from survivorship.capture.records import Id
from survivorship.capture.secrets import Secrets
from survivorship.capture.spec import Until
from survivorship.capture.values import ABSENT, find, leaves, whole_number
from survivorship.errors import UserError

# One empty page may be a gap, which only the pages behind it show.
_EMPTY_PAGES_AT_END: Final = 3
_TOTAL_KEY = re.compile(
    r"(^|\.)(count|total_?(count|elements|items|records|results|rows)?|records_?total)$", re.I
)
_MORE_KEY = re.compile(
    r"(^|\.)(has_?(more|next)(_?pages?)?|next_?(cursor|link|page_?token|token|url)?)$", re.I
)


class Ending:
    def __init__(self, until: Until, secrets: Secrets) -> None:
        self._until = until
        self._secrets = secrets
        self._counted = until.has_total
        self.provable = self._counted or bool(until.more)
        self.ids: set[Id] = set()
        self.sizes: list[int] = []
        self._total: int | None = None
        self._more: bool | None = None
        self._likely_totals: dict[str, int] = {}
        self._likely_more: list[str] = []

    def add(self, ids: list[Id], document: Any, headers: Mapping[str, str]) -> bool:
        """Whether this is a new page. One that repeats known records, as a refresh does, is not."""
        if self._counted:
            self._read_total(document, headers)
        known = len(self.ids)
        self.ids.update(ids)
        if ids and len(self.ids) == known:
            return False
        self.sizes.append(len(ids))
        if self._until.more:
            self._more = self._read_more(document)
        if not (self._counted or self._until.page_size or self._until.shows):
            self._note_likely_signs(document)
        return True

    @property
    def proven(self) -> bool:
        """Whether the total is reached and the flag is down, of the two that are given."""
        return self.provable and bool(self.sizes) and not self.shortfall()

    @property
    def ran_dry(self) -> bool:
        return not self._more and self.sizes[-_EMPTY_PAGES_AT_END:] == [0] * _EMPTY_PAGES_AT_END

    @property
    def last_page_is_short(self) -> bool:
        """Shortness means something only where the other pages are all of one size."""
        filled = [size for size in self.sizes if size]
        if self.sizes[-1] == 0:
            return True
        full = self._until.page_size or filled[0]
        return filled[-1] < full and all(size == full for size in filled[:-1])

    @property
    def empty_pages_at_end(self) -> int:
        return next((count for count, size in enumerate(reversed(self.sizes)) if size), len(self.sizes))

    @property
    def looks_cut_off(self) -> bool:
        """Full pages and then nothing: so ends an outage, and now and then a whole list."""
        filled = [size for size in self.sizes if size]
        return bool(filled) and self.sizes[-1] == 0 and filled[-1] >= (self._until.page_size or filled[0])

    def gap(self) -> str | None:
        """The first page that is not full though the list goes on behind it."""
        full = self._until.page_size or max(self.sizes)
        last_filled = len(self.sizes) - self.empty_pages_at_end
        for number, size in enumerate(self.sizes, 1):
            if size < full and number < last_filled:
                held = f"has {size:,} of {full:,} records" if size else "is empty"
                return f"Page {number:,} {held}, and more records follow it."
        if self._until.more and self.empty_pages_at_end > 1:
            return f"Page {last_filled + 1:,} is empty, and `{self._until.more}` says that more follow it."
        return None

    def shortfall(self) -> str | None:
        """What the responses say against the list being whole."""
        count, quoted = len(self.ids), self._secrets.quoted
        if self._total is not None and self._total != count:
            return f"The application counts {self._total:,} records, and {count:,} arrived."
        if self._more:
            return f"`{self._until.more}` says that more records follow the {count:,} that arrived."
        for path, total in self._likely_totals.items():
            if total > count:
                return f"The response's {quoted(path)} is {total:,}, and {count:,} records arrived."
        if self._likely_more and not self._until.more:
            return f"The response's {quoted(self._likely_more[0])} suggests that more records follow."
        return None

    def _read_total(self, document: Any, headers: Mapping[str, str]) -> None:
        name = self._until.total or self._until.total_header or ""
        value = find(document, name) if self._until.total else headers.get(name.lower())
        # Content-Range puts the total after a slash.
        total = whole_number(str(value).rpartition("/")[2])
        if total is None and self._total is None:
            raise UserError(f"The response has no whole number at `{name}`. Check `until`.")
        if self._total is None:
            self._total = total
        elif total not in (None, self._total):
            raise UserError(
                f"The total went from {self._total:,} to {total:,}, so records may have moved between pages. "
                "Run again. If this persists, check that `responses` matches one list only."
            )

    def _read_more(self, document: Any) -> bool:
        value = find(document, self._until.more or "")
        # Many APIs leave the cursor out of the last page; a path that was never there is a misspelling.
        if value is ABSENT and self._more is None:
            raise UserError(f"The response has nothing at `{self._until.more}`. Check `until`.")
        return value is not ABSENT and bool(value)

    def _note_likely_signs(self, document: Any) -> None:
        """The usual keys can show that a list is partial, though never that it is whole."""
        self._likely_more = []
        for path, value in leaves(document, enter_arrays=False):
            if _TOTAL_KEY.search(path) and (total := whole_number(value)):
                self._likely_totals[path] = max(total, self._likely_totals.get(path, 0))
            elif _MORE_KEY.search(path) and value:
                self._likely_more.append(path)
