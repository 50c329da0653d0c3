"""Stored tables: append-only logs that hold what cannot be rebuilt from the sources."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Final

from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.renames import name_now
from survivorship.plan.slots import call, shared
from survivorship.plan.sql import Cte, Names, aliased, imported, indent, over, select
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT
from survivorship.warehouses.base import Warehouse

FORMAT_VERSION: Final = 2

# The materialization fills these in.
RUN_COLUMNS: Final = (
    ModelColumn("format_version", INTEGER, "The layout that the row was written in."),
    ModelColumn("run_number", INTEGER, "Counts the runs that added rows to this table."),
    ModelColumn("run_id", TEXT, "dbt's invocation id."),
    ModelColumn("run_at", TEXT, "When that run started, in UTC."),
    ModelColumn("recorded_at", TEXT, "When it added its rows, in UTC."),
)


def stored_model(
    warehouse: Warehouse,
    role: str,
    description: str,
    columns: Sequence[ModelColumn],
    sql: str,
    after: Sequence[str] = (),
    config: Mapping[str, Any] | None = None,
) -> Model:
    """Each run appends the rows of `sql` in one statement. It may read the earlier ones from `THIS`.

    The columns have plain names, and their names and types never depend on the rule file.
    """
    layout = {column.name: warehouse.type_name(column.type) for column in (*columns, *RUN_COLUMNS)}
    meta = {"survivorship": {"format_version": FORMAT_VERSION, "columns": layout}}
    return Model(
        role=role,
        description=description,
        columns=[*columns, *RUN_COLUMNS],
        sql=sql,
        materialized="survivorship_log",
        after=after,
        config={"meta": meta, **(config or {})},
        is_fixed=True,
    )


def stored_rows(names: Names, label: str, relation: str, inline: bool = False) -> list[Cte]:
    """The rows that count, in the last CTE. Of two runs that took one number at once, only one does."""
    rows = replace(imported(names.new(label, "log"), relation), inline=inline)
    first = select(["run_number", "min(run_id) as run_id"], rows.name, group_by=["run_number"])
    runs = Cte(names.new(label, "runs"), first)
    counted = select(["*"], rows.name, f"join {runs.name} using (run_number, run_id)")
    return [rows, runs, Cte(names.new(label, "stored"), counted, inline=inline)]


def named_rows(values: Values, log: Cte, columns: Sequence[str]) -> Cte:
    """A log of records, each under the name that it has today."""
    source, record_id = name_now(values)
    named = [aliased(source, "source"), aliased(record_id, "record_id")]
    return Cte(f"{log.name}_named", select([*named, *columns], log.name), inline=log.inline)


def latest_rows(name: str, log: str, by: Sequence[str], columns: Sequence[str], where: str = "true") -> Cte:
    """The last row logged for each value of `by`."""
    ranked = select(["*", f"row_number() {over(by, 'run_number desc')} as age"], log, where=where)
    return Cte(name, select([*by, *columns], f"(\n{indent(ranked)}\n) as newest_first", where="age = 1"))


def no_rows(warehouse: Warehouse, columns: Sequence[ModelColumn]) -> str:
    """An empty relation, to follow `from`."""
    nulls = ", ".join(aliased(warehouse.null(column.type), column.name) for column in columns)
    return f"(select {nulls} from (select 1 as one) as one_row where 1 = 0) as no_rows"


def own_log(warehouse: Warehouse, model: str, columns: Sequence[ModelColumn]) -> str:
    """This target's log as it stands, with no dependency on its model. Empty before its first run."""
    lookup = call("survivorship.own_or", model, no_rows(warehouse, [*columns, *RUN_COLUMNS]))
    return shared(f"stored_{model.rpartition('__')[2]}", lookup)


def run_reached(warehouse: Warehouse, model: str) -> str:
    """The last run in this target's log, as a constant."""
    return warehouse.cast(call("survivorship.run_reached", model), INTEGER)
