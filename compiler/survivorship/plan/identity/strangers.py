"""Finds the keys whose records hold too many dissimilar names to be one entity.

What is judged is a group: the records that share a key, and are equal in all that the signal compares.
The signal would link each group whole. A postcode that only brings pairs together so keeps its links.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Final

from survivorship.plan.identity import likeness
from survivorship.plan.identity.matching import Matching
from survivorship.plan.identity.naming import JudgedKey, Name
from survivorship.plan.sql import Cte, aliased, all_of, any_of, case, coalesce, over, select, unpivot
from survivorship.rules.signals import Signal
from survivorship.rules.spec import Column
from survivorship.rules.types import INTEGER, TEXT
from survivorship.warehouses.base import Sort

# A name is compared with this many times `max_names` others, which keeps the work linear.
_COMPARED_PER_NAME_ALLOWED: Final = 2


def is_crowded(matching: Matching) -> str:
    """Over the sized keys: whether enough records share the key for its names to matter."""
    return f"key_size > {_max_names(matching)} and {_is_among(matching.judged_keys)} and not is_oversized"


def judged_groups(matching: Matching, key: Sequence[str]) -> list[Cte]:
    """From `shared_keys`: `crowded_keys`, and `strangers`, the `name_count` of each group with too many."""
    group = [*key, "group_first_node"]
    names = list(dict.fromkeys(name for judged in matching.judged_keys for name in judged.names))
    return [
        Cte("crowded_keys", _crowded_keys(matching, key, names), "identity.max_names: the keys to judge."),
        *_distinct_names(matching, group, names),
        *_dissimilar_names(matching, group),
        *_verdicts(matching, group),
    ]


def _is_among(keys: Iterable[JudgedKey]) -> str:
    numbers = defaultdict(list)
    for key in keys:
        numbers[key.signal.number].append(str(key.number))
    return any_of(
        f"signal_number = {signal} and key_number in ({', '.join(listed)})"
        for signal, listed in numbers.items()
    )


def _signals(matching: Matching) -> list[Signal]:
    return list(dict.fromkeys(key.signal for key in matching.judged_keys))


def _max_names(matching: Matching) -> str:
    *earlier, last = _signals(matching)
    return case(((f"signal_number = {s.number}", str(s.max_names)) for s in earlier), str(last.max_names))


def _crowded_keys(matching: Matching, key: Sequence[str], names: Sequence[Name]) -> str:
    comparing: dict[Column, list[str]] = defaultdict(list)
    for signal in _signals(matching):
        for column in dict.fromkeys(c for comparison in signal.comparisons for c in comparison.columns):
            comparing[column].append(str(signal.number))
    compared = (
        case([(f"signal_number in ({', '.join(numbers)})", matching.forms[column])])
        for column, numbers in comparing.items()
    )
    window = over([*key, *compared])
    own = ["key_size", "first_node", "last_node"]
    if comparing:
        own = [f"count(*) {window}", f"min(shared_keys.node) {window}", f"max(shared_keys.node) {window}"]
    would_link = case(
        ((f"signal_number = {s.number}", _equals_link(matching, s)) for s in _signals(matching)), "true"
    )
    return select(
        [
            "shared_keys.*",
            *map(aliased, own, ["group_size", "group_first_node", "group_last_node"]),
            f"{would_link} as would_link",
            *(f"{_name(matching, name)} as name_{number}" for number, name in enumerate(names, 1)),
        ],
        "shared_keys",
        "join match_records on match_records.node = shared_keys.node",
        where=is_crowded(matching),
    )


def _equals_link(matching: Matching, signal: Signal) -> str:
    """Whether a record would link to its equal. Missing values earn no points."""
    given = [any_of(f"{matching.forms[c]} is not null" for c in each.columns) for each in signal.comparisons]
    if signal.at_least is None:
        return all_of(given)
    points = (case([(test, str(c.points))], "0") for test, c in zip(given, signal.comparisons, strict=True))
    return f"{' + '.join(points)} >= {signal.at_least}"


def _name(matching: Matching, name: Name) -> str:
    def joined(parts: Sequence[Column]) -> str:
        forms = [matching.forms[part] for part in parts]
        return forms[0] if len(forms) == 1 else " || ' ' || ".join(f"coalesce({form}, '')" for form in forms)

    return coalesce(map(joined, name))


def _distinct_names(matching: Matching, group: Sequence[str], names: Sequence[Name]) -> list[Cte]:
    """`ranked_names` has each group's names, the commonest first, and among equals the fullest."""
    warehouse, field = matching.warehouse, [*group, "name_number"]
    entries = []
    for number, name in enumerate(names, 1):
        among = _is_among(key for key in matching.judged_keys if name in key.names)
        is_judged = f"{among} and would_link and group_size > {_max_names(matching)}"
        cells = {"name_number": str(number), "written": f"name_{number}"}
        entries.append((is_judged, {column: column for column in group} | cells))
    words = likeness.plain_words(warehouse, "written")
    written = select(
        [*field, f"{words} as words", "count(*) as holders"],
        "held_names",
        where="written is not null",
        group_by=[*field, "written"],
    )
    forms = [f"{likeness.letters('words')} as letters", f"{likeness.marks(warehouse, 'words')} as marks"]
    size = warehouse.length("letters")
    order = warehouse.order_by(
        [
            Sort("holders", INTEGER, descending=True),
            Sort("size", INTEGER, descending=True),
            Sort("letters", TEXT),
            Sort("marks", TEXT),
        ]
    )
    distinct = select(
        [*field, "letters", "marks", f"{size} as size", "sum(holders) as holders"],
        "plain_names",
        where="letters <> ''",
        group_by=[*field, "letters", "marks"],
    )
    ranks = [f"row_number() {over(field, order)} as place", f"count(*) {over(field)} as spellings"]
    return [
        Cte("held_names", unpivot(warehouse, "crowded_keys", entries)),
        Cte("written_names", written + warehouse.fence),
        Cte("plain_names", select([*field, *forms, "holders"], "written_names")),
        Cte("distinct_names", distinct),
        Cte("ranked_names", select(["*", *ranks], "distinct_names")),
    ]


def _dissimilar_names(matching: Matching, group: Sequence[str]) -> list[Cte]:
    field, limit = [*group, "name_number"], _max_names(matching)
    leading = select(
        ["*"],
        "ranked_names",
        where=f"spellings > {limit} and place <= {_COMPARED_PER_NAME_ALLOWED} * {limit}",
    )
    own = [f"later.{column}" for column in field]
    is_earlier = all_of([*(f"earlier.{c} = later.{c}" for c in field), "earlier.place < later.place"])
    is_spelling = likeness.is_spelling_of(matching.warehouse, "later", "earlier")
    compared = select(
        [*own, f"count({case([('earlier.place is null', 'null'), (is_spelling, '1')])}) as likenesses"],
        "ranked_names as later",
        f"left join leading_names as earlier on {is_earlier}",
        group_by=[*own, "later.place"],
    )
    counted = select(
        [*field, "count(*) as name_count"], "compared_names", where="likenesses = 0", group_by=field
    )
    return [
        Cte("leading_names", leading),
        Cte("compared_names", compared),
        Cte("counted_names", counted, "A name counts unless it is a spelling of an earlier one."),
    ]


def _verdicts(matching: Matching, group: Sequence[str]) -> list[Cte]:
    is_over = f"name_count > {_max_names(matching)}"
    if all(len(key.names) == 1 for key in matching.judged_keys):
        return [Cte("strangers", select([*group, "name_count"], "counted_names", where=is_over))]
    votes = [f"row_number() {over(group, 'name_count desc')} as place", f"count(*) {over(group)} as voters"]
    reached = select(
        [*group, "max(name_count) as name_count"],
        "votes",
        where=f"2 * place > voters and {is_over}",
        group_by=group,
    )
    return [
        Cte("votes", select(["*", *votes], "counted_names")),
        Cte("strangers", reached, "Where several fields stand in for a name, the count that most reach."),
    ]
