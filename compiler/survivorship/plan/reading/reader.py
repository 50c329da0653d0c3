"""Stack some relations, then read their columns into types once for all of them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from survivorship.plan.layers import Layers, Stage
from survivorship.plan.reading import lists, numbers, times
from survivorship.plan.slots import shared, variable
from survivorship.plan.sql import Cte, Names, aliased, case, coalesce, imported, select, union_all
from survivorship.rules.spec import Spelling
from survivorship.rules.types import BOOLEAN, INTEGER, TEXT, TIMESTAMP, Type, list_of
from survivorship.warehouses.base import Warehouse

TRIMMED = Stage(1, "trimmed", "Blank text is missing.")
PARSED = Stage(2, "parsed", "Text, as people write it, in one plain form.")
TYPED = Stage(3, "typed", "What cannot be read without guessing or loss becomes null.")


@dataclass(frozen=True)
class Input:
    name: str
    relation: str
    where: str = "true"


@dataclass(frozen=True)
class Written:
    """A value in one input: SQL of unknown type, and how it is spelled if it is text."""

    sql: str
    spelling: Spelling = Spelling()  # noqa: RUF009 (frozen)


@dataclass(frozen=True)
class Read:
    value: str
    text: str
    """What was written, where it was read as text."""
    is_bad: str = "false"


def unless_among(warehouse: Warehouse, text: str, null_values: Sequence[str]) -> str:
    spellings = ", ".join(dict.fromkeys(warehouse.literal(each.strip().lower()) for each in null_values))
    return case([(f"lower({text}) not in ({spellings})", text)]) if spellings else text


class Reader:
    """Each method takes one entry per input, with None for an input that lacks the value."""

    def __init__(self, warehouse: Warehouse, names: Names, inputs: Sequence[Input], prefix: str = "") -> None:
        self.layers = Layers(names, TYPED)
        self._warehouse = warehouse
        self._names = names
        self._inputs = inputs
        self._prefix = prefix
        self._columns: list[list[str]] = [[] for _ in inputs]

    def ctes(self) -> tuple[list[Cte], str]:
        """The CTEs, and the name of the last."""
        imports = [imported(self._names.new(each.name, "rows"), each.relation) for each in self._inputs]
        selects = (
            select(columns, rows.name, where=each.where)
            for each, rows, columns in zip(self._inputs, imports, self._columns, strict=True)
        )
        stacked = Cte(self._names.new(self._prefix, "stacked"), union_all(selects))
        layers, last = self.layers.ctes(stacked.name, self._prefix, self._warehouse.fence)
        return [*imports, stacked, *layers], last

    def carry(self, values: Sequence[str | None], of: Type, *hint: str) -> str:
        """A column of the stacked rows."""
        name = self._names.new(*hint)
        for columns, value in zip(self._columns, values, strict=True):
            columns.append(aliased(self._warehouse.null(of) if value in (None, "null") else str(value), name))
        return name

    def text(self, label: str, texts: Sequence[str | None], null_values: Sequence[str] = ()) -> str:
        """Takes SQL that is known to be text."""
        raw = self.carry(texts, TEXT, label, "raw")
        trimmed = self.layers.add(self._trimmed(raw), label, "text", stage=TRIMMED)
        given = unless_among(self._warehouse, trimmed, null_values)
        return self.layers.add(given, label, "given", stage=TRIMMED)

    def read(
        self, label: str, to: Type, cells: Sequence[Written | None], null_values: Sequence[str] = ()
    ) -> Read:
        warehouse = self._warehouse
        if to == TEXT:
            text = self.text(
                label, [warehouse.as_text(cell.sql) if cell else None for cell in cells], null_values
            )
            return Read(text, text)

        fitting = [self._shortcut(cell, to) for cell in cells]
        texts = [
            case([(fit[0], "null")] if fit else [], warehouse.as_text_for(cell.sql, to)) if cell else None
            for cell, fit in zip(cells, fitting, strict=True)
        ]
        text = self.text(label, texts, null_values)
        already = (
            [self.carry([fit and case([fit]) for fit in fitting], to, label, "native")]
            if any(fitting)
            else []
        )
        by_spelling = self._by_spelling(label, to, cells)
        if to.element:
            return self._list(label, to, text, already, by_spelling, null_values)

        parsed = self._scalar(label, to, text, by_spelling)
        value = self.layers.add(coalesce([*already, parsed]), label, "read")
        is_bad = f"{text} is not null and {value} is null"
        return Read(self.layers.add(self._unless_value(value, to, null_values), label, "kept"), text, is_bad)

    def _shortcut(self, cell: Written | None, to: Type) -> tuple[str, str] | None:
        if cell is None or (to == TIMESTAMP and cell.spelling.timezone != "UTC"):
            return None
        return (
            self._warehouse.holds(cell.sql, list_of(TEXT) if to.element else to)
            if to != list_of(INTEGER)
            else None
        )

    def _by_spelling(
        self, label: str, to: Type, cells: Sequence[Written | None]
    ) -> Callable[[Callable[[Spelling], str]], str]:
        """A function that builds SQL for each spelling in use, and lets each row take its own."""
        spellings: dict[Spelling, int] = {}

        def number(spelling: Spelling) -> str:
            relevant = Spelling(
                formats=spelling.formats if to.is_time else (),
                timezone=spelling.timezone if to == TIMESTAMP else "UTC",
                decimal_mark=spelling.decimal_mark if to.is_number else ".",
                currency=spelling.currency if to.is_number else "$",
                separator=spelling.separator if to.element else ",",
            )
            return str(spellings.setdefault(relevant, len(spellings)))

        def choice(cell: Written) -> str:
            # A typed column is turned into text by the engine, which has its own spelling.
            native = Spelling(currency=cell.spelling.currency, timezone=cell.spelling.timezone)
            return case([(self._warehouse.is_text(cell.sql), number(cell.spelling))], number(native))

        choices = [choice(cell) if cell else None for cell in cells]
        chosen = self.carry(choices, INTEGER, label, "spelling") if len(spellings) > 1 else ""

        def build(sql_for: Callable[[Spelling], str]) -> str:
            *others, last = list(spellings) or [Spelling()]
            return case(((f"{chosen} = {spellings[each]}", sql_for(each)) for each in others), sql_for(last))

        return build

    def _scalar(
        self, label: str, to: Type, text: str, by_spelling: Callable[[Callable[[Spelling], str]], str]
    ) -> str:
        warehouse = self._warehouse

        def parsed(source: str, sql: str, role: str) -> str:
            return self.layers.add(case([(f"{source} is not null", sql)]), label, role, stage=PARSED)

        if to == BOOLEAN:
            spelled = {"true": "'true', 't', 'yes', 'y', '1'", "false": "'false', 'f', 'no', 'n', '0'"}
            return case((f"lower({text}) in ({words})", value) for value, words in spelled.items())
        if to.is_number:
            plain = parsed(
                text, by_spelling(lambda each: numbers.plain_number(warehouse, text, each)), "plain"
            )
            return case([(f"{plain} is not null", numbers.typed_number(warehouse, plain, to))])
        plain = parsed(text, by_spelling(lambda each: times.plain_time(warehouse, text, each)), "plain")
        local = parsed(plain, times.local_time(warehouse, plain), "local")
        offset = parsed(plain, times.offset_of(warehouse, plain), "offset")
        zoned = by_spelling(
            lambda each: local if each.timezone == "UTC" else warehouse.zone_to_utc(local, each.timezone)
        )
        return times.typed_time(
            warehouse, parsed(local, times.in_utc(warehouse, local, offset, zoned), "utc"), to
        )

    def _list(
        self,
        label: str,
        to: Type,
        text: str,
        already: list[str],
        by_spelling: Callable[[Callable[[Spelling], str]], str],
        null_values: Sequence[str],
    ) -> Read:
        warehouse = self._warehouse
        split = by_spelling(lambda each: lists.text_elements(warehouse, text, each))
        split = self.layers.add(
            coalesce([*already, case([(f"{text} is not null", split)])]), label, "split", stage=PARSED
        )
        elements = warehouse.map_list(split, self._trimmed)
        if null_values:
            elements = warehouse.map_list(elements, lambda item: unless_among(warehouse, item, null_values))
        value = elements = self.layers.add(elements, label, "elements", stage=PARSED)
        is_bad = f"{text} is not null and {split} is null"
        if to.element == INTEGER:
            value = self.layers.add(
                lists.integer_elements(warehouse, elements), label, "integers", stage=PARSED
            )
            is_bad = f"({is_bad} or {warehouse.list_length(value)} < {warehouse.list_length(elements)})"
            whole = f"{warehouse.list_length(value)} = {warehouse.list_length(elements)} and "
        else:
            whole = ""
        kept = case([(f"{whole}{warehouse.list_length(value)} > 0", value)])
        return Read(self.layers.add(kept, label, "read"), text, is_bad)

    def _trimmed(self, text: str) -> str:
        return shared("trim", self._warehouse.trim(variable("text")), {"text": text})

    def _unless_value(self, value: str, of: Type, null_values: Sequence[str]) -> str:
        """`-1` means missing however it is written, and in a typed column too."""
        literals = []
        for spelling in null_values:
            with suppress(ValueError):
                literals.append(self._warehouse.literal(of.value_of(spelling)))
        return case([(f"{value} not in ({', '.join(literals)})", value)]) if literals else value
