"""`<entity>__review`: what matching left for a person to look at."""

from survivorship.plan.erasure.digests import is_kept
from survivorship.plan.identity.decisions import read_decisions
from survivorship.plan.identity.keys import key_parts
from survivorship.plan.identity.matching import BOTH_RECORDS, PAIR, Matching, both_ends, both_records
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import Cte, all_of, case, over, query, select, union_all
from survivorship.rules.signals import DECISION, key_name
from survivorship.rules.types import INTEGER, TEXT

_COLUMNS = (
    *BOTH_RECORDS,
    ModelColumn("signal", TEXT, "The signal that it concerns, or `decision`."),
    ModelColumn(
        "reason",
        TEXT,
        "`near_miss`, `ambiguous_nickname`, `oversized_key`, `too_many_names`, `conflict`, "
        "`contradicted_decision`, `unknown_record`, `ambiguous` or `unattached`.",
    ),
    ModelColumn("detail", TEXT, "The key that linked nothing, or the rule that a link would break."),
    ModelColumn("points", INTEGER, "For a signal that counts points."),
)


def review_model(matching: Matching) -> Model:
    identity = matching.identity
    ctes = [*map(matching.imported, ("pairs", "match_keys")), *matching.clustered(), *_open_pairs(matching)]
    found = [select((column.name for column in _COLUMNS), "open_pairs")]
    if not identity.given:
        ctes.append(Cte("refused_keys", _refused_keys(matching)))
        reason = case([("is_oversized", "'oversized_key'")], "'too_many_names'")
        found.append(matching.rows(_COLUMNS, "refused_keys", {"reason": reason, "points": "null"}))
    if identity.decisions:
        ctes += read_decisions(matching, identity.decisions)
        cells = {
            "signal": f"'{DECISION}'",
            "reason": "'unknown_record'",
            "detail": "decision",
            "points": "null",
        }
        ends = (is_kept(matching.values, *PAIR[at : at + 2]) for at in (0, 2))
        is_unknown = all_of(["(left_node is null or right_node is null)", *ends])
        found.append(matching.rows(_COLUMNS, "decisions", cells, where=is_unknown))
    if identity.link:
        explained = select(["left_node"], "open_pairs", where="reason in ('ambiguous', 'conflict')")
        ctes.append(Cte("explained", explained))
        cells = {column.name: "null" for column in _COLUMNS}
        cells |= {"left_source": "source", "left_record_id": "record_id", "reason": "'unattached'"}
        unattached = "clustered\nleft join explained on explained.left_node = clustered.node"
        found.append(
            matching.rows(_COLUMNS, unattached, cells, where="cluster_id is null and left_node is null")
        )
    return Model(
        role="review",
        description="One row per near miss, ambiguity, refused key, dropped link or failed decision.",
        columns=_COLUMNS,
        sql=query(ctes, union_all(found)),
        config=matching.guard("pairs"),
    )


def _open_pairs(matching: Matching) -> list[Cte]:
    """Pairs that ended in different entities, unless the steward has ruled on those two."""
    identity, warehouse = matching.identity, matching.warehouse
    left, right = (f"coalesce({end}.cluster_id, {end}.node)" for end in ("left_end", "right_end"))
    unsettled = "(not pairs.attaches or pairs.signal_number = 0 or left_end.cluster_id is null)"
    apart = select(
        [
            "pairs.*",
            *both_records("left_end", "right_end"),
            "left_end.broken_rule",
            f"{right} as right_cluster",
            f"least({left}, {right}) as lower_cluster",
            f"greatest({left}, {right}) as upper_cluster",
        ],
        "pairs",
        *both_ends("clustered", "pairs.left_node", "pairs.right_node"),
        where=all_of([f"{left} <> {right}", unsettled if identity.link else "true"]),
    )
    ctes = [Cte("apart", apart)]
    if identity.decisions:
        rulings = (
            f"count(case when outcome = 'distinct' then 1 end) {over(['lower_cluster', 'upper_cluster'])}"
        )
        ctes.append(Cte("ruled", select(["*", f"{rulings} as rulings"], "apart")))
    is_dropped = "(outcome = 'link' and (signal_number = 0 or not attaches))"
    is_open = f"outcome <> 'distinct' and (rulings = 0 or {is_dropped})"

    reasons = [("outcome <> 'link'", "outcome"), ("signal_number = 0", "'contradicted_decision'")]
    if identity.link:
        window = over(["left_node", "signal_number", "outcome"])
        reasons.append(
            (f"attaches and min(right_cluster) {window} <> max(right_cluster) {window}", "'ambiguous'")
        )
    rules = ["distinct", *(f"never_differ: {column.name}" for column in identity.never_differ)]
    broken = case(
        (f"outcome = 'link' and broken_rule = {n}", warehouse.literal(r)) for n, r in enumerate(rules)
    )
    reason = case(reasons, "'conflict'")
    columns = [
        "left_node",
        *PAIR,
        f"{matching.signal_name('signal_number')} as signal",
        f"{warehouse.cast(reason, TEXT)} as reason",
        f"{warehouse.cast(broken, TEXT)} as detail",
        "points",
    ]
    return [
        *ctes,
        Cte("open_pairs", select(columns, ctes[-1].name, where=is_open if identity.decisions else "true")),
    ]


def _refused_keys(matching: Matching) -> str:
    """One row for each key with too many records or names, with its first and last record."""
    warehouse, signals = matching.warehouse, matching.identity.signals
    keys = case(
        (f"signal_number = {signal.number} and key_number = {number}", warehouse.literal(key_name(key)))
        for signal in signals
        for number, key in enumerate(signal.keys, 1)
    )
    first, *others = key_parts(*signals)
    value = " || ".join([first, *(case([(f"{part} = ''", "''")], f"', ' || {part}") for part in others)])
    names = f"coalesce(' with ' || {warehouse.cast('name_count', TEXT)} || ' dissimilar names', '')"
    records = f"{warehouse.cast('key_size', TEXT)} || ' records' || {names}"
    return select(
        [
            *both_records("left_end", "right_end"),
            f"{matching.signal_name('signal_number')} as signal",
            f"{records} || ' share ' || {keys} || ': ' || {value} as detail",
            "match_keys.is_oversized",
        ],
        "match_keys",
        *both_ends("clustered", "match_keys.first_node", "match_keys.last_node"),
        where="match_keys.is_oversized or match_keys.name_count is not null",
    )
