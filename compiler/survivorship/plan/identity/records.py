"""`<entity>__match_records`: the records, numbered, with the values that matching looks at."""

from survivorship.plan.identity.matching import GIVEN_ID, NODE, NUMBERING, Matching, same_record
from survivorship.plan.input import is_rounded
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.reading.reader import unless_among
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import name_now
from survivorship.plan.slots import call
from survivorship.plan.sql import Cte, aliased, case, imported, query, select
from survivorship.rules.identity import Crosswalk
from survivorship.rules.spec import Column
from survivorship.rules.types import TEXT, Type, list_of
from survivorship.warehouses.base import Sort


def match_records_model(matching: Matching) -> Model:
    warehouse, identity = matching.warehouse, matching.identity
    order = warehouse.order_by([Sort("records.source", TEXT), Sort("records.record_id", TEXT)])
    columns = {
        NODE: matching.integer(f"row_number() over (order by {order})"),
        SOURCE_COLUMN: "records.source",
        RECORD_ID_COLUMN: "records.record_id",
        NUMBERING: matching.integer(call("survivorship.numbering")),
    }
    named = [
        *((n, c) for c, n in matching.forms.items()),
        *zip(matching.never_differ, identity.never_differ, strict=True),
    ]
    for name, column in named:
        sql, of = _text_form(matching, column)
        columns[ModelColumn(name, of, f"The compare form of {column.name}.")] = sql

    ctes, joins = [matching.imported("records")], []
    given = ModelColumn(GIVEN_ID.name, TEXT, "The entity id that the record came with.")
    if identity.crosswalk:
        ctes += _given_ids(matching, identity.crosswalk)
        joins = [f"left join given_ids on {same_record('given_ids', 'records')}"]
        columns[given] = warehouse.require_null("given_ids.problem", "given_ids.given_id")
    elif identity.given:
        columns[given] = f"records.{GIVEN_ID.name}"
    return Model(
        role="match_records",
        description="A step of matching: one row per record, with the values that signals look at.",
        columns=list(columns),
        sql=query(ctes, select((aliased(sql, c.name) for c, sql in columns.items()), "records", *joins)),
        is_fixed=True,
    )


def _text_form(matching: Matching, column: Column) -> tuple[str, Type]:
    """An empty form, such as the digits of `n/a`, is missing, so that it agrees with nothing."""
    warehouse = matching.warehouse
    form = matching.values.compare_form(column, f"records.{matching.values.column(column)}")
    of = form.type or TEXT

    def as_text(sql: str) -> str:
        text = warehouse.to_text(sql, of.element or of)
        return f"nullif({text}, '')" if matching.entity.field_named[column.name].compare else text

    if of.element:
        return warehouse.map_list(form.sql, as_text), list_of(TEXT)
    return as_text(form.sql), TEXT


def _given_ids(matching: Matching, crosswalk: Crosswalk) -> list[Cte]:
    only_source = (matching.entity.source_names or ("",))[0]
    source = matching.cell(crosswalk.source_column) if crosswalk.source_column else matching.text(only_source)
    warehouse = matching.warehouse
    source, record_id = name_now(matching.values, source, matching.cell(crosswalk.id))
    given_id = unless_among(warehouse, matching.cell(crosswalk.entity_id), matching.entity.null_values)
    cells = [f"{source} as source", f"{record_id} as record_id", f"{given_id} as given_id"]
    message = (
        "'The crosswalk puts record ' || record_id || ' of source ' || source || ' in both ' || min(given_id)"
        " || ' and ' || max(given_id) || '. Keep one row for each record.'"
    )
    rounded = (
        "'The crosswalk gives record ' || record_id || ' of source ' || source || ' the id ' || min(given_id)"
        " || ', which is in exponent form. Export that column as text, with all its digits.'"
    )
    problem = case(
        [("min(given_id) <> max(given_id)", message), (is_rounded(warehouse, "min(given_id)"), rounded)]
    )
    by_record = ["source", "record_id"]
    return [
        imported("given_rows", relation_sql(matching.warehouse, crosswalk.relation)),
        Cte("given_cells", select(cells, "given_rows")),
        Cte(
            "given_ids",
            select(
                [*by_record, "min(given_id) as given_id", f"{problem} as problem"],
                "given_cells",
                group_by=by_record,
            ),
            "identity.crosswalk: the matches of another tool.",
        ),
    ]
