"""Reading a `file` source on DuckDB. Its layout shows only at run time, in macros/package/files."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any

from survivorship.plan.slots import THIS, call, ref
from survivorship.rules.entity import Entity
from survivorship.rules.files import File
from survivorship.rules.relations import Relation
from survivorship.rules.sources import Source
from survivorship.warehouses.base import Warehouse

_SETTINGS = {
    "csv": ("delimiter", "encoding", "header_row", "pad_rows"),
    "sheet": ("header_row", "decimal_commas"),
    "json": ("kind", "path", "decimal_commas"),
    "parquet": (),
}


def file_rows(warehouse: Warehouse, file: File) -> str:
    """A relation that can follow `from`."""
    cells = [THIS if file.is_loading else ref(file.model)] if file.kind == "sheet" else []
    return call(f"survivorship.{_reader(file)}_rows", _settings(file), *cells)


def unread_sheets_hook(file: File) -> str:
    """For the model that loads a workbook, which cannot yet tell which sheet is meant."""
    return call("survivorship.delete_unread_sheets", _settings(file), THIS)


def workbooks_of(entity: Entity) -> list[File]:
    """Each as it is read."""
    files = _files_in((*map(with_columns, entity.sources), replace(entity, sources=())))
    return [file for file in files if file.kind == "sheet"]


def _files_in(spec: Any) -> Iterator[File]:
    if isinstance(spec, File):
        yield spec
    elif isinstance(spec, tuple):
        for part in spec:
            yield from _files_in(part)
    elif is_dataclass(spec):
        yield from _files_in(tuple(getattr(spec, field.name) for field in fields(spec)))


def _reader(file: File) -> str:
    return "json" if file.kind == "jsonl" else file.kind


def _settings(file: File) -> dict[str, Any]:
    settings = {key: getattr(file, key) for key in ("name", "needs", "mentions", *_SETTINGS[_reader(file)])}
    if file.place_column:
        settings["place_column"] = file.place_column
    if "header_row" in settings:
        settings["header_row"] = file.header_row or 0
    return settings


def with_columns(source: Source) -> Relation:
    """The source's relation. A file is told which columns are read, and finds its header by them."""
    if not isinstance(source.relation, File):
        return source.relation
    cells = [cell for cell in (source.updated_at, source.version, *source.cells.values()) if cell]
    needs = _distinct(origin for _, origin in source.origins() if isinstance(origin, str))
    with_commas = {
        c.origin.lower() for c in cells if isinstance(c.origin, str) and c.spelling.decimal_mark == ","
    }
    return replace(
        source.relation,
        needs=needs,
        mentions=_distinct([*needs, *(name for _, name in source.column_uses())])[len(needs) :],
        decimal_commas=tuple(name for name in needs if name.lower() in with_commas),
    )


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    """DuckDB's names ignore letter case."""
    firsts: dict[str, str] = {}
    for name in names:
        firsts.setdefault(name.lower(), name)
    return tuple(firsts.values())
