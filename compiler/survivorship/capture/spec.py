"""The shape of captures/NAME.yml."""

import re
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from survivorship.errors import Mistake, MistakesError, UserError, unknown
from survivorship.rules.document import Document
from survivorship.rules.shape import Names, Shape, Text, listed, named, read_shape, shorthand


def _link(text: str) -> str:
    if re.search(r"//[^/?#]*@", text):
        raise ValueError("Take the credentials out of this address. `sign_in` reads them from variables.")
    if urlsplit(text).scheme not in ("", "http", "https"):
        raise ValueError("Expected a path, or an address that starts with https:// or http://.")
    return text


def _address(text: str) -> str:
    if not re.match(r"https?://[^/\s]", text):
        raise ValueError("Expected an address that starts with https:// or http://.")
    return _link(text)


def _pattern(text: str) -> str:
    if not text.startswith(("/", "*", "http://", "https://")):
        raise ValueError("Expected a path such as /api/clients, or a whole address.")
    return _link(text)


def _variable(text: str) -> str:
    if not re.fullmatch("[A-Z_][A-Z0-9_]*", text):
        raise ValueError("Expected the name of an environment variable in capitals, such as ADMIN_PASSWORD.")
    return text


def _output(text: str) -> str:
    path = PureWindowsPath(text)  # It knows the separators and roots of every system.
    if path.anchor or ".." in path.parts or path.suffix != ".jsonl":
        raise ValueError("Expected a path inside the project that ends in .jsonl.")
    return text


def _seconds(value: Any) -> Any:
    if not re.fullmatch(r"\d+(\.\d+)?", str(value)):
        raise ValueError("Expected a number of seconds, such as 30 or 0.5.")
    return value


Link = Annotated[Text, AfterValidator(_link)]
Seconds = Annotated[float, Field(le=3600), shorthand(_seconds, float)]


class Step(Shape):
    click: Text | None = None
    """The selector of an element to click."""
    fill: Text | None = None
    """The selector of a field to type into."""
    env: Annotated[str, AfterValidator(_variable)] | None = None
    """The environment variable whose value `fill` types."""
    select: Text | None = None
    """The selector of a drop-down list."""
    option: Text | None = None
    """The label or value that `select` chooses."""
    wait_for: Text | None = None
    """The selector of an element to wait for."""

    @model_validator(mode="after")
    def _does_one_thing(self) -> "Step":
        given = {key for key, value in self if value is not None}
        if given not in ({"click"}, {"fill", "env"}, {"select", "option"}, {"wait_for"}):
            raise ValueError("A step is `click`, `fill` with `env`, `select` with `option`, or `wait_for`.")
        return self

    @property
    def selector(self) -> str:
        return self.click or self.fill or self.select or self.wait_for or ""


class SignIn(Shape):
    open: Link = ""
    """The sign-in page, if `address` does not lead to it."""
    steps: list[Step] = Field(default_factory=list)
    """What to type and click. With none, a person signs in under --headed."""
    signed_in: Text
    """The selector of something that shows only once signed in."""


class Listing(Shape):
    open: Link
    """The page's path."""
    steps: list[Step] = Field(default_factory=list)
    """What to do before the list shows. Only responses that follow the last step are kept."""


class Next(Shape):
    click: Text | None = None
    """The selector of the control that loads the next page."""
    scroll: Text | None = None
    """The selector of the list to scroll down."""

    @model_validator(mode="after")
    def _has_one_way(self) -> "Next":
        if (self.click is None) == (self.scroll is None):
            raise ValueError("Give either `click` or `scroll`.")
        return self


def _next(value: Any) -> Any:
    if isinstance(value, str) and value != "scroll":
        raise ValueError("Expected `scroll`, `{scroll: SELECTOR}` or `{click: SELECTOR}`.")
    return {"scroll": "html"} if value == "scroll" else value


class Responses(Shape):
    url: Annotated[str, AfterValidator(_pattern)]
    """The path of the requests, with `*` for any text, and any query parameters that they must have."""
    request_contains: str = ""
    """Text that the request's body must hold, such as a GraphQL operation's name."""


class Until(Shape):
    total: Text | None = None
    """The path to the number of records in the whole list."""
    total_header: Text | None = None
    """The response header that holds that number."""
    more: Text | None = None
    """The path to a flag or cursor that is false, null or empty on the last page."""
    page_size: Annotated[int, Field(gt=0)] | None = None
    """The number of records in every page but the last."""
    shows: Text | None = None
    """The selector of something that shows only at the end of the list."""
    empty_pages: bool = False
    """Whether empty pages end the list, in an application that always offers a next page."""

    @property
    def has_total(self) -> bool:
        return bool(self.total or self.total_header)


class Capture(Shape):
    address: Annotated[str, AfterValidator(_address)]
    """Where the application is."""
    sign_in: SignIn | None = None
    pages: Annotated[
        list[Annotated[Listing, shorthand(named("open"), str | Listing)]],
        Field(min_length=1),
        shorthand(listed, str | list[str | Listing]),
    ]
    """The lists to open."""
    next: Annotated[Next, shorthand(_next, str | Next)] | None = None
    """How to reach a list's next page."""
    until: Until = Field(default_factory=Until)
    """How the application tells that a list has ended."""
    uneven_pages: bool = False
    """Whether a short or empty page may come in the middle of a whole list."""
    max_missing: Annotated[int, Field(ge=0)] | None = None
    """How many of the last capture's records may be gone. Left out: 5 or 2%, or half with a total."""
    responses: Annotated[Responses, shorthand(named("url"), str | Responses)]
    """Which responses to keep."""
    records: str = ""
    """The path to the array of records. Left out: the response is the array."""
    id: Annotated[Names, Field(min_length=1)]
    """The path to a record's id, or several."""
    omit: Names = Field(default_factory=list)
    """Paths in a record that are not saved."""
    not_secret: Names = Field(default_factory=list)
    """Variables, cookies and headers whose values may appear in the records."""
    output: Annotated[str, AfterValidator(_output)] | None = None
    """The file to write. Left out: data/NAME.jsonl."""
    timeout: Annotated[Seconds, Field(gt=0)] = 30
    """The longest wait for a step or a page, in seconds."""
    pause: Seconds = 0.25
    """The wait between a response and the next click or scroll, in seconds."""
    max_pages: Annotated[int, Field(gt=0)] = 10_000
    """The number of pages at which a list counts as endless."""

    @property
    def variables(self) -> list[str]:
        steps = [step for part in (self.sign_in, *self.pages) if part for step in part.steps]
        return list(dict.fromkeys(step.env for step in steps if step.env))


def load(root: Path, name: str) -> Capture:
    files = {path.stem: path for suffix in ("yaml", "yml") for path in root.glob(f"captures/*.{suffix}")}
    if name not in files:
        raise UserError(f"{unknown('capture', name, sorted(files))} There is no captures/{name}.yml.")
    try:
        document = Document.read(files[name], f"captures/{files[name].name}")
        capture = read_shape(document, Capture)
        document.check()
    except MistakesError as error:
        raise MistakesError(map(_without_credentials, error.mistakes)) from None
    return capture


def _without_credentials(mistake: Mistake) -> Mistake:
    """A mistake quotes its line, so the line stops where a credential may have been typed in."""
    line = mistake.position.source_line
    shapes = (Capture, SignIn, Listing, Step, Next, Responses, Until)
    harmless = "|".join({key for shape in shapes for key in shape.model_fields} - {"env"})
    risk = re.search(rf"""(?:^|[{{,-])\s*["']?(?!(?:{harmless})\b)\w+["']?\s*:|//(?=\S*@)|\?""", line)
    shown = f"{line[: risk.end()]} ..." if risk else line
    return replace(mistake, position=replace(mistake.position, source_line=shown))
