"""Records that come with a key that was erased."""

from survivorship.plan.brakes.placements import placed_records
from survivorship.plan.erasure.digests import erased_entries, key_digest, was_released
from survivorship.plan.identity.ids import RECORD
from survivorship.plan.identity.matching import same_record
from survivorship.plan.sql import Cte, aliased, case, select
from survivorship.plan.steps import Steps
from survivorship.plan.values import Values


def arrivals_step(values: Values, steps: Steps) -> Cte:
    """With the request that erased the key. A key lives again while a released record has it."""
    log, placements = erased_entries(values), placed_records(values)
    requests = ["digest", "coalesce(max(request), digest) as request"]
    erased_keys = Cte("erased_keys", select(requests, log.name, where="kind = 'entity'", group_by=["digest"]))
    under_key = select(
        ["request", *RECORD, "new_key", "was_present"],
        placements.name,
        f"join erased_keys on digest = {key_digest(values, 'new_key')}",
        where=f"is_present and (not was_present or {values.warehouse.differs('old_key', 'new_key')})",
    )
    living = select(
        ["new_key"],
        placements.name,
        where=f"new_key in (select new_key from under_key) and is_present and {was_released(values)}",
    )
    ctes = [log, placements, erased_keys, Cte("under_key", under_key), Cte("living", living)]
    final = select(["*"], "under_key", where="new_key not in (select new_key from living)")
    return steps.add("arrivals", ctes, final)


def newcomers(values: Values, arrivals: Cte, keys: Cte, memberships: Cte) -> Cte:
    """A new record under an erased key is that person's. After renumbering, a known one may not be."""
    doubt = values.warehouse.literal(
        ", which was erased, now holds a record of another entity."
        " If that is the same person, request its erasure."
        " If entity ids are reused, set `identity: {stable_ids: true}`."
    )
    problem = case([("was_present or logged.source is not null", f"'The entity ' || new_key || {doubt}")])
    checked = values.warehouse.require_null(problem, f"{arrivals.name}.record_id")
    rows = select(
        ["request", f"{arrivals.name}.source", aliased(checked, "record_id")],
        arrivals.name,
        f"left join {memberships.name} as logged on {same_record('logged', arrivals.name)}",
        where=f"new_key not in (select entity_key from {keys.name})",
    )
    return Cte("newcomers", rows)
