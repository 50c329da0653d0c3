"""`<entity>__records`: one clean row per record. Reading it fails on a bad value."""

from typing import Final

from survivorship.plan.erasure.digests import is_let_in
from survivorship.plan.input import InputRows, reads_files
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.reading.checks import first_problem, stop_message
from survivorship.plan.source_names import source_name_checks
from survivorship.plan.sql import Cte, aliased, all_of, case, coalesce, over, query, select, union_all
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.rules.spec import UPDATED_AT, Column
from survivorship.rules.types import TEXT, TIMESTAMP
from survivorship.warehouses.base import Sort

SOURCE_COLUMN: Final = ModelColumn("source", TEXT, "The system that the record comes from.")
RECORD_ID_COLUMN: Final = ModelColumn("record_id", TEXT, "The record's id in its source.")


def key_column(entity: Entity) -> ModelColumn:
    return ModelColumn(entity.key.name, entity.key.type, "The entity's key.")


def entity_id_column(entity: Entity) -> Column | None:
    """Where the records keep the entity id that came with them. Under `identity` it is not the key."""
    if not entity.identity:
        return entity.key
    return Column("given_entity_id", TEXT) if any(source.entity_id for source in entity.sources) else None


def records_model(values: Values, rows: InputRows) -> Model:
    entity, warehouse = values.entity, values.warehouse
    entity_id = entity_id_column(entity)
    content = {UPDATED_AT: rows.updated_at} | {field.column: sql for field, sql in rows.fields.items()}
    content = {entity_id: rows.entity_id} | content if entity_id else content
    names = {column: values.key if column == entity.key else values.column(column) for column in content}
    columns = ["source", "record_id", *names.values()]
    # Saved copies and purges need a table to work on.
    needs_table = reads_files(entity) or entity.identity or entity.watching.history or entity.watching.erases
    is_view = warehouse.cleans_in_view and not needs_table

    problem = rows.names.new("bad_value")
    found = "null" if entity.skips_bad_values else first_problem(warehouse, rows.checks)
    cleaned = Cte(
        rows.names.new("cleaned"),
        select(
            [
                aliased(rows.source, "source"),
                aliased(rows.record_id, "record_id"),
                *(aliased(sql, names[column]) for column, sql in content.items()),
                aliased(warehouse.null(TEXT) if found == "null" else found, problem),
            ],
            rows.relation,
            where=all_of(
                [
                    rows.is_current,
                    rows.is_named if entity.skips_bad_values else "true",
                    is_let_in(values, rows),
                ]
            ),
        ),
        inline=rows.is_streamed,
    )
    conflict = rows.names.new("repeated_id")
    repeats = _without_repeats(values, rows, cleaned.name, names, problem, conflict)
    messages = [stop_message(warehouse, "value", "source", "record_id", problem, entity.model("rejects"))]
    message = coalesce([*messages, conflict] if repeats else messages)
    checked = Cte(
        rows.names.new("checked"),
        select([*columns, aliased(message, problem)], (repeats or [cleaned])[-1].name),
    )
    # Every reader needs this column, so none can skip the check.
    guarded = "record_id" if entity.identity else values.key
    final = (
        aliased(warehouse.require_null(problem, name), name) if name == guarded else name for name in columns
    )
    return Model(
        role="records",
        description="One row per input record, cleaned.",
        columns=[
            SOURCE_COLUMN,
            RECORD_ID_COLUMN,
            *([ModelColumn(entity_id.name, entity_id.type, "The record's entity id.")] if entity_id else []),
            ModelColumn("updated_at", TIMESTAMP, "When the source last changed the record, in UTC."),
            *(ModelColumn(field.name, field.type, field.description) for field in entity.fields),
        ],
        sql=query([rows.ctes, cleaned, *repeats, checked], select(final, checked.name)),
        materialized="view" if is_view else "table",
        config={"pre_hook": source_name_checks(values)},
    )


def _without_repeats(
    values: Values, rows: InputRows, cleaned: str, names: dict[Column, str], problem: str, conflict: str
) -> list[Cte]:
    """Exact copies of a record become one. Copies that differ get a message in `conflict`."""
    if not any(source.id for source in values.entity.sources):
        return []
    warehouse, new = values.warehouse, rows.names.new
    record = ["source", "record_id"]
    kept = [*record, *names.values(), problem]
    ctes, suspects, others = [], cleaned, []
    repeated = new("repeated_hash")
    search = warehouse.repeated_hashes(record, cleaned, repeated)
    # The search reads the rows again, which must not mean sorting them again.
    if search and (warehouse.reuses_ctes or not rows.needs_sorting):
        digest, hashes = search
        ctes.append(Cte(new("repeated_ids"), hashes, "Few ids repeat, and only their rows are compared."))
        match = f"join {ctes[-1].name} on {digest} = {repeated}"
        others = [select([*kept, aliased(warehouse.null(TEXT), conflict)], cleaned, f"anti {match}")]
        suspects = f"{cleaned} semi {match}"

    by_bytes = [warehouse.sortable(name, TEXT) for name in reversed(record)]
    copy, content, differs = new("copy_number"), new("copy_content"), new("copies_differ")
    number = f"row_number() {over(by_bytes, warehouse.order_by([Sort(problem, TEXT)]))}"
    text = case([(f"count(*) {over(by_bytes)} > 1", values.content(names.items()))])
    ctes.append(Cte(new("copies"), select([*kept, aliased(number, copy), aliased(text, content)], suspects)))
    lowest, highest = (f"{function}({content}) {over(by_bytes)}" for function in ("min", "max"))
    ctes.append(Cte(new("compared"), select(["*", f"{lowest} <> {highest} as {differs}"], ctes[-1].name)))
    remedy = " more than once, with different content. Make the `id` unique, or name a `version` column."
    message = f"'Source ' || source || ' has the record id ' || record_id || {warehouse.literal(remedy)}"
    first_copies = select(
        [*kept, aliased(case([(differs, message)]), conflict)], ctes[-1].name, where=f"{copy} = 1"
    )
    return [
        *ctes,
        Cte(new("deduplicated"), union_all([*others, first_copies]), "Exact copies are one record."),
    ]
