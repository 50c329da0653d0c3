"""Check a document against a pydantic model, and go on past each mistake to find the others."""

import copy
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StringConstraints,
    ValidationError,
    model_validator,
)
from pydantic_core import ErrorDetails, PydanticCustomError

from survivorship.errors import MistakesError, closest, unknown
from survivorship.rules.document import Document, Where

S = TypeVar("S", bound="Shape")

_EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "decimal_parsing": "a number",
    "decimal_type": "a number",
    "dict_type": "a map of keys and values",
    "finite_number": "a number",
    "float_parsing": "a number",
    "float_type": "a number",
    "int_parsing": "a whole number",
    "int_type": "a whole number",
    "list_type": "a list",
    "model_type": "a map of keys and values",
    "string_type": "text (quote it if it starts with { or [)",
}
_BLANK = "This key has no value. Give it one, or remove it."


class Shape(BaseModel):
    """A YAML map with known keys. Attribute docstrings become the JSON Schema's descriptions."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            known = [field.alias or name for name, field in cls.model_fields.items()]
            if strangers := [key for key in data if key not in known]:
                raise PydanticCustomError("unknown_keys", "", {"keys": strangers, "known": known})
        return data


def shorthand(expand: Callable[[Any], Any], written_as: Any) -> BeforeValidator:
    return BeforeValidator(expand, json_schema_input_type=written_as)


def listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def named(key: str) -> Callable[[Any], Any]:
    """Expands a bare word to a map that holds it under `key`."""
    return lambda value: {key: value} if isinstance(value, str) else value


def one_of(kind: str, choices: Iterable[str]) -> AfterValidator:
    known = list(choices)

    def check(word: str) -> str:
        if word not in known:
            raise ValueError(unknown(kind, word, known))
        return word

    return AfterValidator(check)


def entity_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and name[0].isalpha()):
        raise ValueError("An entity's name becomes part of model names: use letters, digits and `_`.")
    return name


def _refuse_blank(value: Any) -> Any:
    if value in (None, "", []):
        raise ValueError(_BLANK)
    return value


# For a key whose absence means something else: a filter left blank must not let every record through.
NOT_BLANK = BeforeValidator(_refuse_blank)

Text = Annotated[str, StringConstraints(min_length=1)]
Scalars = Annotated[list[str], shorthand(listed, str | float | bool | list[str | float | bool | None])]
Names = Annotated[list[str], shorthand(listed, str | list[str])]


def read_shape(document: Document, shape: type[S]) -> S:
    """What is left of the document once each mistake is reported, and mended or taken out."""
    data = copy.deepcopy(document.data)
    guessed: set[Where] = set()
    while True:
        try:
            return shape.model_validate(data)
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        doomed = {where for error in errors for where in _handle(document, data, error, guessed)}
        if () in doomed:
            raise MistakesError(document.mistakes)
        # Taking an item out of a list would shift the positions of the others, so the list goes whole.
        for where in sorted({_enclosing_key(where) for where in doomed}, key=len, reverse=True):
            if not where:
                raise MistakesError(document.mistakes)
            _follow(data, where[:-1])[1].pop(where[-1], None)
            document.damaged.add(where)


def _handle(document: Document, data: Any, error: ErrorDetails, guessed: set[Where]) -> list[Where]:
    """Reports the error, and gives what must be taken out. A misspelt key is mended and `guessed`."""
    where, value = _follow(data, error["loc"])
    if error["type"] == "unknown_keys":
        for key in error["ctx"]["keys"]:
            document.report((*where, key), unknown("key", key, error["ctx"]["known"]), key=True)
            meant, given = closest(key, error["ctx"]["known"]), value.pop(key)
            if meant and meant not in value:
                value[meant] = given
                document.alias((*where, meant), (*where, key))
                guessed.add((*where, meant))
        return []
    follows_from_another = where in guessed or any(at[: len(where)] == where for at in document.damaged)
    if not follows_from_another:
        document.report(where, _message(error))
    return [where]


def _message(error: ErrorDetails) -> str:
    if error["type"] == "missing":
        return f"The key `{error['loc'][-1]}` is missing."
    if error["type"] == "value_error":
        return str(error["ctx"]["error"])
    if error["input"] is None:
        return _BLANK
    if error["type"] == "literal_error" and isinstance(error["input"], str):
        return unknown("value", error["input"], re.findall("'(.*?)'", error["ctx"]["expected"]))
    if expected := _EXPECTED.get(error["type"]):
        return f"Expected {expected}."
    return f"{error['msg']}."


def _follow(data: Any, steps: Where) -> tuple[Where, Any]:
    where: Where = ()
    for step in steps:
        in_list = isinstance(data, list) and isinstance(step, int)
        if in_list or (isinstance(data, dict) and step in data):
            where, data = (*where, step), data[step]
    return where, data


def _enclosing_key(where: Where) -> Where:
    while where and isinstance(where[-1], int):
        where = where[:-1]
    return where
