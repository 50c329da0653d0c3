"""The parts of a checked rule file that describe data: columns, fields and sources."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Final

from sqlglot import exp

from survivorship.rules.time_formats import TimeFormat
from survivorship.rules.types import TEXT, TIMESTAMP, Type, Value


@dataclass(frozen=True)
class Column:
    """A column of the cleaned records or, with `golden`, of the golden record."""

    name: str
    type: Type
    golden: bool = False


SOURCE: Final = Column("source", TEXT)
RECORD_ID: Final = Column("record_id", TEXT)
UPDATED_AT: Final = Column("updated_at", TIMESTAMP)


@dataclass(frozen=True)
class Sql:
    """SQL that the user wrote. Over fields, `columns` maps each reference in it to what it means."""

    tree: exp.Expr
    columns: Mapping[exp.Column, Column] = field(default_factory=dict, compare=False)
    type: Type | None = None
    """The result's type, where it can be told."""


@dataclass(frozen=True)
class Test:
    column: Column
    operator: str
    values: tuple[Value, ...]


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class Not:
    part: "Condition"


Condition = Sql | Test | AllOf | AnyOf | Not


def columns_in(condition: Condition | None) -> list[Column]:
    match condition:
        case Sql():
            return list(condition.columns.values())
        case Test():
            return [condition.column]
        case AllOf(parts) | AnyOf(parts):
            return [column for part in parts for column in columns_in(part)]
        case Not(part):
            return columns_in(part)
    return []


@dataclass(frozen=True)
class Spelling:
    """How values are written in a text column."""

    formats: tuple[TimeFormat, ...] = ()
    decimal_mark: str = "."
    currency: str = "$"
    separator: str = ","
    timezone: str = "UTC"


@dataclass(frozen=True)
class Field:
    name: str
    type: Type
    spelling: Spelling
    null_values: tuple[str, ...]
    valid: Condition | None
    compare: Sql | None
    """On a list, this applies to each element."""
    output: bool
    description: str

    @property
    def column(self) -> Column:
        return Column(self.name, self.type)


@dataclass(frozen=True)
class DbtNode:
    """A model or seed (`ref`), or a dbt source (`source`)."""

    function: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Cell:
    """Where a source holds a value: a column's name or SQL."""

    origin: str | Sql
    spelling: Spelling = Spelling()
