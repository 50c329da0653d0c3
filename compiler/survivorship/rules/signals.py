"""A signal: the keys that bring two records together, and the comparisons that they must then pass."""

import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, Final, Literal

import pydantic

from survivorship.rules.document import Where
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Names, Shape, Text, listed, named, shorthand
from survivorship.rules.spec import Column

MAX_KEY_FORMS: Final = 100
DECISION: Final = "decision"
"""The signal under which a steward's `match` is listed."""
UNLIMITED: Final = "unlimited"
MAX_NAME_LIMIT: Final = 1000


def _name_limit(written: Any) -> int | str:
    if written == UNLIMITED:
        return UNLIMITED
    if not (re.fullmatch("[0-9]{1,4}", str(written)) and 1 <= int(written) <= MAX_NAME_LIMIT):
        raise ValueError(f"Expected a whole number from 1 to {MAX_NAME_LIMIT}, or `{UNLIMITED}`.")
    return int(written)


NameLimit = Annotated[
    int | str,
    pydantic.PlainValidator(
        _name_limit,
        json_schema_input_type=Annotated[int, pydantic.Field(ge=1, le=MAX_NAME_LIMIT)] | Literal["unlimited"],
    ),
]
KeySize = Annotated[int, pydantic.Field(ge=2, le=1_000_000_000)]
_Points = Annotated[int, pydantic.Field(ge=0, le=1_000_000)]
_Threshold = Annotated[int, pydantic.Field(ge=1, le=1_000_000)]
_SomeNames = Annotated[Names, pydantic.Field(min_length=1)]


class KeyPartShape(Shape):
    any_of: _SomeNames
    """A value in any of these fields agrees with the same value in any of them."""


_KeyPart = Annotated[KeyPartShape, shorthand(named("any_of"), str | KeyPartShape)]
_Key = Annotated[list[_KeyPart], pydantic.Field(min_length=1), shorthand(listed, _KeyPart | list[_KeyPart])]


class ComparisonShape(Shape):
    field: str | None = None
    any_of: _SomeNames | None = None
    """In place of `field`: agree when any of these fields agrees with any of them."""
    max_edits: Annotated[int, pydantic.Field(ge=0, le=20)] = 0
    """How many characters may be inserted, removed or replaced."""
    nicknames: bool = False
    """A name agrees with its nicknames, in any letter case."""
    points: _Points = 1
    """What agreement counts toward `at_least`."""
    penalty: _Points = 0
    """Points taken off when both records have a value, and the values do not agree."""


_Comparison = Annotated[ComparisonShape, shorthand(named("field"), str | ComparisonShape)]


class SignalShape(Shape):
    name: Text | None = None
    """Shown with each link. Left out: the names of its fields."""
    same: _Key | None = None
    """Fields that must all be equal."""
    same_any: Annotated[list[_Key], pydantic.Field(min_length=1)] | None = None
    """Several such keys, of which one must be equal."""
    compare: Annotated[list[_Comparison], shorthand(listed, _Comparison | list[_Comparison])] | None = None
    """Tests on the records that share a key. Without `at_least`, all must agree."""
    at_least: _Threshold | None = None
    """The points that make a link."""
    review_at: _Threshold | None = None
    """The points that send a pair to review."""
    max_key_size: KeySize | None = None
    """A key shared by more records than this links nothing, and goes to review."""
    max_names: NameLimit | None = None
    """Replaces the block's limit. `unlimited` lets any names link, as a household's address must."""


Key = tuple[tuple[Column, ...], ...]
"""Parts that must all be equal, each with the fields that may hold it."""


@dataclass(frozen=True)
class Comparison:
    columns: tuple[Column, ...]
    max_edits: int
    nicknames: bool
    points: int
    penalty: int


@dataclass(frozen=True)
class Signal:
    name: str
    number: int
    """Its place in the file, from 1. A conflict drops the highest numbers first."""
    keys: tuple[Key, ...]
    comparisons: tuple[Comparison, ...] = ()
    at_least: int | None = None
    review_at: int | None = None
    max_key_size: int | None = None
    max_names: int | None = None


def key_name(key: Key) -> str:
    return " and ".join(" or ".join(column.name for column in part) for part in key)


def read_signal(
    scope: Scope, where: Where, shape: SignalShape, number: int, max_key_size: int, max_names: int | str
) -> Signal:
    max_names = shape.max_names or max_names
    keys = _read_keys(scope, where, shape)
    comparisons = tuple(
        _read_comparison(scope, (*where, "compare", index), written, shape)
        for index, written in enumerate(shape.compare or ())
    )
    _check_thresholds(scope, where, shape)
    compared = [" or ".join(column.name for column in each.columns) for each in comparisons]
    return Signal(
        name=shape.name or ", ".join(dict.fromkeys([*map(key_name, keys), *compared])),
        number=number,
        keys=keys,
        comparisons=comparisons,
        at_least=shape.at_least,
        review_at=shape.review_at,
        max_key_size=shape.max_key_size or max_key_size,
        max_names=max_names if isinstance(max_names, int) else None,
    )


def _read_keys(scope: Scope, where: Where, shape: SignalShape) -> tuple[Key, ...]:
    if not (shape.same or shape.same_any or scope.document.is_damaged(where)):
        scope.report(where, "A signal needs `same` or `same_any`, so that not every pair is compared.")
    shared = _read_key(scope, (*where, "same"), shape.same or [])
    alternatives = [_read_key(scope, (*where, "same_any", i), k) for i, k in enumerate(shape.same_any or ())]
    keys = tuple(dict.fromkeys(shared + key for key in alternatives or [()]))
    if sum(math.prod(map(len, key)) for key in keys) > MAX_KEY_FORMS:
        scope.report(where, f"These keys combine in more ways than the limit of {MAX_KEY_FORMS}.")
    return keys


def _read_key(scope: Scope, where: Where, parts: list[KeyPartShape]) -> Key:
    return tuple(_alike(scope, (*where, index, "any_of"), part.any_of) for index, part in enumerate(parts))


def _alike(scope: Scope, where: Where, names: list[str]) -> tuple[Column, ...]:
    found = [scope.field((*where, index), name) for index, name in enumerate(names)]
    columns = tuple(dict.fromkeys(filter(None, found)))
    if len({column.type.element or column.type for column in columns}) > 1:
        scope.report(where, "The fields of `any_of` must have one type.")
    return columns


def _read_comparison(scope: Scope, where: Where, shape: ComparisonShape, signal: SignalShape) -> Comparison:
    def refuse(key: str, message: str) -> None:
        scope.document.report((*where, key), message, key=True)

    if shape.field is not None and shape.any_of:
        refuse("any_of", "Give `field` or `any_of`, not both.")
    elif shape.field is None and not shape.any_of:
        scope.document.require(where, "field", "any_of")
    names = shape.any_of or ([] if shape.field is None else [shape.field])
    columns = _alike(scope, (*where, "any_of" if shape.any_of else "field"), names)
    if any(column.type.element for column in columns):
        scope.report(where, "A list cannot be compared here. Under `same`, it agrees on any shared element.")
    elif shape.nicknames and (len(columns) > 1 or any(column.type.kind != "text" for column in columns)):
        refuse("nicknames", "`nicknames` applies to a single text field.")
    elif shape.max_edits and any(c.type.kind not in ("text", "integer", "date") for c in columns):
        refuse("max_edits", "`max_edits` applies to text, integers and dates.")
    if signal.at_least is None and not scope.document.is_damaged(where[:-2]):
        for key in sorted(shape.model_fields_set & {"points", "penalty"}):
            refuse(key, f"`{key}` needs an `at_least` on the signal.")
    return Comparison(columns, shape.max_edits, shape.nicknames, shape.points, shape.penalty)


def _check_thresholds(scope: Scope, where: Where, shape: SignalShape) -> None:
    if scope.document.is_damaged(where):
        return
    most = sum(comparison.points for comparison in shape.compare or ())
    if shape.at_least and shape.at_least > most:
        scope.report((*where, "at_least"), f"No pair can reach this: `compare` gives at most {most}.")
    if shape.review_at and shape.review_at >= (shape.at_least or most):
        scope.report((*where, "review_at"), "`review_at` must be below the points that make a link.")
