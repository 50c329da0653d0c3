"""Requests whose entity has come apart: in this run, or since the named record left its source.

A source often deletes or blanks a record before its erasure is requested, and that record may have been
all that linked the others. They are then one person still. But a false merge that is mended looks the same.
"""

from survivorship.plan.erasure.known import Known, has_given_keys, own_name
from survivorship.plan.identity.decisions import read_decisions
from survivorship.plan.identity.ids import RECORD
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.sql import Cte, aliased, all_of, is_true, over, select, union_all
from survivorship.plan.steps import Steps
from survivorship.plan.values import Values


def partings_step(values: Values, steps: Steps, named: Cte, known: Known) -> Cte:
    """One row per request and key that the entity's records have now, where they have several.

    It `is_clear` where the named record left in this run, and the rest fell in two parts, of which the other
    is new and has no further records.
    """
    companions = _companions(steps, named, known)
    ruled = _ruled_apart(values)
    parts = select(
        [
            "request",
            "entity_key",
            "count(*) as companions",
            f"{_count('not is_recent')} as from_earlier",
            f"{_count(f'entity_key = {own_name(companions.name)}')} as keyless",
            f"{_count('ruled.source is not null' if ruled else 'false')} as ruled_apart",
        ],
        companions.name,
        *([f"left join ruled on {same_record('ruled', companions.name)}"] if ruled else []),
        group_by=["request", "entity_key"],
    )
    is_part = f"entity_key in (select entity_key from {companions.name})"
    sizes = select(
        ["entity_key", "count(*) as members"],
        known.records.name,
        where=f"is_present and {is_part}",
        group_by=["entity_key"],
    )
    logs = list(filter(None, [known.memberships, known.stays]))
    used = union_all(select(["entity_key"], log.name, where=is_part) for log in logs)
    by_request = over(["parts.request"])
    compared = select(
        [
            "parts.*",
            "members",
            "is_present",
            "parts.entity_key <> named.entity_key as is_elsewhere",
            f"named.entity_key = {own_name('named')} as is_named_keyless",
            f"{_count('parts.entity_key = named.entity_key')} {by_request} as own_parts",
            aliased(is_true("parts.entity_key in (select entity_key from used_before)"), "was_entity"),
        ],
        "parts",
        "join sizes on sizes.entity_key = parts.entity_key",
        f"join {named.name} as named on named.request = parts.request",
    )
    # A steward's ruling says that a part is someone else. So does a source that gives it a key of its own.
    is_unsaid = "(keyless > 0 or is_named_keyless or (not is_present and own_parts = 0))"
    is_other = all_of(
        [
            "is_elsewhere and (ruled_apart = 0 or not is_present)",
            is_unsaid if has_given_keys(values) else "true",
        ]
    )
    is_mixed = "ruled_apart > 0 or (is_other and (from_earlier > 0 or was_entity or members > companions))"
    judged = select(
        [
            "*",
            f"{_count('is_other')} {over(['request'])} as other_parts",
            f"{_count(is_mixed)} {over(['request'])} as mixed_parts",
        ],
        "sorted_parts",
    )
    ctes = [
        named,
        known.records,
        *logs,
        companions,
        *ruled,
        Cte("parts", parts),
        Cte("sizes", sizes),
        Cte("used_before", used),
        Cte("compared", compared),
        Cte("sorted_parts", select(["*", aliased(is_other, "is_other")], "compared")),
        Cte("judged", judged),
    ]
    is_clear = aliased("not is_present and other_parts = 1 and mixed_parts = 0", "is_clear")
    final = select(
        ["request", "entity_key", is_clear],
        "judged",
        where="other_parts > 0 and (is_other or not is_elsewhere)",
    )
    return steps.add("partings", ctes, final)


def _count(condition: str) -> str:
    return f"count(case when {condition} then 1 end)"


def _ruled_apart(values: Values) -> list[Cte]:
    """`ruled` has the records of the `distinct` decisions."""
    identity = values.entity.identity
    if not (identity and identity.decisions):
        return []
    matching = Matching(values, identity)
    ends = (
        select([f"{side}_{name} as {name}" for name in RECORD], "decisions", where="decision = 'distinct'")
        for side in ("left", "right")
    )
    return [
        matching.imported("match_records"),
        *read_decisions(matching, identity.decisions),
        Cte("ruled_ends", union_all(ends)),
        Cte("ruled", select(["distinct *"], "ruled_ends")),
    ]


def _companions(steps: Steps, named: Cte, known: Known) -> Cte:
    """The present records that last shared the named one's entity, each with its key now."""
    records, stays = known.records.name, known.stays
    columns = ["request", *(f"{records}.{name}" for name in (*RECORD, "entity_key"))]
    ctes = [
        named,
        known.records,
        Cte("last_keys", select(["request", "old_key"], named.name, where="was_present")),
    ]
    found = [
        select(
            [*columns, "true as is_recent"],
            records,
            "join last_keys using (old_key)",
            where="was_present and is_present",
        )
    ]
    if stays:
        last_first = f"row_number() {over(['request'], 'run_number desc')} as age"
        last_stays = select(
            ["request", f"{stays.name}.entity_key as left_key", "replaced_in as left_in", last_first],
            named.name,
            f"join {stays.name} using (source, record_id)",
            where="not was_present and not is_present",
        )
        ctes += [
            stays,
            Cte("last_stays", last_stays, "When, and from which id, a named record left in an earlier run."),
        ]
        found.append(
            select(
                [*columns, "false"],
                "last_stays",
                f"join {stays.name} on {stays.name}.entity_key = left_key",
                f"join {records} on {same_record(records, stays.name)}",
                where="age = 1 and is_present and run_number < left_in\n"
                "and coalesce(replaced_in, left_in) >= left_in",
            )
        )
    return steps.add("companions", ctes, union_all(found))
