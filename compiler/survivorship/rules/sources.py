"""The `sources` block, and `records`, its form for rows that are already stacked."""

import re
import unicodedata
import zoneinfo
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

import pydantic
import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError

from survivorship.errors import Position, unknown
from survivorship.rules.document import Where
from survivorship.rules.fields import Formats, SpellingShape
from survivorship.rules.relations import Relation, RelationShape, read_relation
from survivorship.rules.renames import read_id_form
from survivorship.rules.scope import Scope
from survivorship.rules.shape import NOT_BLANK, Names, named, shorthand
from survivorship.rules.spec import Cell, Field, Spelling, Sql


def _known_zone(name: str) -> str:
    if name != "UTC" and name not in zoneinfo.available_timezones():
        raise ValueError(unknown("time zone", name, sorted(zoneinfo.available_timezones())))
    return name


def _same_names(columns: Any) -> Any:
    if not isinstance(columns, list):
        return columns
    if not all(isinstance(name, str) for name in columns):
        raise ValueError("A list holds names only. To rename a column, write every entry as `field: column`.")
    return {name: name for name in columns}


class ColumnShape(SpellingShape):
    column: str
    """A column's name, or SQL."""


_Columns = dict[str, Annotated[ColumnShape, shorthand(named("column"), str | ColumnShape)] | None]
_Given = Annotated[str | None, NOT_BLANK]


class _RowsShape(RelationShape, SpellingShape):
    id: Annotated[Names, NOT_BLANK] = pydantic.Field(default_factory=list)
    """The column or columns that name a record. Without it, a record is named by its content."""
    id_form: _Given = None
    """SQL over `id` that gives the one form of ids, in the source and in what was stored before."""
    erased_with: Names | None = None
    """The entity whose golden key `id` is. Its erasures reach what is stored here."""
    entity_id: Annotated[Names | None, NOT_BLANK] = None
    """The column or columns that say which entity a record belongs to."""
    updated_at: _Given = None
    updated_at_format: Formats | None = None
    version: _Given = None
    """Rows that share an id are one record, and the highest version counts."""
    timezone: Annotated[str, pydantic.AfterValidator(_known_zone)] = "UTC"
    """The zone of times that have no offset."""
    where: _Given = None
    """SQL over the source's own columns."""
    columns: Annotated[_Columns | None, shorthand(_same_names, _Columns | list[str]), NOT_BLANK] = None
    """The fields that this source has, and the column or SQL for each. Left out: every field, by name."""


class SourceShape(_RowsShape):
    renamed_from: Names = pydantic.Field(default_factory=list)
    """The names that this source had before."""


class RecordsShape(_RowsShape):
    source_column: _Given = None
    """The column that names each row's source."""
    renamed_from: dict[str, Names] = pydantic.Field(default_factory=dict)
    """By source, the names that it had before."""


@dataclass(frozen=True)
class Source:
    name: str
    position: Position
    relation: Relation
    source_column: str | None
    id: tuple[str, ...]
    id_form: Sql | None
    erased_with: tuple[str, ...] | None
    """The entities whose key the id is. None where the rule file does not say."""
    entity_id: tuple[str, ...]
    updated_at: Cell | None
    version: Cell | None
    where: Sql | None
    cells: Mapping[str, Cell]
    """By field. A field that the source lacks is absent."""

    def origins(self) -> list[tuple[str, str | Sql]]:
        """Each column name or piece of SQL that is read, after the words for its place in the rule file."""
        cells = {"`updated_at`": self.updated_at, "`version`": self.version}
        cells |= {f"field `{name}`": cell for name, cell in self.cells.items()}
        origins: list[tuple[str, str | Sql | None]] = [
            ("`source_column`", self.source_column),
            *(("`id`", name) for name in self.id),
            *(("`entity_id`", name) for name in self.entity_id),
            ("`where`", self.where),
            *((use, cell.origin) for use, cell in cells.items() if cell),
        ]
        return [(use, origin) for use, origin in origins if origin]

    def column_uses(self) -> Iterator[tuple[str, str]]:
        """As `origins`, with SQL given as the names in it."""
        for use, origin in self.origins():
            if isinstance(origin, Sql):
                yield from ((use, column.parts[0].name) for column in origin.tree.find_all(exp.Column))
            else:
                yield use, origin


def read_source(
    scope: Scope, where: Where, name: str, shape: _RowsShape, fields: tuple[Field, ...]
) -> Source:
    if shape.version and not shape.id and not scope.document.is_damaged((*where, "id")):
        scope.report((*where, "version"), "`version` needs an `id`, which says whose versions these are.")
    for key in ("id_form", "erased_with"):
        if getattr(shape, key) and not shape.id and not scope.document.is_damaged((*where, "id")):
            scope.report((*where, key), f"`{key}` needs an `id`.")
    time = Spelling(formats=tuple(shape.updated_at_format or shape.format or ()), timezone=shape.timezone)
    return Source(
        name=name,
        position=scope.document.position((*where, "erased_with")),
        relation=read_relation(scope, where, shape),
        source_column=shape.source_column if isinstance(shape, RecordsShape) else None,
        id=tuple(shape.id),
        id_form=read_id_form(scope, (*where, "id_form"), shape.id_form) if shape.id_form else None,
        erased_with=None if shape.erased_with is None else tuple(shape.erased_with),
        entity_id=tuple(shape.entity_id or ()),
        updated_at=Cell(shape.updated_at, time) if shape.updated_at else None,
        version=Cell(shape.version, time) if shape.version else None,
        where=None if shape.where is None else scope.source_sql((*where, "where"), shape.where),
        cells=_read_cells(scope, (*where, "columns"), shape, fields),
    )


def _read_cells(scope: Scope, where: Where, shape: _RowsShape, fields: tuple[Field, ...]) -> dict[str, Cell]:
    spellings = {field.name: replace(shape.over(field.spelling), timezone=shape.timezone) for field in fields}
    if shape.columns is None:
        return {name: Cell(name, spelling) for name, spelling in spellings.items()}
    cells = {}
    for index, (name, column) in enumerate(shape.columns.items()):
        at = (*where, name) if scope.document.has((*where, name)) else (*where, index)
        if name not in scope.fields:
            scope.document.report(at, unknown("field", name, scope.fields), key=True)
        elif scope.document.is_blank(at):
            scope.report(at, f"Name the column that holds `{name}`, or remove this entry.")
        elif column and name in spellings:
            is_name = column.column == name or _is_column_name(column.column, scope.dialect)
            origin = column.column if is_name else scope.source_sql(at, column.column)
            cells[name] = Cell(origin or name, column.over(spellings[name]))
    return cells


def _is_column_name(text: str, dialect: str) -> bool:
    """`Full Name`, `e-mail` and `order` are columns. `a - b`, `not active` and `null` are SQL."""
    without_marks = "".join(each for each in text if not unicodedata.category(each).startswith("M"))
    if not re.fullmatch(r"[^\W\d]\w*([ -]\w+)*", without_marks):
        return False
    try:
        tree = sqlglot.parse_one(text, dialect=dialect)
    except SqlglotError:
        return True
    is_constant = isinstance(tree, exp.Null | exp.Boolean) or text.lower().startswith("current_")
    return not is_constant and (" " not in text or not isinstance(tree, exp.Condition))
