"""`<entity>__crosswalk`: each record's key."""

from survivorship.plan.identity.ids import assignments
from survivorship.plan.identity.matching import GIVEN_ID, Matching, same_record
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN
from survivorship.plan.sql import Cte, case, query, select
from survivorship.rules.types import INTEGER, TEXT

_OWN_NAME = "source || ':' || record_id"
# A cluster's key is read from its first record.
_IS_FIRST = "clustered.node = clustered.cluster_id"


def crosswalk_model(matching: Matching) -> Model:
    identity, key = matching.identity, matching.entity.key
    ctes = _stable_keys(matching) if identity.stable_ids else unstable_keys(matching)
    meaning = "The entity's key." + (" Null for a record that is not attached." if identity.link else "")
    return Model(
        role="crosswalk",
        description="One row per record, with the entity that it belongs to.",
        columns=[SOURCE_COLUMN, RECORD_ID_COLUMN, ModelColumn(key.name, key.type, meaning)],
        sql=query(ctes[:-1], ctes[-1].sql),
        grain=["source", "record_id"],
        is_fixed=True,
    )


def unstable_keys(matching: Matching) -> list[Cte]:
    """Without stable ids. The last CTE has the crosswalk's rows."""
    if matching.identity.given:
        given = _as_key(matching, f"coalesce({GIVEN_ID.name}, {_OWN_NAME})")
        columns = ["source", "record_id", f"{given} as {matching.values.key}"]
        return [matching.imported("match_records"), Cte("keyed", select(columns, "match_records"))]
    name = _as_key(matching, "record_id" if matching.identity.link else _OWN_NAME)
    keys = select(["cluster_id", f"{name} as cluster_key"], "clustered", where=_IS_FIRST)
    return [*matching.clustered(), Cte("cluster_keys", keys), _keyed(matching)]


def _keyed(matching: Matching) -> Cte:
    rows = select(
        ["clustered.source", "clustered.record_id", f"cluster_keys.cluster_key as {matching.values.key}"],
        "clustered",
        "left join cluster_keys on cluster_keys.cluster_id = clustered.cluster_id",
    )
    return Cte("keyed", rows)


def _stable_keys(matching: Matching) -> list[Cte]:
    number = matching.warehouse.cast(
        "coalesce(latest.stable_id, -clustered.cluster_id)", matching.entity.key.type
    )
    keys = select(
        ["clustered.cluster_id", f"{number} as cluster_key"],
        "clustered",
        f"left join latest on {same_record('latest', 'clustered')}",
        where=_IS_FIRST,
    )
    note = "A run that stores nothing, as under --sample, gives new entities negative ids."
    log = assignments(matching.values, matching.ref("ids"))
    return [*matching.clustered(), *log, Cte("cluster_keys", keys, note), _keyed(matching)]


def _as_key(matching: Matching, text: str) -> str:
    """An integer must be written in its one plain form, or `7` and `007` would become one entity."""
    warehouse = matching.warehouse
    if matching.entity.key.type == TEXT:
        return text
    number = case([(warehouse.matches(text, "0|-?[1-9][0-9]*"), warehouse.try_cast(text, INTEGER))])
    message = (
        f"'Record ' || record_id || ' of source ' || source || ' would have the key [' || {text} || "
        + warehouse.literal("], which is not an integer. Make the `key` text, or set `stable_ids: true`.")
    )
    return warehouse.require_null(case([(f"{number} is null", message)]), number)
