"""Spark 3.5 and later, with or without ANSI mode."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, Final

from sqlglot import exp

from survivorship.rules.time_formats import regex_literal
from survivorship.rules.types import DOUBLE, TEXT, Type
from survivorship.warehouses.base import BLANKS, OnElement, Order, Sort
from survivorship.warehouses.emulated import Emulated

_IN_UTC: Final = "map('timeZone', 'UTC', 'timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSSXXX')"
# Outside ANSI mode, a decimal with more places is written with an exponent when it is small.
_PLAIN_PLACES: Final = 6
_ALSO_FITTING: Final = {"integer": ("int", "smallint", "tinyint")}
# By kind of type, what turns the order of its values round.
_REVERSED: Final = {
    "integer": "~({})",
    "decimal": "-({})",
    "double": "-({})",
    "boolean": "not ({})",
    "date": "-unix_date({})",
    "timestamp": "timestamp_ntz '1970-01-01' - {}",
}


def _without_variables(sql: str) -> str:
    """Spark fills in `${name}` from its settings and environment, even inside a string."""
    return sql.replace("${", r"$\u007b")


class Spark(Emulated):
    name = "spark"
    dialect = "spark"
    type_names: ClassVar = Emulated.type_names | {
        "text": "string",
        "timestamp": "timestamp_ntz",
        "list": "array<{element}>",
    }

    # The metastore that Spark starts by default holds 32,700 characters.
    keeps_long_views = False

    def string(self, text: str) -> str:
        return _without_variables(super().string(text))

    def character(self, code_point: int) -> str:
        # `chr` stops at 255.
        return rf"'\u{code_point:04x}'" if code_point <= 0xFFFF else rf"'\U{code_point:08x}'"

    def concatenated(self, literals: Sequence[str]) -> str:
        return f"'{''.join(each[1:-1] for each in literals)}'"

    def translate(self, tree: exp.Expr, column: Callable[[exp.Column], str] | None = None) -> str:
        return _without_variables(super().translate(tree, column))

    # `typeof` is folded when a query is planned, so the branches on it cost nothing.

    def as_text_for(self, unknown: str, wanted: Type) -> str:
        text = super().as_text_for(unknown, wanted)
        if wanted.is_time:
            # A cast would give the session's wall clock, with no offset.
            return f"if(typeof({unknown}) = 'timestamp', {self._through_json(unknown, _IN_UTC)}, {text})"
        if wanted.is_number:
            return f"if(typeof({unknown}) like 'decimal%' and {text} like '0E%', '0', {text})"
        return text

    def id_as_text(self, unknown: str) -> str:
        return self.whole_as_integer(unknown, f"typeof({unknown}) in ('double', 'float')")

    def list_as_text(self, unknown: str) -> str:
        return f"if(typeof({unknown}) like 'array%', {self._through_json(unknown)}, {self.as_text(unknown)})"

    def _through_json(self, unknown: str, *options: str) -> str:
        arguments = ", ".join([f"named_struct('value', {unknown})", *options])
        return f"get_json_object(to_json({arguments}), '$.value')"

    def is_text(self, unknown: str) -> str:
        return f"(typeof({unknown}) like 'string%')"

    def holds(self, unknown: str, wanted: Type) -> tuple[str, str]:
        names = (self.type_name(wanted), *_ALSO_FITTING.get(wanted.kind, ()))
        fits = f"typeof({unknown}) in ({', '.join(map(self.literal, names))})"
        # Spark refuses a cast that cannot work, even in a branch that is never taken. But a member's
        # name may be any constant expression, so the column is `fit` only where its type is right.
        members = f"if({fits}, 'fit', 'unfit'), {unknown}, if({fits}, 'unfit', 'fit'), {self.null(wanted)}"
        value = self.cast(f"named_struct({members}).fit", wanted)
        return fits + f" and abs({value}) < double('infinity')" * (wanted == DOUBLE), value

    def trim(self, text: str) -> str:
        # `btrim` copies the whole text twice, and few values need it.
        last_byte = f"substring(cast({text} as binary), -1)"
        is_clean = f"{text} >= '!' and {text} <= '~' and {last_byte} between x'21' and x'7e'"
        return f"if({is_clean},\n    {text}, nullif(btrim({text}, {self.literal(BLANKS)}), ''))"

    def matches(self, text: str, regex: str) -> str:
        # Java takes a stack frame for each repeat of a group, unless the repeat is possessive.
        possessive = regex.replace(")*", ")*+")
        return f"regexp_like({text}, {self.literal(f'^({possessive})$')})"

    def extract(self, text: str, regex: str, group: int) -> str:
        return f"nullif(regexp_extract({text}, {self.literal(regex)}, {group}), '')"

    def to_text(self, sql: str, of: Type) -> str:
        if of.scale > _PLAIN_PLACES:
            return f"format_number({sql}, '0.{'0' * of.scale}')"
        return super().to_text(sql, of)

    def add_minutes(self, timestamp: str, minutes: str) -> str:
        return f"({timestamp} + ({minutes}) * interval '1' minute)"

    def epoch_seconds(self, timestamp: str) -> str:
        return f"(timestampdiff(microsecond, timestamp_ntz '1970-01-01', {timestamp}) / 1e6)"

    def require_null(self, message: str, value: str) -> str:
        return f"if({message} is null, {value}, raise_error({message}))"

    def list_of(self, elements: Sequence[str], of: Type) -> str:
        return self.cast(f"array({', '.join(elements)})", of)

    def list_length(self, items: str) -> str:
        return f"array_size({items})"

    def split(self, text: str, separator: str) -> str:
        return f"split({text}, {self.literal(regex_literal(separator))})"

    def json_list(self, text: str) -> str:
        return f"from_json({text}, 'array<string>')"

    def map_list(self, items: str, change: OnElement) -> str:
        return f"filter(transform({items}, item -> {change('item')}), item -> item is not null)"

    def list_contains(self, items: str, element: str) -> str:
        return f"array_contains({items}, {element})"

    def unnest(self, items: str, element: str, position: str) -> str:
        return f"lateral view posexplode({items}) elements as {position}, {element}"

    def count_distinct(self, sql: str) -> str:
        # Each `count(distinct)` would make another copy of every row.
        return f"size(collect_set({sql}))"

    def collect(self, sql: str, of: Type, sorts: Sequence[Sort]) -> str:
        entry = self.bundle({"place": self.sort_key(sorts), "item": sql})
        return f"sort_array(collect_list({entry})).item"

    def join_distinct(self, text: str) -> str:
        return f"nullif(array_join(sort_array(collect_set({text})), ','), '')"

    def sum_doubles(self, double: str) -> str:
        add = "(total, item) -> coalesce(total + item, item)"
        return f"aggregate(sort_array(collect_list({double})), cast(null as double), {add})"

    def gather(self, key: str) -> str:
        # Otherwise Spark sorts and aggregates on both sides of the shuffle, and ships every sort key.
        return f"cluster by {key}"

    def can_pick(self, sorts: Sequence[Sort]) -> bool:
        return all(not sort.descending or (sort.type and sort.type.kind in _REVERSED) for sort in sorts)

    def sort_key(self, sorts: Sequence[Sort]) -> str:
        parts = []
        for sort in sorts:
            pattern = _REVERSED[(sort.type or TEXT).kind] if sort.descending else "{}"
            parts += [f"isnull({sort.sql})"] * (not sort.is_never_null) + [pattern.format(sort.sql)]
        return f"struct({', '.join(parts)})"

    def pick(self, sql: str, of: Type | None, order: Order, where: str) -> str:
        # Rows with a null key are passed over. Each `filter` would be compiled on its own.
        return f"min_by({sql}, {order.key if where == 'true' else f'if({where}, {order.key}, null)'})"

    def bundle(self, members: Mapping[str, str]) -> str:
        return f"struct({', '.join(f'{sql} as {name}' for name, sql in members.items())})"

    def concatenate(self, items: str, of: Type, order: Order, where: str) -> str:
        entry = self.bundle({"place": str(order.key), "items": items})
        return f"flatten(sort_array(collect_list({entry}) filter (where {where})).items)"

    def distinct_elements(self, items: str, of: Type, in_sorted_order: bool) -> str:
        distinct = f"array_distinct({items})"
        return f"if(size({items}) > 0, {f'sort_array({distinct})' if in_sorted_order else distinct}, null)"

    def repeated_hashes(self, columns: Sequence[str], relation: str, name: str) -> tuple[str, str]:
        digest = f"xxhash64({', '.join(columns)})"
        # Nearly all differ, so counting before the shuffle would save nothing.
        hashes = f"(select {digest} as {name} from {relation} distribute by {name})"
        return digest, f"select {name}\nfrom {hashes}\ngroup by {name}\nhaving count(*) > 1"


WAREHOUSE = Spark()
