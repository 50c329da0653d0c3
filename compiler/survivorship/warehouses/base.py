"""What the plan asks of an engine. Arguments and results are SQL text, and null in gives null out.

Regular expressions keep to what RE2, POSIX and Java share: no lookaround, lazy or non-capturing forms.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from itertools import groupby
from typing import Any, ClassVar, Final

import sqlglot
from sqlglot import exp
from sqlglot.errors import ErrorLevel, UnsupportedError

from survivorship.errors import UserError
from survivorship.rules.types import TEXT, Type, Value

BLANKS: Final = " \t\n\r\u00a0\u2007\u202f"

OnElement = Callable[[str], str]


class UnsupportedFeatureError(UserError):
    """The engine cannot do what the rule file asks. The message names the feature."""


@dataclass(frozen=True)
class Sort:
    """Nulls come last in both directions, and text goes by code point."""

    sql: str
    type: Type | None
    descending: bool = False
    is_never_null: bool = False


@dataclass(frozen=True)
class Order:
    sorts: tuple[Sort, ...]
    key: str | None
    """The column that holds `Warehouse.sort_key` of the sorts, if the engine has one."""


class Warehouse(ABC):
    name: ClassVar[str]
    """The dbt adapter's type."""
    dialect: ClassVar[str]
    """sqlglot's name for it."""
    type_names: ClassVar[dict[str, str]] = {
        "text": "varchar",
        "integer": "bigint",
        "decimal": "decimal({precision},{scale})",
        "double": "double",
        "boolean": "boolean",
        "date": "date",
        "timestamp": "timestamp",
    }
    """By kind of type. `decimal` and `list` are patterns for `str.format`."""
    max_name_bytes: ClassVar[int] = 255
    model_config: ClassVar[Mapping[str, Any]] = {}
    """dbt configs for every model, unless the rule file sets them."""
    reads_files: ClassVar[bool] = False
    cleans_in_view: ClassVar[bool] = False
    """Cleaning costs less than storing its result, and a failed build leaves the old table."""
    reuses_ctes: ClassVar[bool] = False
    """A CTE that is read several times is computed once."""
    ranks_busiest_order: ClassVar[bool] = False
    """One `row_number` pays among several picks: a small key, and each entity's rows together."""
    counts_votes_by_grouping: ClassVar[bool] = False
    """Grouping one field and joining it back beats a window, which sorts all the other fields too."""
    keeps_long_views: ClassVar[bool] = True
    """Its catalog has room for the text of any view."""
    fence: ClassVar[str] = ""
    """Ends a select whose columns the engine would otherwise compute again at each use."""
    edit_distance_setup: ClassVar[tuple[str, ...]] = ()
    """Statements that must run before `edit_distance` is used."""
    large_join_setup: ClassVar[tuple[str, ...]] = ()
    """Statements that keep a model's joins linear, even if the engine expects them to have few rows."""

    # Names and literals

    def stored_name(self, name: str) -> str:
        """A column that the user named, as the catalog spells it."""
        return name

    def quote(self, name: str) -> str:
        return exp.to_identifier(self.stored_name(name), quoted=True).sql(self.dialect)

    def type_name(self, of: Type) -> str:
        element = of.element and self.type_name(of.element)
        return self.type_names[of.kind].format(precision=of.precision, scale=of.scale, element=element)

    def cast(self, sql: str, to: Type) -> str:
        return f"cast({sql} as {self.type_name(to)})"

    def null(self, of: Type) -> str:
        return self.cast("null", of)

    def literal(self, value: Value) -> str:
        """Always one line of visible text, so that it can be indented and reviewed."""
        if isinstance(value, str):
            parts = []
            for is_visible, run in groupby(value, str.isprintable):
                text = "".join(run)
                parts += [self.string(text)] if is_visible else [self.character(ord(c)) for c in text]
            return self.concatenated(parts or ["''"])
        if isinstance(value, datetime):
            return self.cast(f"'{value}'", Type("timestamp"))
        if isinstance(value, date):
            return f"date '{value}'"
        if isinstance(value, float):
            return self.cast(f"'{value!r}'", Type("double"))
        return f"{value:f}" if isinstance(value, Decimal) else str(value).lower()

    def string(self, text: str) -> str:
        return exp.Literal.string(text).sql(self.dialect)

    def character(self, code_point: int) -> str:
        return f"chr({code_point})"

    def concatenated(self, literals: Sequence[str]) -> str:
        """What `string` and `character` gave, as one constant."""
        return literals[0] if len(literals) == 1 else f"({' || '.join(literals)})"

    def translate(self, tree: exp.Expr, column: Callable[[exp.Column], str] | None = None) -> str:
        """A user's SQL in this dialect, safe to use as an operand. `column` gives each reference's SQL."""

        def rewrite(node: exp.Expr) -> exp.Expr:
            if column and isinstance(node, exp.Column):
                return exp.var(column(node))
            if isinstance(node, exp.Literal) and node.is_string and not node.name.isprintable():
                return exp.var(self.literal(node.name))
            return node

        try:
            sql = tree.transform(rewrite).sql(
                self.dialect, comments=False, normalize_functions="lower", unsupported_level=ErrorLevel.RAISE
            )
        except UnsupportedError as error:
            raise UnsupportedFeatureError(f"the SQL `{tree.sql()}` ({error})") from error
        for token in sqlglot.tokenize(sql, self.dialect):
            written = sql[token.start : token.end + 1]
            if token.token_type != sqlglot.TokenType.VAR and re.fullmatch("[A-Z_ ]+", written):
                sql = sql[: token.start] + written.lower() + sql[token.end + 1 :]
        is_call = re.fullmatch(r"\w+\([^()]*\)", sql)
        return sql if is_call or isinstance(tree, exp.Column | exp.Literal | exp.Paren) else f"({sql})"

    # Source columns, whose types are not known when compiling

    def as_text(self, unknown: str) -> str:
        """Any scalar, as the engine spells it."""
        return self.cast(unknown, TEXT)

    def as_text_for(self, unknown: str, wanted: Type) -> str:
        """As text that will be read into the type. A time keeps its offset and its microseconds."""
        return self.list_as_text(unknown) if wanted.element else self.as_text(unknown)

    def id_as_text(self, unknown: str) -> str:
        """As `as_text`, but a whole floating-point number equals the integer."""
        return self.as_text(unknown)

    @abstractmethod
    def list_as_text(self, unknown: str) -> str:
        """An array as JSON, and anything else as `as_text` gives it."""

    @abstractmethod
    def is_text(self, unknown: str) -> str:
        """Whether the column's type is a kind of text."""

    def holds(self, unknown: str, wanted: Type) -> tuple[str, str] | None:
        """A shortcut past reading text: a condition under which the value fits, and it as `wanted`."""
        return None

    # Text

    def trim(self, text: str) -> str:
        """Without `BLANKS` at either end, and null if nothing is left."""
        return f"nullif(trim(both {self.literal(BLANKS)} from {text}), '')"

    def length(self, text: str) -> str:
        """In code points."""
        return f"length({text})"

    @abstractmethod
    def matches(self, text: str, regex: str) -> str:
        """Whether the whole text matches."""

    @abstractmethod
    def extract(self, text: str, regex: str, group: int) -> str:
        """A group of the first match. Null where there is none, or it is empty."""

    def remove(self, text: str, regex: str) -> str:
        """Without any match."""
        return f"regexp_replace({text}, {self.literal(regex)}, '')"

    def contains(self, text: str, part: str) -> str:
        return f"position({part} in {text}) > 0"

    def md5(self, text: str) -> str:
        """Lower-case hex, of the UTF-8 bytes."""
        return f"md5({text})"

    def edit_distance(self, left: str, right: str) -> str:
        """Levenshtein's, in characters, for text of up to 255."""
        return f"levenshtein({left}, {right})"

    # Types

    def try_cast(self, text: str, to: Type) -> str:
        """Null where it does not exist or fit. The text is a plain number, or `Y-M-D[ H:MM[:SS[.f]]]`."""
        return f"try_cast({text} as {self.type_name(to)})"

    def to_text(self, sql: str, of: Type) -> str:
        """The same text everywhere: `12.50`, `1.0`, `1e+20`, `true`, `2026-01-15 08:00:00.5`, `["a","b"]`."""
        return sql if of == TEXT else self.cast(sql, TEXT)

    @abstractmethod
    def add_minutes(self, timestamp: str, minutes: str) -> str: ...

    @abstractmethod
    def zone_to_utc(self, timestamp: str, zone: str) -> str:
        """A wall-clock time in the named zone, as UTC. One that occurs twice is taken the second time."""

    @abstractmethod
    def epoch_seconds(self, timestamp: str) -> str:
        """A double, whatever the connection's time zone."""

    @abstractmethod
    def divide(self, total: str, count: str, to: Type) -> str:
        """An exact number by a positive integer as the decimal `to`, with halves rounded away from zero."""

    @abstractmethod
    def require_null(self, message: str, value: str) -> str:
        """The value, but the statement fails with the message on any row where that is not null."""

    # Order and equality

    def sortable(self, sql: str, of: Type | None) -> str:
        """The value, such that `<`, `min` and `order by` compare text by code point."""
        return sql

    def order_by(self, sorts: Sequence[Sort]) -> str:
        return ", ".join(f"{self.sortable(s.sql, s.type)}{' desc' * s.descending} nulls last" for s in sorts)

    def groupable(self, sql: str, of: Type | None) -> str:
        """A stand-in for the value in `=`, `distinct`, `group by` and `partition by`."""
        return sql

    def differs(self, left: str, right: str) -> str:
        """Null differs from any value, and not from null."""
        return f"{left} is distinct from {right}"

    # Lists

    def list_of(self, elements: Sequence[str], of: Type) -> str:
        return self.cast(f"array[{', '.join(elements)}]", of)

    def stored(self, column: str, of: Type) -> str:
        """A column of one of our tables. Where a null list is kept as an empty one, both read as null."""
        return column

    def stored_text(self, column: str, of: Type) -> str:
        return self.to_text(self.stored(column, of), of)

    def list_length(self, items: str) -> str:
        return f"cardinality({items})"

    @abstractmethod
    def split(self, text: str, separator: str) -> str:
        """The separator is text, not SQL or a pattern."""

    @abstractmethod
    def json_list(self, text: str) -> str:
        """A JSON array of scalars as a list of text."""

    @abstractmethod
    def map_list(self, items: str, change: OnElement) -> str:
        """Each element changed, in order, without those that become null."""

    @abstractmethod
    def list_contains(self, items: str, element: str) -> str: ...

    def unnest(self, items: str, element: str, position: str) -> str:
        """What follows a table in `from` to give a row per element, with these two column names."""
        return f"cross join unnest({items}) with ordinality as elements ({element}, {position})"

    def element(self, column: str, of: Type) -> str:
        """An element that `unnest` or `map_list` gave, as its type."""
        return column

    # Aggregates

    def only(self, sql: str, of: Type | None, where: str) -> str:
        """The value on the group's one row that passes."""
        return f"max(case when {where} then {sql} end)"

    def extreme(self, function: str, sql: str, of: Type) -> str:
        """`min` or `max` of text, a number or a time."""
        return f"{function}({self.sortable(sql, of)})"

    def count_distinct(self, sql: str) -> str:
        return f"count(distinct {sql})"

    def collect(self, sql: str, of: Type, sorts: Sequence[Sort]) -> str:
        """The values, none of them null, as a list."""
        return f"array_agg({sql} order by {self.order_by(sorts)})"

    @abstractmethod
    def join_distinct(self, text: str) -> str:
        """The distinct values but null, sorted and joined by commas."""

    def join_sources(self, source: str, known: Sequence[str] | None) -> str:
        """`join_distinct` of sources' names. They are known unless the data gives them."""
        return self.join_distinct(source)

    def sum_doubles(self, double: str) -> str:
        """Added in ascending order, since the order changes the last digits."""
        return f"sum({double} order by {double})"

    # The tuned plan. An engine that leaves these alone gets the portable one.

    def gather(self, key: str) -> str | None:
        """A clause that brings each key's rows together, if doing so before anything else is faster."""
        return None

    def can_pick(self, sorts: Sequence[Sort]) -> bool:
        """Whether `pick` works for this order, and beats `row_number`."""
        return False

    def sort_key(self, sorts: Sequence[Sort]) -> str | None:
        """One value that sorts as the sorts do. It is computed once for all picks that share it."""
        return None

    def pick(self, sql: str, of: Type | None, order: Order, where: str) -> str:
        """An aggregate: the value, even if null, on the first of the rows that pass."""
        raise NotImplementedError

    def bundle(self, members: Mapping[str, str]) -> str | None:
        """A struct, if one pick of it beats a pick of each member. Members are read as `struct.name`."""
        return None

    def concatenate(self, items: str, of: Type, order: Order, where: str) -> str | None:
        """An aggregate: the lists on the rows that pass, end to end in that order."""
        return None

    def distinct_elements(self, items: str, of: Type, in_sorted_order: bool) -> str:
        """Each element once, in first-seen order unless sorted. Goes with `concatenate`."""
        raise NotImplementedError

    def quick_hash(self, columns: Sequence[str]) -> str | None:
        """A 64-bit integer that is cheaper than `md5`. It may differ between engines and versions."""
        return None

    def repeated_hashes(self, columns: Sequence[str], relation: str, name: str) -> tuple[str, str] | None:
        """A hash of the columns, and a query for those on several rows. Needs `semi join` and `anti join`."""
        return None
