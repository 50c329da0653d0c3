"""Walk one list from its first page to its last, or say why its end cannot be trusted."""

import asyncio
import time
from collections.abc import AsyncIterator
from typing import Final

from survivorship.capture.browser import Tab, shown
from survivorship.capture.ending import Ending
from survivorship.capture.records import Records
from survivorship.capture.secrets import Secrets
from survivorship.capture.spec import Capture, Listing, Step
from survivorship.capture.traffic import Traffic
from survivorship.errors import UserError

TICK: Final = 0.05
_SETTLE_SECONDS: Final = 0.5
_DOUBT_SECONDS: Final = 3
_SIGNED_OUT = "The session seems to have expired"


class Walk:
    def __init__(
        self,
        listing: Listing,
        capture: Capture,
        tab: Tab,
        traffic: Traffic,
        records: Records,
        secrets: Secrets,
    ) -> None:
        self._listing = listing
        self.name = shown(listing.open)
        if sum(shown(other.open) == self.name for other in capture.pages) > 1:
            self.name += f" (list {capture.pages.index(listing) + 1})"
        self.ending = Ending(capture.until, secrets)
        self._capture = capture
        self._tab = tab
        self._traffic = traffic
        self._records = records
        self._control = "absent"
        self._showed_signed_in = False

    def place(self) -> str:
        pages = len(self.ending.sizes)
        return self.name + (f", after page {pages:,}" if pages else "")

    async def run(self) -> None:
        await self._open()
        if not await self._next_page(self._capture.timeout, advance=False):
            raise UserError(
                f"No response matched `{shown(self._capture.responses.url)}` in {self._capture.timeout:g} s. "
                "Check `responses` against the browser's network panel, and that `sign_in` works."
            )
        self._showed_signed_in = await self._shows_signed_in()
        # A side panel's short list, or a `total` that counts one page, would end the list on its first page.
        if self.ending.proven and self._capture.next:
            await self._next_page(min(_DOUBT_SECONDS, self._capture.timeout))
        while not self.ending.proven:
            if len(self.ending.sizes) > self._capture.max_pages:
                raise UserError(f"The list goes on past `max_pages`, which is {self._capture.max_pages:,}.")
            if self.ending.ran_dry or not await self._next_page(self._capture.timeout):
                await self._judge_standstill()
                break
        self._refuse_gap()

    async def confirm_session(self) -> None:
        """Some applications answer an expired session with an empty list, so the first page is read again."""
        await self._open()
        deadline = time.monotonic() + self._capture.timeout
        while time.monotonic() < deadline:
            await asyncio.sleep(TICK)
            sizes = [len(self._records.within(exchange.document())) for exchange in self._traffic.take(0)]
            if sizes and max(sizes) >= self.ending.sizes[0]:
                while time.monotonic() < deadline:
                    if not await self._signed_out():
                        return
                    await asyncio.sleep(TICK)
        raise UserError(f"{_SIGNED_OUT}: the first page, opened again, no longer shows as it did.")

    async def _open(self) -> None:
        await self._tab.clear()
        self._traffic.forget()
        await self._tab.open(self._listing.open)
        for step in self._listing.steps:
            if not step.wait_for:
                # What the page loaded before this step is another list, such as the one before a filter.
                await self._tab.perform(Step(wait_for=step.selector))
                await self._settle()
                self._traffic.forget()
            await self._tab.perform(step)

    async def _settle(self) -> None:
        start = time.monotonic()
        while (waited := time.monotonic() - start) < self._capture.timeout:
            if waited >= _SETTLE_SECONDS and self._traffic.quiet(_SETTLE_SECONDS):
                return
            await asyncio.sleep(TICK)

    async def _next_page(self, patience: float, *, advance: bool = True) -> bool:
        """Whether a new page arrived. The control is clicked once: a second click could skip a page."""
        way = self._capture.next if advance else None
        self._control = "absent"
        scrolling = self._scroll(way.scroll) if way and way.scroll else None
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline or self._traffic.busy:
            never_rests = time.monotonic() > deadline + self._capture.timeout + self._capture.pause
            if never_rests or self._traffic.overdue(self._capture.timeout):
                raise UserError(f"Timed out after {self._capture.timeout:g} s, waiting for a response.")
            if await self._read_responses():
                self._traffic.forget_trouble()
                return True
            if way and not self._traffic.busy:
                if scrolling:
                    await anext(scrolling)
                elif way.click and self._control != "clicked":
                    self._control = await self._tab.click_next(way.click)
                    if self._control == "clicked":
                        deadline = time.monotonic() + patience
            await asyncio.sleep(TICK)
        return False

    async def _scroll(self, selector: str) -> AsyncIterator[None]:
        """A screen per turn: a jump would pass over the middle of a grid that loads by position."""
        rest = _SETTLE_SECONDS
        while True:
            while await self._tab.scroll(selector, 0.9):
                yield
            # Some pages load only once the scrolling stops, and others only while it goes on.
            until = time.monotonic() + rest
            while time.monotonic() < until:
                yield
            rest *= 2
            await self._tab.scroll(selector, -0.9)
            yield

    async def _read_responses(self) -> bool:
        new_page = False
        for exchange in self._traffic.take(self._capture.pause):
            await self._tab.note_cookies()
            document = exchange.document()
            ids = [self._records.add(record) for record in self._records.within(document)]
            new_page |= self.ending.add(ids, document, exchange.headers)
        return new_page

    async def _judge_standstill(self) -> None:
        """Nothing more arrives. That is the end only if something says so, and nothing says otherwise."""
        capture, until = self._capture, self._capture.until
        if await self._signed_out():
            raise UserError(f"{_SIGNED_OUT}: the page no longer shows `signed_in`.")
        if shortfall := self.ending.shortfall():
            raise UserError(f"{shortfall} {self._standstill()} Check `next` and `until`.")
        if not until.empty_pages:
            await self._refuse_empty_pages()
        if until.shows:
            if await self._tab.shows(until.shows):
                return
            raise UserError(f"`{until.shows}` does not show. {self._standstill()} Check `next` and `until`.")
        unpaged = not capture.next and not until.page_size
        ended = unpaged or self._control == "disabled" or self.ending.last_page_is_short
        if cause := self._traffic.trouble() or (None if ended else self._standstill()):
            raise UserError(
                f"{cause} Nothing proves that the {len(self.ending.ids):,} records so far are all. "
                "Check `next`, or give `until` the response's `total` or `more`."
            )

    async def _refuse_empty_pages(self) -> None:
        """An application that offers a page after an empty one does not take that one for the end."""
        empty_pages = self.ending.empty_pages_at_end
        if empty_pages > 1 or (empty_pages == 1 and self._control == "clicked"):
            await self.confirm_session()  # If it has expired, that is the cause to name.
            raise UserError(
                "The list ends in empty pages while the application still offers more. "
                f"Nothing proves that the {len(self.ending.ids):,} records so far are all. Run again. "
                "If it always ends so, give `until` the response's `total` or `more`, or `empty_pages: true`."
            )

    def _refuse_gap(self) -> None:
        """Only a total vouches for the middle of a list. A flag or a marker speaks of its end."""
        if self._capture.until.has_total or self._capture.uneven_pages:
            return
        if gap := self.ending.gap():
            raise UserError(
                f"{gap} Records may be missing there, so run again. If this application's pages always "
                "vary in size, give `until` the response's `total`, or set `uneven_pages: true`."
            )

    def _standstill(self) -> str:
        way, waited = self._capture.next, f"{self._capture.timeout:g} s"
        if way is None:
            return "The file gives no `next`."
        if self.ending.ran_dry:
            return "The last pages were empty."
        if way.scroll:
            return f"Scrolling brought no new records in {waited}."
        if self._control == "clicked":
            return f"Clicking `{way.click}` brought no new records in {waited}."
        return f"`{way.click}` was still {self._control} after {waited}."

    async def _shows_signed_in(self) -> bool:
        return bool(self._capture.sign_in and await self._tab.shows(self._capture.sign_in.signed_in))

    async def _signed_out(self) -> bool:
        return self._showed_signed_in and not await self._shows_signed_in()
