"""`<entity>__ids`: the stored log of which record held which id."""

from typing import Final

from survivorship.plan.identity.matching import Matching
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN
from survivorship.plan.slots import THIS
from survivorship.plan.sql import Cte, Names, aliased, case, over, query, select
from survivorship.plan.stored import named_rows, own_log, stored_model, stored_rows
from survivorship.plan.values import Values
from survivorship.rules.types import BOOLEAN, INTEGER

RECORD: Final = ("source", "record_id")
ID_COLUMNS: Final = (
    SOURCE_COLUMN,
    RECORD_ID_COLUMN,
    ModelColumn("stable_id", INTEGER, "The id that the record holds from this run on."),
    ModelColumn("is_present", BOOLEAN, "False once the record has left its source, or was erased."),
)
# Two names that `renamed_from` joins can have rows in one run. The one that stayed is the later.
IN_ORDER: Final = "run_number, is_present, stable_id"


def logged_ids(values: Values, relation: str | None = None) -> list[Cte]:
    """The log's rows, in the last CTE. By default this target's own, with no dependency on its model."""
    warehouse = values.warehouse
    relation = relation or own_log(warehouse, values.entity.model("ids"), ID_COLUMNS)
    stored = stored_rows(Names(()), "id", relation, inline=warehouse.reuses_ctes)
    return [*stored, named_rows(values, stored[-1], ["stable_id", "is_present", "run_number"])]


def assignments(values: Values, relation: str | None = None) -> list[Cte]:
    """`assignments` has each row of the log with the run that replaced it, and `latest` those that stand."""
    log = logged_ids(values, relation)
    replaced = f"lead(run_number) {over(RECORD, IN_ORDER)} as replaced_in"
    return [
        *log,
        Cte("assignments", select(["*", replaced], log[-1].name)),
        Cte(
            "latest", select([*RECORD, "stable_id", "is_present"], "assignments", where="replaced_in is null")
        ),
    ]


def ids_model(matching: Matching) -> Model:
    warehouse, log = matching.warehouse, logged_ids(matching.values, THIS)
    columns = [*RECORD, aliased(warehouse.cast("new_key", INTEGER), "stable_id"), "is_present", "after_run"]
    has_changed = f"{warehouse.differs('old_key', 'new_key')} or was_present <> is_present"
    since = select(["*"], log[-1].name, where="run_number > (select min(after_run) from changed)")
    same_row = (
        "since.source = changed.source and since.record_id = changed.record_id"
        " and coalesce(since.stable_id, 0) = coalesce(changed.stable_id, 0)"
        " and since.is_present = changed.is_present"
    )
    stale = (
        f"{matching.entity.model('placements')} is older than the stored ids."
        f" Build them together: dbt build --select +{matching.entity.model('ids')}+"
    )
    problem = case([("later_rows > 0", warehouse.literal(stale))])
    added = select(
        [
            "changed.source",
            aliased(warehouse.require_null(problem, "changed.record_id"), "record_id"),
            "changed.stable_id",
            "changed.is_present",
        ],
        "changed",
        f"left join since on {same_row}",
        "cross join (select count(*) as later_rows from since) as logged_since",
        where="since.source is null",
    )
    ctes = [
        *log,
        matching.imported("placements"),
        Cte("changed", select(columns, "placements", where=has_changed)),
        Cte("since", since, "Empty, unless this model is run again without the placements."),
    ]
    return stored_model(
        warehouse,
        "ids",
        "Stored: one row per run and record whose id changed, or that came or went. It cannot be rebuilt.",
        ID_COLUMNS,
        query(ctes, added),
    )
