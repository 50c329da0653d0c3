"""The keys that describe a `file` source."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Annotated, Any, Final, Literal

import pydantic

from survivorship.rules.document import Where
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Shape, shorthand

KINDS: Final = {
    ".csv": "csv",
    ".tsv": "csv",
    ".tab": "csv",
    ".txt": "csv",
    ".xlsx": "sheet",
    ".xlsm": "sheet",
    ".parquet": "parquet",
    ".json": "json",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
}
_NEVER_GZIPPED = ("sheet", "parquet")
UNKNOWN_KIND: Final = f"A file's name must end in one of: {' '.join(KINDS)}. CSV and JSON may add .gz."

KEY_KINDS: Final = {
    "delimiter": ("csv",),
    "encoding": ("csv",),
    "pad_rows": ("csv",),
    "header_row": ("csv", "sheet"),
    "sheet": ("sheet",),
    "path": ("json", "jsonl"),
}
"""The kinds of file that each key applies to."""
_KIND_NAMES = {"csv": "CSV", "sheet": ".xlsx", "json": "JSON", "jsonl": "JSON Lines"}


def _delimiter(text: str) -> str:
    mark = "\t" if text.lower() in ("tab", "\\t") else text
    if not re.fullmatch(r"[\t!#-/:-@\[-`{-~]", mark):
        raise ValueError('A delimiter is one punctuation mark, such as ";", or the word tab.')
    return mark


def _lower(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


_Encoding = Literal["utf-8", "utf-16", "latin-1"]


class FileShape(Shape):
    file: str | None = None
    """On DuckDB: a CSV, .xlsx, Parquet, JSON or JSON Lines file, relative to the project."""
    path: str | None = None
    """In a JSON file, the dotted path to the array of records."""
    delimiter: Annotated[str, pydantic.AfterValidator(_delimiter)] | None = None
    """What separates a CSV file's values. Left out: the header's comma, semicolon, tab or bar."""
    encoding: Annotated[_Encoding, shorthand(_lower, _Encoding)] = "utf-8"
    """A CSV file's encoding."""
    header_row: Annotated[int, pydantic.Field(ge=1, le=10_000)] | None = None
    """The row of column names, counted from 1. Left out: the row that has the columns that the rules read."""
    pad_rows: bool = False
    """With true, a CSV row with too few values is empty in its last columns, and stops no run."""
    sheet: str | None = None
    """The workbook's sheet. Left out: the one that has the columns that the rules read."""


@dataclass(frozen=True)
class File:
    name: str
    kind: str
    path: tuple[str, ...] = ()
    delimiter: str | None = None
    encoding: str = "utf-8"
    header_row: int | None = None
    pad_rows: bool = False
    sheet: str | None = None
    model: str = ""
    """The model that loads a workbook."""
    needs: tuple[str, ...] = ()
    """The columns that the rules name. With none here or in `mentions`, every column is read."""
    mentions: tuple[str, ...] = ()
    """Names in the rules' SQL, which may be columns."""
    decimal_commas: tuple[str, ...] = ()
    """The columns whose text has a decimal comma."""
    place_column: str | None = None
    """For a workbook, a further column that says where each row is in the model that loads it."""
    is_loading: bool = False
    """The workbook is read by a hook of that model itself."""


def kind_of(name: str) -> str | None:
    plain = name.lower().removesuffix(".gz")
    kind = KINDS.get(PurePosixPath(plain).suffix)
    return None if kind in _NEVER_GZIPPED and plain != name.lower() else kind


def described_file(name: str, shape: FileShape, model: str) -> File:
    return File(
        name=name,
        kind=kind_of(name) or "",
        path=tuple(shape.path.split(".")) if shape.path else (),
        delimiter=shape.delimiter,
        encoding=shape.encoding,
        header_row=shape.header_row,
        pad_rows=shape.pad_rows,
        sheet=shape.sheet,
        model=model,
    )


def read_file(scope: Scope, where: Where, name: str, shape: FileShape) -> File:
    kind = kind_of(name)
    if not kind:
        scope.report((*where, "file"), UNKNOWN_KIND)
    for key, kinds in KEY_KINDS.items():
        if kind and key in shape.model_fields_set and kind not in kinds:
            message = f"`{key}` applies to {' and '.join(_KIND_NAMES[each] for each in kinds)} files only."
            scope.document.report((*where, key), message, key=True)
    return described_file(name, shape, _sheet_model(scope, where))


def _sheet_model(scope: Scope, where: Where) -> str:
    """`customer__source_crm_sheet`. A source whose name cannot be part of a model's goes by its place."""
    document = scope.document
    entity = document.data.get("entity") or PurePosixPath(document.name).stem
    holder = str(where[-1])
    if where[0] == "sources" and not re.fullmatch("[a-z0-9_]+", holder):
        holder = str([*(scope.sources or ()), holder].index(holder) + 1)
    return f"{entity}__{'source_' * (where[0] == 'sources')}{holder}_sheet"
