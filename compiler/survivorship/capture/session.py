"""One capture, from the sign-in to the saved file."""

import asyncio
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Final

from survivorship.capture.browser import Launch, Tab, open_tab
from survivorship.capture.ending import Ending
from survivorship.capture.losses import Losses
from survivorship.capture.paging import TICK, Walk
from survivorship.capture.records import Records
from survivorship.capture.secrets import Secrets
from survivorship.capture.spec import Capture, SignIn, load
from survivorship.capture.traffic import Traffic
from survivorship.errors import UserError

_PERSON_SECONDS: Final = 600

Say = Callable[[str], None]


@dataclass(frozen=True)
class Saved:
    file: str
    records: int
    pages: int


def capture_records(root: Path, name: str, launch: Launch, say: Say, *, allow_fewer: bool = False) -> Saved:
    capture = load(root, name)
    output = capture.output or f"data/{name}.jsonl"
    path = (root / output).resolve()
    secrets = Secrets(capture)
    records = Records(capture, secrets)
    try:
        _check_credentials(capture, secrets, headed=launch.headed)
        losses = Losses(capture, path, records)
        endings = asyncio.run(_browse(capture, secrets, records, losses, launch, say))
        if not allow_fewer:
            losses.refuse_too_many(looks_cut_off=any(ending.looks_cut_off for ending in endings))
        records.save(path)
    except UserError as error:
        outcome = f"{output} is unchanged." if path.exists() else "Nothing was saved."
        raise UserError(f"{error}\n{outcome}") from None
    return Saved(output, len(records), sum(len(ending.sizes) for ending in endings))


def _check_credentials(capture: Capture, secrets: Secrets, *, headed: bool) -> None:
    typed_by_person = {step.env for step in capture.sign_in.steps} if headed and capture.sign_in else set()
    if unset := [
        name for name, value in secrets.credentials.items() if not value and name not in typed_by_person
    ]:
        raise UserError(f"Set {' and '.join(unset)} in the environment, or sign in yourself with --headed.")


async def _browse(
    capture: Capture, secrets: Secrets, records: Records, losses: Losses, launch: Launch, say: Say
) -> list[Ending]:
    async with open_tab(capture, secrets, launch) as tab:
        if capture.sign_in:
            with _prefixed(lambda: "Sign-in failed"):
                await _sign_in(tab, capture.sign_in, capture.timeout, secrets, say, headed=launch.headed)
        await tab.note_cookies()
        traffic = await Traffic.watch(tab.page, capture, secrets)

        async def read_into(found: Records) -> list[Ending]:
            walks = [Walk(listing, capture, tab, traffic, found, secrets) for listing in capture.pages]
            await _read_lists(walks, capture.timeout, say)
            return [walk.ending for walk in walks]

        endings = await read_into(records)
        # A passing fault, or a record that slips between two pages, looks like a deletion only once.
        if losses.missing:
            say(f"Reading again, to confirm that records are gone ({losses.missing:,})")
            again = Records(capture, secrets)
            endings = await read_into(again)
            records.fill_from(again)
        await tab.note_cookies()
    return endings


async def _read_lists(walks: Sequence[Walk], timeout: float, say: Say) -> None:
    for walk in walks:
        patience = "" if walk.ending.provable else f", and waiting {timeout:g} s at its end"
        say(f"Reading {walk.name}{patience}")
        with _prefixed(walk.place):
            await walk.run()
    # An expired session stays expired, so one list answers for all.
    witness = max(walks, key=lambda walk: walk.ending.sizes[0])
    with _prefixed(lambda: f"{witness.name}, at the final check"):
        await witness.confirm_session()


async def _sign_in(
    tab: Tab, sign_in: SignIn, timeout: float, secrets: Secrets, say: Say, *, headed: bool
) -> None:
    await tab.open(sign_in.open)
    try:
        for step in sign_in.steps:
            if step.env and not secrets.credentials[step.env]:
                break
            await tab.perform(step)
    except UserError as error:
        if not headed:
            raise
        say(str(error))
    if headed:
        timeout = max(timeout, _PERSON_SECONDS)
        say(
            f"Finish signing in, in the browser window, within {timeout / 60:g} minutes. Then leave it alone."
        )
    deadline = time.monotonic() + timeout
    while not await tab.shows(sign_in.signed_in):
        if time.monotonic() > deadline:
            raise UserError(
                f"`{sign_in.signed_in}` did not show in {timeout:g} s. "
                "Check the credentials and `signed_in`. "
                "To watch, or to enter a second factor, run with --headed."
            )
        await asyncio.sleep(TICK)


@contextmanager
def _prefixed(place: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place()}: {error}") from None
