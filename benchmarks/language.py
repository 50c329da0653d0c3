"""Votes, a filled group, a fallback and lineage, each beside the window functions that would do it."""

from collections.abc import Iterator
from itertools import cycle, product
from typing import Any

from benchmarks.by_hand import BY_PRIORITY, BY_RECENCY, cleaned, joined, winner
from benchmarks.customers import customers_sql, rule_file
from benchmarks.golden import CHECKED_LIMIT, checked_limit
from benchmarks.scratch import Scratch
from benchmarks.table import Row, Settings

TEXTS = dict.fromkeys(["name", "email", "phone", "company", "title", "plan", "city"], "text")


def _votes() -> str:
    def counted(field: str) -> str:
        votes = f"count(*) over (partition by entity_id, {field})"
        return f"(select *, {votes} as votes from cleaned where {field} is not null)"

    winners = (winner(f, f"votes desc, source_rank, length({f}) desc, {f}", counted(f)) for f in TEXTS)
    return joined([cleaned(TEXTS), *winners], TEXTS)


def _filled_group() -> str:
    populated = " + ".join(f"({field} is not null)::int" for field in TEXTS)
    scored = f"scored as (select *, {populated} as populated from cleaned)"
    return joined(
        [cleaned(TEXTS), scored, *(winner(f, "populated desc, source_rank", "scored") for f in TEXTS)], TEXTS
    )


def _fallback() -> str:
    order = "source_rank = best_rank desc, updated_at desc, length({0}) desc, {0}, source_rank, id"
    ranked = "ranked as (select *, min(source_rank) over (partition by entity_id) as best_rank from cleaned)"
    return joined([cleaned(TEXTS), ranked, *(winner(f, order.format(f), "ranked") for f in TEXTS)], TEXTS)


def _lineage() -> str:
    def traced(field: str, strategy: str, key: str, order: str) -> str:
        return f"""
            select entity_id, '{field}' as field, {field} as value, source, id as record_id,
                '{strategy}' as strategy,
                case when distinct_values = 1 then 'agreement'
                    when lowest = highest then '{strategy}' else 'tie_order' end as decided_by,
                candidates, distinct_values
            from (
                select *, row_number() over (partition by entity_id order by {order}) as place,
                    count(*) over (partition by entity_id) as candidates,
                    count(distinct {field}) over (partition by entity_id) as distinct_values,
                    min({field}) over (partition by entity_id, {key}) as lowest,
                    max({field}) over (partition by entity_id, {key}) as highest
                from cleaned where {field} is not null
            ) where place = 1"""

    recent = ("most_recent", "updated_at", BY_RECENCY)
    selects = (
        traced(f, *(recent if f in _RECENT else ("source_priority", "source_rank", BY_PRIORITY)))
        for f in TEXTS
    )
    return f"with {cleaned(TEXTS)} {' union all '.join(selects)}"


_RECENT = ("email", "title")
_THREE_STEPS = {"strategy": "source_priority", "fallback": ["most_recent", "most_complete", "min"]}
_FILLED = {"fields": "all", "strategy": "most_populated", "fill": True}
FEATURES: dict[str, tuple[str, dict[str, Any], str]] = {
    "votes": ("golden", {"overrides": [], "default": "most_common"}, _votes()),
    "group with `fill`": ("golden", {"overrides": [_FILLED]}, _filled_group()),
    "three-step fallback": ("golden", {"overrides": [], "default": _THREE_STEPS}, _fallback()),
    "lineage": (
        "lineage",
        {"overrides": [{"field": f, "strategy": "most_recent"} for f in _RECENT]},
        _lineage(),
    ),
}


def rows(settings: Settings) -> Iterator[Row]:
    scratch, size = Scratch(settings.folder), f"{settings.entities:,} entities"
    scratch.table("customers", customers_sql(settings.entities, extra_fields=30))
    for feature, (role, block, sql) in FEATURES.items():
        scratch.rules("customer", rule_file(fields=TEXTS, **block))
        scratch.model("by_hand", sql)
        ours, theirs = scratch.time(f"customer__records customer__{role}"), scratch.time("by_hand")
        scratch.check_equal(f"customer__{role}", "by_hand")
        yield Row(f"{feature}, 7 fields", size, ours, "window functions", theirs)
        if feature == "group with `fill`":
            yield Row(f"{feature}, 7 fields", size, ours, CHECKED_LIMIT, checked_limit(scratch, TEXTS))

    yield _thirty_fields(scratch, size, "golden", "source_priority", "most_recent")

    scratch.table("customers", customers_sql(settings.entities // 5, extra_fields=30))
    for role, strategy in product(("golden", "lineage"), ("most_common", "trust", "unanimous")):
        yield _thirty_fields(scratch, f"{settings.entities // 5:,} entities", role, strategy)


def _thirty_fields(scratch: Scratch, size: str, role: str, *strategies: str) -> Row:
    """Beside ten fields. The strategies take turns."""
    timings = []
    for count in (30, 10):
        fields = {f"f{n}": "text" for n in range(count)}
        overrides = [{"field": field, "strategy": each} for field, each in zip(fields, cycle(strategies))]
        scratch.rules("customer", rule_file(fields=fields, overrides=overrides))
        timings.append(scratch.time(f"customer__records customer__{role}"))
    feature = f"{role}, 30 fields by {' or '.join(f'`{each}`' for each in strategies)}"
    return Row(feature, size, timings[0], "ours, 10 fields", timings[1])
