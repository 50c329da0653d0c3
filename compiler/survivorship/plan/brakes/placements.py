"""`<entity>__placements`: where this run would put each record, beside where the last one did.

The brakes judge it, and only then is anything stored.
"""

from typing import Final

from survivorship.plan.erasure.digests import is_kept
from survivorship.plan.identity.crosswalk import unstable_keys
from survivorship.plan.identity.issuing import issued_ids
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN
from survivorship.plan.renames import name_now
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import Cte, aliased, case, imported, query, select
from survivorship.plan.steps import Steps
from survivorship.plan.stored import no_rows, run_reached
from survivorship.plan.values import Values
from survivorship.rules.types import BOOLEAN, INTEGER, TEXT

_COLUMNS: Final = (
    SOURCE_COLUMN,
    RECORD_ID_COLUMN,
    ModelColumn("old_key", TEXT, "Its golden key after the last run, as text."),
    ModelColumn("new_key", TEXT, "Its golden key after this one."),
    ModelColumn("was_present", BOOLEAN, "It was in its source in the last run."),
    ModelColumn("is_present", BOOLEAN, "It is in its source now."),
)
_MEMBER_COLUMNS: Final = (SOURCE_COLUMN, RECORD_ID_COLUMN, ModelColumn("entity_key", TEXT))


def placed_records(values: Values) -> Cte:
    return imported("placements", ref(values.entity.model("placements")))


def placements_model(values: Values) -> Model:
    entity, steps = values.entity, Steps("placements")
    columns = {column: column.name for column in _COLUMNS}
    if entity.identity and entity.has_stable_ids:
        ctes = issued_ids(Matching(values, entity.identity), steps)
        after_run = ModelColumn("after_run", INTEGER, "The last run in the log of ids when this was built.")
        columns[after_run] = run_reached(values.warehouse, entity.model("ids"))
    else:
        ctes = _beside_last_members(values)
    return Model(
        role="placements",
        description="A step: one row per known record, with its key before and after this run.",
        columns=list(columns),
        sql=query(
            ctes, select((aliased(sql, column.name) for column, sql in columns.items()), ctes[-1].name)
        ),
        config=steps.config,
        is_fixed=True,
    )


def own_members(values: Values) -> str:
    return call(
        "survivorship.own_or", values.entity.model("members"), no_rows(values.warehouse, _MEMBER_COLUMNS)
    )


def remember_members_hook(values: Values) -> str:
    """Without stable ids there is no log to compare with, so each run leaves the table `__members`."""
    return call("survivorship.remember_members", values.entity.name, ref(values.entity.model("placements")))


def _beside_last_members(values: Values) -> list[Cte]:
    entity, warehouse = values.entity, values.warehouse
    if entity.identity:
        keyed = unstable_keys(Matching(values, entity.identity))
    else:
        keyed = [imported("records", ref(entity.model("records")))]
    key = aliased(warehouse.to_text(values.key, entity.key.type), "entity_key")
    last = own_members(values)
    named = map(aliased, name_now(values), ("source", "record_id"))
    new_key = case([("members.source is null", "last_members.entity_key")], "members.entity_key")
    both = select(
        [
            *(f"coalesce(members.{name}, last_members.{name}) as {name}" for name in ("source", "record_id")),
            "last_members.entity_key as old_key",
            aliased(new_key, "new_key"),
            "last_members.source is not null as was_present",
            "members.source is not null as is_present",
        ],
        "members",
        f"full join last_members on {same_record('last_members', 'members')}",
    )
    return [
        *keyed,
        Cte("members", select(["source", "record_id", key], keyed[-1].name)),
        Cte("last_members", select([*named, "entity_key"], last)),
        Cte("now_or_before", both),
        Cte("placed", select(["*"], "now_or_before", where=is_kept(values, unless="is_present"))),
    ]
