"""Which records have a claim to an id, and how strong it is, as read from the log of ids.

A record has a claim to the id that it holds, and to each retired id that it held to the end. So the parts
of a merged entity remember their own ids. Moving to a younger id gives up the claims to older ones.
"""

from typing import Final

from survivorship.plan.identity.ids import IN_ORDER, RECORD, logged_ids
from survivorship.plan.identity.matching import Matching
from survivorship.plan.sql import Cte, case, over, select, union_all
from survivorship.plan.steps import Steps

_STILL_THERE: Final = 2**62
_TENURE = (*RECORD, "stable_id")


def claims_step(matching: Matching, steps: Steps, holders: Cte, groups: Cte) -> Cte:
    """One row per record and contested id that it has a claim to.

    `since` is the run from which it has held the id, leaving out times when nobody did. It `is_incomer` if it
    came to the id from another. `seen_until` is the run in which it was first missed there.
    """
    stays = _stays(matching, steps, holders, groups)
    changes = union_all(
        [
            select(["stable_id", "run_number", "1 as gain"], stays.name),
            select(["stable_id", "replaced_in", "-1"], stays.name, where="replaced_in is not null"),
        ]
    )
    by_run = ["stable_id", "run_number"]
    gains = select([*by_run, "sum(gain) as gain"], "holder_changes", group_by=by_run)
    in_turn = over(["stable_id"], "run_number")
    so_far = over(["stable_id"], "run_number rows between unbounded preceding and current row")
    next_held = case([(f"sum(gain) {so_far} > 0", "run_number")], f"lead(run_number) {in_turn}")
    uses = select(["stable_id as used_id", "run_number as ended_in", f"{next_held} as next_held"], "gains")
    resumed = select(
        [
            f"{stays.name}.*",
            "next_held",
            f"lead(run_number) {over(_TENURE, IN_ORDER)} as next_stay",
            f"min(run_number) {over(['stable_id'])} as issued_in",
        ],
        stays.name,
        "left join uses on used_id = stable_id and ended_in = replaced_in",
    )
    is_broken = "next_held is not null and (next_stay is null or next_stay <> next_held)"
    broken = f"max({case([(is_broken, 'run_number')], '0')}) {over(_TENURE)} as broken_after"
    came_in = case([("earlier_id <> stable_id and run_number > issued_in", "run_number")])
    seen_until = case([("is_present", f"coalesce(replaced_in, {_STILL_THERE})")], "0")
    gave_up = case([("next_stay is null and highest_later_id > stable_id", "1")])
    tenures = select(
        [
            *_TENURE,
            "min(run_number) as since",
            f"coalesce(min({came_in}) = min(run_number), false) as is_incomer",
            f"max({seen_until}) as seen_until",
            f"count({gave_up}) as given_up",
        ],
        "interrupted",
        where="run_number > broken_after",
        group_by=_TENURE,
    )
    ctes = [
        stays,
        Cte("holder_changes", changes),
        Cte("gains", gains),
        Cte(
            "uses", uses, "For each run that changed who holds an id: the first from then on with any holder."
        ),
        Cte("resumed", resumed),
        Cte(
            "interrupted",
            select(["*", broken], "resumed"),
            "Others have carried the id on without the record.",
        ),
        Cte("tenures", tenures),
    ]
    final = select([*_TENURE, "since", "is_incomer", "seen_until"], "tenures", where="given_up = 0")
    return steps.add("claims", ctes, final)


def _stays(matching: Matching, steps: Steps, holders: Cte, groups: Cte) -> Cte:
    """The log's rows for each id that a record of an unsettled cluster has ever held. Most runs have few."""
    *log, named = logged_ids(matching.values)
    log += [
        named,
        Cte("logged", select(["*"], named.name, where=matching.is_master("source")), inline=named.inline),
    ]
    unsettled = select(RECORD, holders.name, f"join {groups.name} using (cluster_id)", where="is_unsettled")
    contested = steps.add(
        "contested",
        [*log, holders, groups, Cte("unsettled", unsettled)],
        select(["distinct stable_id"], "logged", "join unsettled using (source, record_id)"),
    )
    is_contested = f"stable_id in (select stable_id from {contested.name})"
    in_turn = over(RECORD, IN_ORDER)
    afterwards = over(RECORD, f"{IN_ORDER} rows between 1 following and unbounded following")
    lives = select(
        [
            "*",
            f"lead(run_number) {in_turn} as replaced_in",
            f"lag(stable_id) {in_turn} as earlier_id",
            f"max(stable_id) {afterwards} as highest_later_id",
        ],
        "logged",
        "join involved using (source, record_id)",
    )
    involved = select([f"distinct {', '.join(RECORD)}"], "logged", where=is_contested)
    ctes = [*log, contested, Cte("involved", involved), Cte("lives", lives)]
    return steps.add("stays", ctes, select(["*"], "lives", where=is_contested))
