"""The links that joined some entities' records, and the doubts that touch them."""

from collections.abc import Sequence

from survivorship.plan.identity.matching import PAIR
from survivorship.plan.inspecting.built import Built, Row, flag
from survivorship.plan.sql import Cte, aliased, over, select, union_all
from survivorship.rules.types import TEXT
from survivorship.warehouses.base import Sort

REVIEW_REASONS = {
    "near_miss": "Nearly a match",
    "ambiguous_nickname": "A nickname that fits several names",
    "oversized_key": "Too many records share this value",
    "too_many_names": "Too many different names share this value",
    "conflict": "A link that would break a rule",
    "contradicted_decision": "A steward's decision that did not hold",
    "unknown_record": "A decision on a record that is gone",
    "ambiguous": "Fits more than one",
    "unattached": "Fits none",
}


def links_of(built: Built, keys: Sequence[str], limit: int) -> list[Row]:
    """At most `limit` for each key, with `total`, the number that it has."""
    nickname = aliased(flag("pairs.needed_nickname"), "needed_nickname")
    return _pairs(built, "matches", keys, ["left"], ["pairs.points", nickname], limit)


def doubts_of(built: Built, keys: Sequence[str], limit: int) -> list[Row]:
    columns = ["pairs.points", "pairs.reason", "pairs.detail"]
    return _pairs(built, "review", keys, ["left", "right"], columns, limit)


def _pairs(
    built: Built, role: str, keys: Sequence[str], ends: list[str], columns: list[str], limit: int
) -> list[Row]:
    if not (built.entity.identity and keys and built.columns(role)):
        return []
    names, key = built.values.new_names(), built.values.key
    crosswalk, pairs = built.imported(names, "crosswalk"), built.imported(names, role)
    listed = ["source", "record_id", aliased(built.key_text(), "entity")]
    members = Cte(names.new("members"), select(listed, crosswalk.name, where=built.is_among_keys(key, keys)))
    touching = union_all(
        select(
            ["entity", *PAIR, "pairs.signal", *columns],
            f"{pairs.name} as pairs",
            f"join {members.name} on source = {end}_source and record_id = {end}_record_id",
        )
        for end in ends
    )
    found = Cte(names.new("touching"), f"select distinct * from (\n{touching}\n) as found")
    order = built.warehouse.order_by([Sort(name, TEXT) for name in (*PAIR, "signal")])
    counts = [f"row_number() {over(['entity'], order)} as place", f"count(*) {over(['entity'])} as total"]
    counted = Cte(names.new("counted"), select(["*", *counts], found.name))
    final = select(["*"], counted.name, where=f"place <= {limit}")
    return built.rows([crosswalk, pairs, members, found, counted], f"{final}\norder by place")
