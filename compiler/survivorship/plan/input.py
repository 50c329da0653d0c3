"""Every source's rows, stacked and cleaned, with what is wrong with each. Records and rejects start here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from survivorship.plan.files import with_columns
from survivorship.plan.layers import Stage
from survivorship.plan.reading.checks import Check, unreadable
from survivorship.plan.reading.reader import Input, Read, Reader, Written, unless_among
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import id_now, source_now
from survivorship.plan.slots import shared
from survivorship.plan.sql import Names, all_of, any_of, case, cte_list, is_true, over
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.rules.files import File
from survivorship.rules.sources import Source
from survivorship.rules.spec import SOURCE, UPDATED_AT, Cell, Column, Field, Spelling
from survivorship.rules.types import BOOLEAN, TEXT, TIMESTAMP, decimal
from survivorship.warehouses.base import Sort, Warehouse

NAMED = Stage(4, "named", "Which record each row is, and whether it counts.")
VALIDATED = Stage(5, "validated", "A value that fails its `valid` condition is missing.")

_VERSION_NUMBER = decimal(38, 9)
# `2.21E+16`, alone or as a part of an id. `12e345` may be hexadecimal.
_EXPONENT_FORM = "(.*[|])?-?[0-9]([.,][0-9]+[eE][+]?|[eE][+])[0-9]+([|].*)?"


@dataclass(frozen=True)
class InputRows:
    ctes: str
    """A slot, so that the models share one macro."""
    relation: str
    names: Names
    source: str
    record_id: str
    written_id: str
    """The record's id before `id_form`."""
    entity_id: str
    """The key or, under `identity`, the id as it was given, which may be null."""
    updated_at: str
    fields: dict[Field, str]
    is_current: str
    """False for a version that was superseded or filtered out."""
    needs_sorting: bool
    """Versions are ranked, or rows without an id are numbered."""
    is_streamed: bool
    """Reading the rows again costs less than keeping them."""
    is_named: str
    """False where the source, the id or the entity id is bad."""
    checks: list[Check]


def joined_id(warehouse: Warehouse, columns: Sequence[str], null_values: Sequence[str] = ()) -> str | None:
    """Several columns are joined by `|`. The id is missing if any of them is."""
    parts = [warehouse.id_as_text(warehouse.quote(column)) for column in columns]
    if len(parts) < 2:
        return parts[0] if parts else None
    backslash, doubled, escaped_bar = map(warehouse.literal, ("\\", "\\\\", "\\|"))
    given = (unless_among(warehouse, warehouse.trim(part), null_values) for part in parts)
    escaped = (f"replace(replace({part}, {backslash}, {doubled}), '|', {escaped_bar})" for part in given)
    return "\n|| '|' || ".join(escaped)


def is_rounded(warehouse: Warehouse, text: str) -> str:
    # Few ids hold any of these marks, and looking for them costs less than the pattern.
    marks = any_of(warehouse.contains(text, f"'{mark}'") for mark in "+.,")
    return case([(marks, warehouse.matches(text, _EXPONENT_FORM))], "false")


def reads_files(entity: Entity) -> bool:
    return any(isinstance(source.relation, File) for source in entity.sources)


def plan_input(values: Values) -> InputRows:
    return InputPlanner(values).plan("input")


class InputPlanner:
    def __init__(self, values: Values) -> None:
        self.values = values
        self.entity, self.warehouse = values.entity, values.warehouse
        self.sources = self.entity.sources
        self.key_type = TEXT if self.entity.identity else self.entity.key.type
        self.names = values.new_names()
        # In a change log a deletion must hide the versions before it, so there `where` comes later.
        inputs = [
            Input(
                each.name,
                relation_sql(self.warehouse, with_columns(each)),
                "true" if each.version else self._where(each),
            )
            for each in self.sources
        ]
        self.reader = Reader(self.warehouse, self.names, inputs)
        self.add = self.reader.layers.add
        self.checks: list[Check] = []
        self.naming_checks: list[Check] = []

    def plan(self, macro: str) -> InputRows:
        source = self._source()
        written_id, given_key = self._written_id(), self._given_key()
        given_id = written_id and self.add(id_now(self.values, source, written_id), "id_form")
        updated_at = self._updated_at()
        reads = {field: self._field(field) for field in self.entity.fields}

        columns = {SOURCE: source, UPDATED_AT: updated_at} | {
            f.column: read.value for f, read in reads.items()
        }
        content = [
            (Column("", self.key_type), given_key.value),
            *(pair for pair in columns.items() if pair[0] != SOURCE),
        ]
        record_id = self._record_id(source, given_id, content)
        entity_id = self._entity_id(source, record_id, given_key)
        fields = {field: self._validated(field, columns) for field in self.entity.fields}
        checks = [*self.naming_checks, *self.checks]
        is_current, version_check = self._is_current(source, given_id)

        ctes, last = self.reader.ctes()
        needs_sorting = is_current != "true" or not all(each.id for each in self.sources)
        is_streamed = self.warehouse.cleans_in_view and not (needs_sorting or reads_files(self.entity))
        return InputRows(
            ctes=shared(macro, cte_list(replace(cte, inline=is_streamed) for cte in ctes)),
            relation=last,
            names=self.names,
            source=source,
            record_id=record_id,
            written_id=written_id if written_id and written_id != given_id else record_id,
            entity_id=entity_id,
            updated_at=updated_at,
            fields=fields,
            is_current=is_current,
            needs_sorting=needs_sorting,
            is_streamed=is_streamed,
            is_named=f"not {is_true(any_of(check.fails for check in self.naming_checks))}",
            checks=[
                *version_check,
                *(replace(each, fails=all_of([is_current, each.fails])) for each in checks),
            ],
        )

    def _where(self, source: Source) -> str:
        return self.warehouse.translate(source.where.tree) if source.where else "true"

    def _written(self, cell: Cell | None) -> Written | None:
        if cell is None:
            return None
        sql = (
            self.warehouse.quote(cell.origin)
            if isinstance(cell.origin, str)
            else self.warehouse.translate(cell.origin.tree)
        )
        return Written(sql, cell.spelling)

    def _check(self, field: str, read: Read, reason: str, remedy: str | None) -> None:
        if read.is_bad != "false":
            self.checks.append(Check(self.warehouse.literal(field), read.text, read.is_bad, reason, remedy))

    def _require(self, field: str, text: str, fails: str, reason: str, remedy: str) -> None:
        self.naming_checks.append(Check(self.warehouse.literal(field), text, fails, reason, remedy))

    def _source(self) -> str:
        if column := self.sources[0].source_column:
            source = self.reader.text("source", [joined_id(self.warehouse, [column])])
            self._require("source", source, f"{source} is null", "is missing", "Fill in the `source_column`")
            return self.add(source_now(self.values, source), "renamed_source")
        names = [self.warehouse.cast(self.warehouse.literal(each.name), TEXT) for each in self.sources]
        return self.reader.carry(names, TEXT, "source_name")

    def _written_id(self) -> str | None:
        ids = [joined_id(self.warehouse, each.id, self.entity.null_values) for each in self.sources]
        if not any(ids):
            return None
        text = self.reader.text("id", ids, self.entity.null_values)
        self._require_whole("record_id", text)
        return text

    def _require_whole(self, field: str, text: str) -> None:
        """Ids that a spreadsheet has rounded would make strangers one entity, or one record."""
        remedy = "Export the column as text, with all its digits"
        self._require(field, text, is_rounded(self.warehouse, text), "is in exponent form", remedy)

    def _updated_at(self) -> str:
        if not any(each.updated_at for each in self.sources):
            return self.warehouse.null(TIMESTAMP)
        read = self.reader.read(
            "updated_at", TIMESTAMP, [self._written(each.updated_at) for each in self.sources]
        )
        self._check(
            "updated_at", read, unreadable(TIMESTAMP)[0], "Fix it, or set the source's `updated_at_format`"
        )
        return read.value

    def _given_key(self) -> Read:
        missing = self.entity.null_values
        ids = [joined_id(self.warehouse, each.entity_id, missing) for each in self.sources]
        if self.key_type == TEXT and not any(ids):
            return Read(self.warehouse.null(TEXT), self.warehouse.null(TEXT))
        if self.key_type == TEXT:
            text = self.reader.text("entity_id", ids, missing)
            key = Read(text, text)
        else:
            cells = [Written(sql) if sql else None for sql in ids]
            key = self.reader.read("entity_id", self.key_type, cells, missing)
        self._require_whole(self.entity.key.name, key.text)
        return key

    def _field(self, field: Field) -> Read:
        cells = [self._written(source.cells.get(field.name)) for source in self.sources]
        read = self.reader.read(field.name, field.type, cells, field.null_values)
        if field.type != TEXT:
            self._check(field.name, read, *unreadable(field.type))
        return read

    def _record_id(self, source: str, given: str | None, content: list[tuple[Column, str]]) -> str:
        unnamed = [each.name for each in self.sources if not each.id]
        record_id = given or "null"
        if unnamed:
            is_unnamed = self.values.is_among(SOURCE, source, unnamed) if given else "true"
            digest = f"substring({self.warehouse.md5(self.values.content(content))}, 1, 16)"
            digest = self.add(case([(is_unnamed, digest)]), "content_digest", stage=NAMED)
            # Copies can still differ in what could not be read.
            order = [Sort(digest, TEXT), *(Sort(case([(c.fails, c.text)]), TEXT) for c in self.checks)]
            partition = [source, digest, *filter(None, [given])]
            copy = self.warehouse.cast(
                f"row_number() {over(partition, self.warehouse.order_by(order))}", TEXT
            )
            record_id = self.add(
                case([(is_unnamed, f"{digest} || '-' || {copy}")], record_id), "record_name", stage=NAMED
            )
        if given:
            self._require(
                "record_id", record_id, f"{record_id} is null", "is missing", "Give every row an `id`"
            )
        return record_id

    def _entity_id(self, source: str, record_id: str, given: Read) -> str:
        if self.entity.identity:
            return given.value
        if self.entity.key.type == TEXT:
            return self.add(
                f"coalesce({given.value}, {source} || ':' || {record_id})", "entity_key", stage=NAMED
            )
        remedy = "Give every row an integer `entity_id`, or make the `key` text"
        self._require(
            self.entity.key.name, given.text, f"{given.value} is null", "is not an integer key", remedy
        )
        return given.value

    def _validated(self, field: Field, columns: dict[Column, str]) -> str:
        value = columns[field.column]
        if field.valid is None:
            return value
        passes = is_true(self.values.condition(field.valid, columns.__getitem__))
        fails = self.add(f"{value} is not null and not {passes}", field.name, "is_invalid", stage=VALIDATED)
        self._check(
            field.name, Read(value, self.warehouse.to_text(value, field.type), fails), "is not valid", None
        )
        return self.add(case([(f"not {fails}", value)]), field.name, "valid", stage=VALIDATED)

    def _is_current(self, source: str, record_id: str | None) -> tuple[str, list[Check]]:
        if not record_id or not any(each.version for each in self.sources):
            return "true", []
        cells = [self._written(each.version) for each in self.sources]
        number = self.reader.read(
            "version_number", _VERSION_NUMBER, [c and replace(c, spelling=Spelling()) for c in cells]
        )
        time = self.reader.read("version_time", TIMESTAMP, cells)
        order = [
            Sort(number.value, _VERSION_NUMBER, descending=True),
            Sort(time.value, TIMESTAMP, descending=True),
        ]
        rank = f"rank() {over([source, record_id], self.warehouse.order_by(order))}"
        wanted = self.reader.carry(
            [self._where(each) if each.version else "true" for each in self.sources], BOOLEAN, "is_wanted"
        )
        is_current = self.add(f"({rank} = 1 or {record_id} is null) and {wanted}", "is_current", stage=NAMED)
        fails = all_of([number.is_bad, time.is_bad])
        return is_current, [
            Check("'version'", number.text, fails, "is neither a number nor a time", "Fix it")
        ]
