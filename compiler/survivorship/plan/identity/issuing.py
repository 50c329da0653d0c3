"""Giving each of this run's clusters its stable id.

Ids are issued in rising order, so the oldest is the lowest. Each contested id has one cluster as its heir.
A cluster takes the oldest id that it is heir to, and a new one if there is none.
"""

from typing import Final

from survivorship.plan.brakes.marks import HIGHEST_ID, last_mark
from survivorship.plan.erasure.digests import is_kept
from survivorship.plan.identity.claims import claims_step
from survivorship.plan.identity.ids import RECORD, assignments, logged_ids
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.sql import Cte, aliased, all_of, case, over, select
from survivorship.plan.steps import Steps
from survivorship.rules.types import INTEGER
from survivorship.warehouses.base import Sort

# Ids of one width sort alike as text and as numbers, and have no leading zero for a spreadsheet to drop.
BEFORE_FIRST_ID: Final = 1_000_000_000


def issued_ids(matching: Matching, steps: Steps) -> list[Cte]:
    """The last CTE has each known record's `old_key` and `new_key`, `was_present` and `is_present`."""
    holders = _holders(matching, steps)
    groups = _groups(matching, steps, holders)
    claims = claims_step(matching, steps, holders, groups)
    heirs = _heirs(matching, steps, holders, claims)
    cluster_ids = _cluster_ids(matching, steps, groups, heirs)

    passed_on = select(
        ["heirs.stable_id as passed_id", "heirs.held_id", "cluster_ids.stable_id as heir_id"],
        heirs.name,
        f"join {cluster_ids.name} on cluster_ids.cluster_id = heirs.cluster_id",
        where="heirs.has_stayed = 1",
    )
    youngest = select(
        [*RECORD, "max(stable_id) as own_id"],
        claims.name,
        f"join {holders.name} using (source, record_id)",
        "join passed_on on passed_id = stable_id and held_id = old_id",
        where="node is null",
        group_by=RECORD,
    )
    followed = case([("holders.node is null", "coalesce(passed_on.heir_id, holders.old_id)")])
    new_id = f"coalesce(cluster_ids.stable_id, {followed})"
    issued = select(
        [
            "holders.source",
            "holders.record_id",
            aliased(matching.warehouse.to_text("holders.old_id", INTEGER), "old_key"),
            aliased(matching.warehouse.to_text(new_id, INTEGER), "new_key"),
            "holders.was_present",
            "holders.node is not null as is_present",
        ],
        holders.name,
        f"left join {cluster_ids.name} on cluster_ids.cluster_id = holders.cluster_id",
        f"left join youngest on {same_record('youngest', 'holders')}",
        "left join passed_on on passed_on.passed_id = coalesce(youngest.own_id, holders.old_id)",
    )
    note = (
        "A record that is away goes with the part of its entity that has the youngest id it has a claim to."
    )
    return [
        holders,
        claims,
        heirs,
        cluster_ids,
        Cte("passed_on", passed_on),
        Cte("youngest", youngest, note),
        Cte("issued", issued),
    ]


def _holders(matching: Matching, steps: Steps) -> Cte:
    """This run's records beside all earlier ones. One that is away has no node."""
    both = select(
        [
            *(f"coalesce(clustered.{name}, latest.{name}) as {name}" for name in RECORD),
            "clustered.node",
            "clustered.cluster_id",
            "latest.stable_id as old_id",
            "coalesce(latest.is_present, false) as was_present",
        ],
        "clustered",
        f"full join latest on {same_record('latest', 'clustered')}",
    )
    ctes = [*assignments(matching.values), *matching.clustered(), Cte("now_or_before", both)]
    # A run may have died between logging an erasure and purging the ids.
    is_known = is_kept(matching.values, unless="(node is not null)")
    return steps.add("holders", ctes, select(["*"], "now_or_before", where=is_known))


def _groups(matching: Matching, steps: Steps, holders: Cte) -> Cte:
    """A cluster is settled if it has all the present holders of one id, and no others."""
    is_member = all_of(["cluster_id is not null", matching.is_master("source")])
    by_cluster = select(
        [
            "cluster_id",
            "min(old_id) as held_id",
            "max(old_id) as youngest_id",
            f"count({case([('was_present', '1')])}) as stayed",
        ],
        holders.name,
        where=is_member,
        group_by=["cluster_id"],
    )
    scattered = select(["old_id as scattered_id"], holders.name, where=is_member, group_by=["old_id"])
    is_unsettled = (
        "held_id is not null and (held_id <> youngest_id or stayed = 0 or scattered_id is not null)"
    )
    ctes = [
        holders,
        Cte("by_cluster", by_cluster),
        Cte("scattered", f"{scattered}\nhaving min(cluster_id) <> max(cluster_id)"),
    ]
    columns = ["cluster_id", "held_id", aliased(is_unsettled, "is_unsettled")]
    return steps.add(
        "states", ctes, select(columns, "by_cluster", "left join scattered on scattered_id = held_id")
    )


def _heirs(matching: Matching, steps: Steps, holders: Cte, claims: Cte) -> Cte:
    """For each contested id, the cluster that it goes to, and the id that its claimants there hold now."""
    by_id = over(["stable_id"])
    has_stayed = case([(f"seen_until > 0 and seen_until = max(seen_until) {by_id}", "1")], "0")
    lasting = select(["*", aliased(has_stayed, "has_stayed")], claims.name)
    claimants = select(
        [
            "stable_id",
            "cluster_id",
            "node",
            "old_id",
            "since",
            "is_incomer",
            "has_stayed",
            f"max(has_stayed) {by_id} as any_has_stayed",
        ],
        "lasting",
        f"join {holders.name} using (source, record_id)",
        where="cluster_id is not null and (has_stayed = 1 or not is_incomer)",
    )
    first_incomer = f"min({case([('is_incomer', 'since')])}) {by_id}"
    voters = select(
        ["*", f"coalesce(since < {first_incomer}, true) as is_senior"],
        "claimants",
        where="has_stayed = any_has_stayed",
    )
    claim = ["stable_id", "cluster_id", "has_stayed"]
    measures = {
        "arrival": f"min({case([('is_senior', '0')], 'since')})",
        "senior_runs": f"sum({case([('is_senior', 'last_run - since')], '0')})",
        "seniors": f"count({case([('is_senior', '1')])})",
        "members": "count(*)",
        "first_node": "min(node)",
    }
    log = logged_ids(matching.values)
    votes = select(
        [*claim, "min(old_id) as held_id", *(aliased(sql, name) for name, sql in measures.items())],
        "voters",
        f"cross join (select max(run_number) as last_run from {log[0].name}) as log_end",
        group_by=claim,
    )
    order = [Sort(name, INTEGER, descending=name not in ("arrival", "first_node")) for name in measures]
    place = f"row_number() {over(['stable_id'], matching.warehouse.order_by(order))} as place"
    ctes = [
        log[0],
        holders,
        claims,
        Cte("lasting", lasting, "A record has stayed if no other was seen with the id after it."),
        Cte("claimants", claimants),
        Cte("voters", voters, "Seniors held the id before any record of another entity came to it."),
        Cte("votes", votes, "Each senior counts by how long it has held the id."),
        Cte("ranked", select([*claim, "held_id", place], "votes")),
    ]
    return steps.add("heirs", ctes, select([*claim, "held_id"], "ranked", where="place = 1"))


def _cluster_ids(matching: Matching, steps: Steps, groups: Cte, heirs: Cte) -> Cte:
    oldest = f"coalesce(min({case([('has_stayed = 1', 'stable_id')])}), min(stable_id))"
    chosen = select(["cluster_id", aliased(oldest, "chosen_id")], heirs.name, group_by=["cluster_id"])
    kept = case([("is_unsettled", "chosen_id")], "held_id")
    inherited = select(
        ["cluster_id", aliased(kept, "kept_id")], groups.name, "left join chosen using (cluster_id)"
    )
    log = logged_ids(matching.values)[0]
    # The marks outlast a lost log, so that even then no id is issued twice.
    bounds = (f"(select max(stable_id) from {log.name})", last_mark(matching.values, HIGHEST_ID))
    highest = f"greatest({', '.join(f'coalesce({each}, {BEFORE_FIRST_ID})' for each in bounds)})"
    issued = "highest_id + row_number() over (order by cluster_id)"
    kept_ids = select(["cluster_id", "kept_id as stable_id"], "inherited", where="kept_id is not null")
    new_ids = select(["cluster_id", issued], "inherited", "cross join highest", where="kept_id is null")
    ctes = [
        log,
        groups,
        heirs,
        Cte("chosen", chosen),
        Cte("inherited", inherited),
        Cte("highest", f"select {highest} as highest_id"),
    ]
    return steps.add("cluster_ids", ctes, f"{kept_ids}\nunion all\n{new_ids}")
