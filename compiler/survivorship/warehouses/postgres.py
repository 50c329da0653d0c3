"""Postgres."""

from collections.abc import Sequence
from typing import ClassVar, Final

from survivorship.rules.types import BOOLEAN, DOUBLE, INTEGER, TEXT, TIMESTAMP, Type, Value
from survivorship.warehouses.base import BLANKS, OnElement, Order, Sort
from survivorship.warehouses.emulated import Emulated

_ANY_YEARS_DAY: Final = (
    "(0?[1-9]|1[0-2])-(0?[1-9]|1[0-9]|2[0-8])|(0?[13-9]|1[0-2])-(29|30)|(0?[13578]|1[02])-31"
)
_LEAP_YEAR: Final = "[0-9]{2}(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00"
_REAL_DAY: Final = f"^(?!0000)([0-9]{{4}}-({_ANY_YEARS_DAY})|({_LEAP_YEAR})-0?2-29)( |$)"
# Far more than any type holds, and less than what overflows `numeric`.
_MAX_DIGITS: Final = 2000
# Up to this length, searching a list for each element beats grouping it.
_SHORT_LIST: Final = 50

# A sort key is text that sorts byte by byte. The value follows it, after a mark that no key holds.
_VALUE_MARK: Final = r"e'\x01='"
_PACKED_KINDS: Final = ("text", "integer", "boolean", "date", "timestamp")


class Postgres(Emulated):
    name = "postgres"
    dialect = "postgres"
    type_names: ClassVar = Emulated.type_names | {
        "text": "text",
        "decimal": "numeric({precision},{scale})",
        "double": "double precision",
        "list": "{element}[]",
    }
    max_name_bytes = 63
    # Compiling these long expressions to machine code takes longer than running them.
    model_config: ClassVar = {"pre_hook": "set local jit = off"}
    fence = "\noffset 0"
    edit_distance_setup = (
        # Threads that create the extension at once would collide.
        "select pg_advisory_xact_lock(hashtext('fuzzystrmatch'))",
        "create extension if not exists fuzzystrmatch",
    )
    # A CTE has no statistics, so a few filters bring its estimate down to one row.
    large_join_setup = ("set local enable_nestloop = off",)

    def literal(self, value: Value) -> str:
        if not isinstance(value, str) or value.isprintable():
            return super().literal(value)
        quoted = self.string(value).replace("\\", "\\\\")
        return "e" + "".join(c if c.isprintable() else ascii(c)[1:-1].replace("\\x", "\\u00") for c in quoted)

    def as_text(self, unknown: str) -> str:
        # A cast keeps the column's collation, which may ignore case.
        return f'({self.cast(unknown, TEXT)} collate "default")'

    def id_as_text(self, unknown: str) -> str:
        # From 1e15 a double is written with an exponent.
        is_double = _has_type(unknown, "float8", "float4")
        number = self._through_text(unknown, is_double, "numeric")
        return f"coalesce({number}::text, {self.as_text(unknown)})"

    def list_as_text(self, unknown: str) -> str:
        return f"(to_json({unknown}) #>> '{{}}')"

    def is_text(self, unknown: str) -> str:
        is_time = _has_type(unknown, "date", "timestamp", "timestamptz")
        return f"(json_typeof(to_json({unknown})) = 'string' and not {is_time})"

    def holds(self, unknown: str, wanted: Type) -> tuple[str, str] | None:
        if not (wanted == INTEGER or wanted.is_time or wanted.element):
            return None
        own = self.type_name(wanted)
        fits = _has_type(unknown, *(("int2", "int4", "int8") if wanted == INTEGER else (own,)))
        value = self._through_text(unknown, fits, own)
        if wanted == TIMESTAMP:
            instant = self._through_text(unknown, _has_type(unknown, "timestamptz"), "timestamptz")
            fits = _has_type(unknown, "timestamp", "timestamptz")
            value = f"coalesce({value}, {instant} at time zone 'UTC')"
        # Neither `infinity` nor a year BC ends in a digit.
        return fits + f" and ascii(right({unknown}::text, 1)) <= ascii('9')" * wanted.is_time, value

    def _through_text(self, unknown: str, condition: str, type_name: str) -> str:
        """A cast of a constant runs when the query is planned, even in a branch that is never taken."""
        return f"cast(case when {condition} then {self.as_text(unknown)} end as {type_name})"

    def trim(self, text: str) -> str:
        return f"nullif(btrim({text}, {self.literal(BLANKS)}), '')"

    def matches(self, text: str, regex: str) -> str:
        return f"({text} ~ {self.literal(f'^({regex})$')})"

    def extract(self, text: str, regex: str, group: int) -> str:
        return f"nullif((regexp_match({text}, {self.literal(regex)}))[{group}], '')"

    def remove(self, text: str, regex: str) -> str:
        return f"regexp_replace({text}, {self.literal(regex)}, '', 'g')"

    def try_cast(self, text: str, to: Type) -> str:
        value = self.cast(text, to)
        if to.is_time:
            return f"case when {text} ~ '{_REAL_DAY}' then {value} end"
        number = f"cast({text} as numeric)"
        if to == DOUBLE:
            underflows = f"abs({number}) < 2.5e-324 and {number} <> 0"
            fits = f"abs({number}) <= 1.7976931348623158e308"
            value = f"case when {underflows} then 0 else {value} end"
        elif to == INTEGER:
            fits = f"{number} between {-(2**63)} and {2**63 - 1}"
        else:
            fits = f"abs(round({number}, {to.scale})) < 1e{to.precision - to.scale}"
        return f"case when length({text}) > {_MAX_DIGITS} then null when {fits} then {value} end"

    def list_text(self, items: str, of: Type) -> str:
        return self.cast(f"to_json({items})", TEXT)

    def add_minutes(self, timestamp: str, minutes: str) -> str:
        return f"({timestamp} + ({minutes}) * interval '1 minute')"

    def zone_to_utc(self, timestamp: str, zone: str) -> str:
        return f"timezone('UTC', timezone({self.literal(zone)}, {timestamp}))"

    def epoch_seconds(self, timestamp: str) -> str:
        return f"date_part('epoch', {timestamp})"

    def sortable(self, sql: str, of: Type | None) -> str:
        if of is None:
            # An untyped null takes the value's type, and keeps the collation only if that is text.
            return f'coalesce({sql}, null collate "C")'
        return f'({sql}) collate "C"' if TEXT in (of, of.element) else sql

    def extreme(self, function: str, sql: str, of: Type) -> str:
        return super().extreme(function, sql, of) + ' collate "default"' * (of == TEXT)

    def split(self, text: str, separator: str) -> str:
        return f"string_to_array({text}, {self.literal(separator)})"

    def json_list(self, text: str) -> str:
        return self._rebuilt(text, f"json_array_elements_text(cast({text} as json))", "item")

    def map_list(self, items: str, change: OnElement) -> str:
        return f"array_remove({self._rebuilt(items, f'unnest({items})', change('item'))}, null)"

    def _rebuilt(self, whole: str, rows: str, element: str) -> str:
        elements = f"select {element} from {rows} with ordinality as items (item, place) order by place"
        return f"(select array({elements}) where {whole} is not null)"

    def list_contains(self, items: str, element: str) -> str:
        return f"({element} = any ({items}))"

    def only(self, sql: str, of: Type | None, where: str) -> str:
        if of is None:
            return f"(array_agg({sql}) filter (where {where}))[1]"
        return f"{'bool_or' if of == BOOLEAN else 'max'}({sql}) filter (where {where})"

    def join_distinct(self, text: str) -> str:
        ordered = self.sortable(text, TEXT)
        return f"""string_agg(distinct {ordered}, ',' order by {ordered}) collate "default\""""

    def can_pick(self, sorts: Sequence[Sort]) -> bool:
        return True

    def sort_key(self, sorts: Sequence[Sort]) -> str | None:
        """With a key, a pick is a `min`, which needs no sorting."""
        if not all(
            s.type and s.type.kind in _PACKED_KINDS and not (s.descending and s.type == TEXT) for s in sorts
        ):
            return None
        parts = "\n    || ".join(f"coalesce({_packed(sort)}, 'z')" for sort in sorts) or "''"
        return f'({parts}) collate "C"'

    def pick(self, sql: str, of: Type | None, order: Order, where: str) -> str:
        passing = "" if where == "true" else f" filter (where {where})"
        if of and order.key:
            text = sql if of == TEXT else self.cast(sql, TEXT)
            if where == f"{sql} is not null":
                first = f"min({order.key} || {_VALUE_MARK} || {text})"
            else:
                first = f"min({order.key} || coalesce({_VALUE_MARK} || {text}, '')){passing}"
            value = f'substr({first}, nullif(strpos({first}, {_VALUE_MARK}), 0) + 2) collate "default"'
            return value if of == TEXT else self.cast(value, of)
        if of and of.element:
            # `array_agg` takes only arrays of one length.
            return self.cast(self.pick(self.cast(sql, TEXT), None, order, where), of)
        return f"(array_agg({sql} order by {self.order_by(order.sorts)}){passing})[1]"

    def concatenate(self, items: str, of: Type, order: Order, where: str) -> str:
        # No aggregate joins arrays, so this joins their text. An element that holds a brace is quoted.
        ordering = order.key or self.order_by(order.sorts)
        joined = f"string_agg(btrim({items}::text, '{{}}'), ',' order by {ordering}) filter (where {where})"
        return self.cast(f"'{{' || {joined} || '}}'", of)

    def distinct_elements(self, items: str, of: Type, in_sorted_order: bool) -> str:
        rows = f"unnest({items}) with ordinality as items (item, place)"
        order = self.sortable("item", of.element) if in_sorted_order else "min(place)"
        grouped = f"array(select item from {rows} group by item order by {order})"
        searched = (
            f"array(select item from {rows} where array_position({items}, item) = place order by place)"
        )
        size = self.list_length(items)
        shortcut = "" if in_sorted_order else f"when {size} <= {_SHORT_LIST} then {searched} "
        return f"case when {size} = 1 then {items} {shortcut}when {size} > 1 then {grouped} end"


def _has_type(unknown: str, *names: str) -> str:
    listed = ", ".join(f"'{name}'" for name in names)
    return f"pg_typeof({unknown}) " + (f"in ({listed})" if len(names) > 1 else f"= {listed}::regtype")


def _packed(sort: Sort) -> str:
    """Text that sorts as the value does, before `z`, and is the start of no other value's."""
    if sort.type == TEXT:
        escaped = rf"replace(replace({sort.sql}, e'\x02', e'\x02\x03'), e'\x01', e'\x02\x02')"
        return rf"'t' || {escaped} || e'\x01'"
    number = sort.sql
    if sort.type == BOOLEAN:
        number = f"cast({number} as integer)"
    elif sort.type != INTEGER:
        number = f"cast(extract(epoch from {number}) * 1000000 as bigint)"
    # Flipping the sign bit makes the order unsigned, and flipping the others reverses it.
    return f"lpad(to_hex(({number}) # {2**63 - 1 if sort.descending else -(2**63)}), 16, '0')"


WAREHOUSE = Postgres()
