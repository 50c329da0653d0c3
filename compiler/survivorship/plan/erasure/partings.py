"""Requests whose entity came apart when one of its records left its source.

That record may have been all that linked the others. They are then one person still, or else were never one.
"""

from survivorship.plan.identity.decisions import read_decisions
from survivorship.plan.identity.ids import IN_ORDER, RECORD, logged_ids
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.sql import Cte, aliased, all_of, case, over, select, union_all
from survivorship.plan.steps import Steps
from survivorship.rules.types import INTEGER


def partings_step(matching: Matching, steps: Steps, named: Cte, known: Cte, has_work: str) -> Cte:
    """One row per request and key that the entity's records have now, where they have several.

    It `is_clear` where the named record itself left, and the rest fell in two parts that nothing else joined.
    """
    companions = _companions(matching, steps, named, known, has_work)
    ctes, joins, is_ruled = [named, known, companions], [], "false"
    if matching.identity.decisions:
        ends = (
            select(
                [f"{side}_{name} as {name}" for name in RECORD], "decisions", where="decision = 'distinct'"
            )
            for side in ("left", "right")
        )
        ctes += [matching.imported("match_records"), *read_decisions(matching, matching.identity.decisions)]
        ctes.append(Cte("ruled_ends", union_all(ends)))
        ctes.append(Cte("ruled", select(["distinct *"], "ruled_ends")))
        joins, is_ruled = (
            [f"left join ruled on {same_record('ruled', companions.name)}"],
            "ruled.source is not null",
        )
    parts = select(
        [
            "request",
            "entity_key",
            "count(*) as companions",
            f"count({case([('entity_key <> key_after', '1')])}) as moved_on",
            f"count({case([(is_ruled, '1')])}) as ruled_apart",
        ],
        companions.name,
        *joins,
        group_by=["request", "entity_key"],
    )
    sizes = select(
        ["entity_key", "count(*) as members"],
        known.name,
        where=f"is_present and entity_key in (select entity_key from {companions.name})",
        group_by=["entity_key"],
    )
    is_other = f"parts.entity_key <> {named.name}.entity_key"
    is_mixed = f"ruled_apart > 0 or ({is_other} and (moved_on > 0 or members > companions))"
    by_request = over(["parts.request"])
    judged = select(
        [
            "parts.request",
            "parts.entity_key",
            f"{named.name}.is_present",
            f"count({case([(is_other, '1')])}) {by_request} as other_parts",
            f"count({case([(is_mixed, '1')])}) {by_request} as mixed_parts",
        ],
        "parts",
        "join sizes on sizes.entity_key = parts.entity_key",
        f"join {named.name} on {named.name}.request = parts.request",
    )
    ctes += [Cte("parts", parts), Cte("sizes", sizes), Cte("judged", judged)]
    is_clear = aliased("not is_present and other_parts = 1 and mixed_parts = 0", "is_clear")
    return steps.add(
        "partings", ctes, select(["request", "entity_key", is_clear], "judged", where="other_parts > 0")
    )


def _companions(matching: Matching, steps: Steps, named: Cte, known: Cte, has_work: str) -> Cte:
    """The records that shared the named one's entity until a record left it, with their key then and now."""
    is_lost = "was_present and not is_present"
    losing = select(
        ["request", "old_key"],
        named.name,
        where=f"was_present and old_key in (select old_key from {known.name} where {is_lost})",
    )
    found = [
        select(
            ["request", *RECORD, "entity_key", "entity_key as key_after"],
            known.name,
            "join losing using (old_key)",
            where="was_present and is_present and entity_key is not null",
        )
    ]
    ctes = [named, known, Cte("losing", losing)]
    if matching.identity.stable_ids:
        stays = _stays(matching, steps, has_work)
        ctes += [stays, *_departures(named, stays)]
        after = case([("replaced_in = left_in", "next_id")], "stable_id")
        found.append(
            select(
                [
                    "request",
                    *(f"{known.name}.{name}" for name in RECORD),
                    "entity_key",
                    aliased(matching.warehouse.to_text(after, INTEGER), "key_after"),
                ],
                "departures",
                f"join {stays.name} on stable_id = left_id",
                f"join {known.name} on {same_record(known.name, stays.name)}",
                where=all_of(
                    [
                        "run_number < left_in and coalesce(replaced_in, left_in) >= left_in",
                        f"{known.name}.is_present and entity_key is not null",
                    ]
                ),
            )
        )
    return steps.add("companions", ctes, union_all(found))


def _stays(matching: Matching, steps: Steps, has_work: str) -> Cte:
    log, in_turn = logged_ids(matching.values), over(RECORD, IN_ORDER)
    following = [f"lead(run_number) {in_turn} as replaced_in", f"lead(stable_id) {in_turn} as next_id"]
    lives = Cte("lives", select(["*", *following], log[-1].name, where=has_work))
    columns = [*RECORD, "stable_id", "run_number", "replaced_in", "next_id"]
    return steps.add("stays", [*log, lives], select(columns, lives.name, where="is_present"))


def _departures(named: Cte, stays: Cte) -> list[Cte]:
    """When, and from which id, each named record left that was gone before this run."""
    last_first = f"row_number() {over(['request'], 'run_number desc')} as age"
    last_stays = select(
        ["request", "stable_id as left_id", "replaced_in as left_in", last_first],
        named.name,
        f"join {stays.name} using (source, record_id)",
        where="not was_present and not is_present",
    )
    return [
        Cte("last_stays", last_stays),
        Cte("departures", select(["request", "left_id", "left_in"], "last_stays", where="age = 1")),
    ]
