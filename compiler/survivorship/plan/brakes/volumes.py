"""`<entity>__volumes`: each source's size, run by run."""

from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.records import SOURCE_COLUMN
from survivorship.plan.renames import source_now
from survivorship.plan.slots import THIS, ref
from survivorship.plan.sql import Cte, Names, aliased, imported, query, select
from survivorship.plan.stored import latest_rows, own_log, stored_model, stored_rows
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER

_COLUMNS = (SOURCE_COLUMN, ModelColumn("records", INTEGER, "How many records the source had."))


def source_sizes(values: Values, relation: str | None = None) -> list[Cte]:
    """`source_sizes` has each source's last logged `records`. By default the log is this target's own."""
    relation = relation or own_log(values.warehouse, values.entity.model("volumes"), _COLUMNS)
    stored = stored_rows(Names(()), "volumes", relation)
    named = select([aliased(source_now(values), "source"), "records", "run_number"], stored[-1].name)
    return [
        *stored,
        Cte("volumes_named", named),
        latest_rows("source_sizes", "volumes_named", ["source"], ["records"]),
    ]


def volumes_model(values: Values) -> Model:
    placements = imported("placements", ref(values.entity.model("placements")))
    counted = select(
        ["source", "count(*) as records_now"], placements.name, where="is_present", group_by=["source"]
    )
    final = select(
        ["source", "coalesce(records_now, 0) as records"],
        "source_sizes",
        "full join counted using (source)",
        where="coalesce(records, 0) <> coalesce(records_now, 0)",
    )
    return stored_model(
        values.warehouse,
        "volumes",
        "Stored: one row per run and source whose number of records changed.",
        _COLUMNS,
        query([placements, *source_sizes(values, THIS), Cte("counted", counted)], final),
    )
