"""`<entity>__match_keys`: which records share each key of each signal."""

from collections.abc import Iterator
from itertools import product

from survivorship.plan.identity.matching import GIVEN_ID, NODE, NUMBERING, SIGNAL_NUMBER, Matching
from survivorship.plan.identity.strangers import is_crowded, judged_groups
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import Cte, aliased, all_of, case, indent, over, query, select, union_all, unpivot
from survivorship.rules.signals import Signal
from survivorship.rules.spec import Column
from survivorship.rules.types import BOOLEAN, INTEGER, TEXT

_NAME_COUNT = ModelColumn(
    "name_count", INTEGER, "Set on the one row, with no node, of records that hold too many names to link."
)


def key_parts(*signals: Signal) -> list[str]:
    """The columns that hold a key's values. A shorter key leaves the last ones empty."""
    longest = max((len(key) for signal in signals for key in signal.keys), default=1)
    return [f"part_{number}" for number in range(1, longest + 1)]


def match_keys_model(matching: Matching) -> Model:
    signals = matching.identity.signals
    parts = key_parts(*signals)
    key = ["signal_number", "key_number", *parts]
    carried = [*key, "node", "is_master", "numbering"]
    ctes = [matching.imported("match_records"), Cte("held_keys", _held_keys(matching, parts))]
    if any(len(part) > 1 or part[0].type.element for signal in signals for k in signal.keys for part in k):
        once = select(carried, "held_keys", group_by=carried)
        ctes.append(Cte("distinct_keys", once, "A record may hold one value in two fields."))

    too_many = case(
        ((f"signal_number = {s.number}", f"key_size > {s.max_key_size}") for s in signals if s.max_key_size),
        "false",
    )
    sized = select(
        [
            *carried,
            f"count(*) {over(key)} as key_size",
            f"min(node) {over(key)} as first_node",
            f"max(node) {over(key)} as last_node",
        ],
        ctes[-1].name,
    )
    ctes.append(Cte("sized_keys", sized))
    ctes.append(
        Cte("shared_keys", select(["*", f"{too_many} as is_oversized"], "sized_keys", where="key_size > 1"))
    )
    columns = [
        SIGNAL_NUMBER,
        ModelColumn("key_number", INTEGER, "The key's place in its signal."),
        *(ModelColumn(part, TEXT, "A value of the key.") for part in parts),
        NODE,
        ModelColumn("is_master", BOOLEAN, "False for a record that `link` attaches."),
        NUMBERING,
        ModelColumn("key_size", INTEGER, "How many records share the key."),
        ModelColumn("first_node", INTEGER, "The first of them."),
        ModelColumn("last_node", INTEGER, "The last of them."),
        ModelColumn("is_oversized", BOOLEAN, "The key links nothing, and only its first record is listed."),
    ]
    names = [column.name for column in columns]
    is_listed = "(not is_oversized or node = first_node)"
    no_count = f"{matching.warehouse.null(INTEGER)} as {_NAME_COUNT.name}"
    if matching.judged_keys:
        ctes += judged_groups(matching, key)
        small = select(
            [*names, no_count], "shared_keys", where=f"{is_listed} and not ({is_crowded(matching)})"
        )
        rows = union_all([small, _without_strangers(key, names)])
    else:
        rows = select([*names, no_count], "shared_keys", where=is_listed)
    setup = matching.warehouse.large_join_setup if matching.judged_keys else ()
    return Model(
        role="match_keys",
        description="A step of matching: one row per record and key that it shares with another.",
        columns=[*columns, _NAME_COUNT],
        sql=query(ctes, rows),
        config={"pre_hook": list(setup)} if setup else {},
        is_fixed=True,
    )


def _without_strangers(key: list[str], columns: list[str]) -> str:
    """The rows of the crowded keys. A group of strangers keeps one, with no record that could be paired."""
    of_group = {
        "node": "null",
        "is_master": "null",
        "key_size": "group_size",
        "first_node": "crowded_keys.group_first_node",
        "last_node": "group_last_node",
    }
    cells = [
        aliased(case([("name_count is null", name)], of_group[name]), name)
        if name in of_group
        else f"crowded_keys.{name}"
        for name in columns
    ]
    same_group = all_of(f"strangers.{name} = crowded_keys.{name}" for name in (*key, "group_first_node"))
    return select(
        [*cells, _NAME_COUNT.name],
        "crowded_keys",
        f"left join strangers on {same_group}",
        where="name_count is null or node = crowded_keys.group_first_node",
    )


def _held_keys(matching: Matching, parts: list[str]) -> str:
    warehouse, is_master = matching.warehouse, matching.is_master("source")
    scalar, exploded = [], []
    for signal, key_number, columns in _key_forms(matching):
        rows, cells = "match_records", []
        for part, column in zip(parts, columns, strict=False):
            cell = matching.forms.get(column, GIVEN_ID.name)
            if column.type.element:
                elements = select(["*"], rows, warehouse.unnest(cell, f"{part}_element", f"{part}_place"))
                rows = f"(\n{indent(elements)}\n) as {part}_elements"
                cell = warehouse.element(f"{part}_element", TEXT)
            cells.append(cell)
        among = is_master if signal in matching.identity.match else "true"
        condition = all_of([among, *(f"{cell} is not null" for cell in cells)])
        row = {
            "signal_number": matching.integer(signal.number),
            "key_number": matching.integer(key_number),
            **dict(zip(parts, cells + [matching.text("")] * len(parts), strict=False)),
            "node": "node",
            "is_master": is_master,
            "numbering": "numbering",
        }
        if rows == "match_records":
            scalar.append((condition, row))
        else:
            exploded.append(select((aliased(sql, name) for name, sql in row.items()), rows, where=condition))
    return union_all([*([unpivot(warehouse, "match_records", scalar)] if scalar else []), *exploded])


def _key_forms(matching: Matching) -> Iterator[tuple[Signal, int, tuple[Column, ...]]]:
    """Each choice of one field for each part of a key."""
    for signal in matching.identity.signals:
        for number, key in enumerate(signal.keys or [((GIVEN_ID,),)], 1):
            for columns in product(*key):
                yield signal, number, columns
