"""The erasures of other entities, whose golden keys are the ids of this one's records."""

from survivorship.plan.brakes.placements import placed_records
from survivorship.plan.erasure.digests import digests_of, key_digest
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import Cte, aliased, all_of, is_true, select, union_all
from survivorship.plan.steps import Steps
from survivorship.plan.values import Values
from survivorship.rules.types import TEXT


def upstream_step(values: Values, steps: Steps) -> Cte:
    """The erased keys that are new, and any whose record has only now left."""
    warehouse, placements, logs = values.warehouse, placed_records(values), []
    for source, other in values.entity.watching.followed:
        columns = [
            aliased(warehouse.cast(warehouse.literal(source), TEXT), "source"),
            "kind",
            "digest",
            "run_id",
        ]
        log = call("survivorship.whole", ref(f"{other}__erased"))
        logs.append(select(columns, log, where="kind in ('entity', 'former')"))
    leaving = select(
        [key_digest(values, "record_id")], placements.name, where="was_present and not is_present"
    )
    is_followed = is_true(f"run_id in ({digests_of(values, 'followed')})")
    is_due = f"not {is_followed} or (kind = 'entity' and digest in ({leaving}))"
    ctes = [placements, Cte("erased_upstream", union_all(logs))]
    return steps.add("upstream", ctes, select(["*"], "erased_upstream", where=is_due))


def is_upstream_key(values: Values, records: str) -> str:
    same_source = "true" if values.entity.source_names is None else f"upstream.source = {records}.source"
    return all_of([f"upstream.digest = {key_digest(values, f'{records}.record_id')}", same_source])
