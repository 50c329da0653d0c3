"""`<entity>__corrections`: those that may count."""

from dataclasses import replace

from survivorship.plan.corrections.reading import CorrectionRows, value_column
from survivorship.plan.keyed import keyed_records
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.reading.checks import first_problem, stop_message
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN, key_column
from survivorship.plan.sql import (
    Cte,
    Names,
    aliased,
    all_of,
    any_of,
    case,
    is_true,
    over,
    query,
    select,
)
from survivorship.plan.values import Values
from survivorship.rules.survivorship import Decision
from survivorship.rules.types import BOOLEAN, TEXT, TIMESTAMP
from survivorship.warehouses.base import Sort

# An `ignore` shapes the candidates, so its expiry is settled here. The others' is left to the rules.
_EXPIRING_IGNORE = "action = 'ignore' and expires is not null"


def corrections_model(values: Values, names: Names, rows: CorrectionRows) -> Model:
    entity, warehouse, key = values.entity, values.warehouse, values.key
    typed = [value_column(of) for of in rows.values]
    kept = ["source", "record_id", "field", "action", "made_at", *typed]

    def first_by(partition: list[str], name: str, *later: str) -> str:
        sorts = [Sort("made_at", TIMESTAMP, descending=True), *(Sort(name, TEXT) for name in later)]
        return f"row_number() {over(partition, warehouse.order_by(sorts))} as {name}"

    is_bad = is_true(any_of(check.fails for check in rows.checks))
    problem = first_problem(warehouse, rows.checks)
    message = stop_message(
        warehouse, "correction", rows.source, rows.record_id, problem, entity.model("rejects")
    )
    source = rows.source if entity.skips_bad_values else warehouse.require_null(message, rows.source)
    read = [source, rows.record_id, rows.field, rows.action, rows.made_at, *rows.values.values()]
    listed = [
        *map(aliased, read, kept),
        aliased(rows.text, "written"),
        aliased(f"lower({rows.expires})", "expires"),
    ]
    given = Cte(
        names.new("given"),
        select(listed, rows.relation, where=f"not {is_bad}" if entity.skips_bad_values else "true"),
    )
    latest = Cte(
        names.new("latest_first"),
        select(
            ["*", first_by(["source", "record_id", "field"], "place", "action", "written", "expires")],
            given.name,
        ),
    )

    records = keyed_records(values, names)
    # One reader needs only the keys, and the other few rows.
    records[-1] = replace(records[-1], inline=warehouse.cleans_in_view)
    located = Cte(
        names.new("located"),
        select(
            [key, *kept, "expires"],
            latest.name,
            f"join {_keys(values, records[-1].name)} using (source, record_id)",
            where="place = 1",
        ),
        "Each record's latest correction of a field.",
    )
    columns = {
        each.field.name: (names.new(each.field.name, "newest"), _may_compete(values, each))
        for each in entity.decisions
    }
    aggregates = (f"max({case([(competes, 'updated_at')])}) as {name}" for name, competes in columns.values())
    may_expire = f"{key} in (select {key} from {located.name} where {_EXPIRING_IGNORE})"
    times = Cte(
        names.new("newest_candidates"),
        select([key, *aggregates], records[-1].name, where=may_expire, group_by=[key]),
    )
    moment = case((f"field = {warehouse.literal(field)}", name) for field, (name, _) in columns.items())
    rivals, later = [key, "field", "action = 'ignore'"], ("action", "source", "record_id")
    places = [first_by(rivals, "place", *later), first_by([*rivals, "expires"], "place_by_expiry", *later)]
    standing = Cte(
        names.new("standing"),
        select(
            [key, *kept, "expires", *places],
            located.name,
            f"left join {times.name} using ({key})",
            where=f"not {is_true(f'{_EXPIRING_IGNORE} and {moment} > made_at')}",
        ),
    )
    # Where the latest has expired, so has each earlier one that can, and the latest that cannot is left.
    may_count = "action = 'ignore' or place = 1 or (expires is null and place_by_expiry = 1)"
    return Model(
        role="corrections",
        description="Every `ignore` in force, and each `set` or `blank` that may decide a field.",
        columns=[
            key_column(entity),
            SOURCE_COLUMN,
            RECORD_ID_COLUMN,
            ModelColumn("field", TEXT, "The corrected field."),
            ModelColumn("action", TEXT, "`set`, `blank` or `ignore`."),
            ModelColumn("made_at", TIMESTAMP, "When the correction was made, in UTC."),
            *(
                ModelColumn(value_column(of), of, f"What was set, where the field is {of}.")
                for of in rows.values
            ),
            ModelColumn("expires", TEXT, "`newer_record`, or null for never."),
            ModelColumn("is_latest", BOOLEAN, "Among the field's ignores, or among its sets and blanks."),
        ],
        sql=query(
            [*records, rows.ctes, given, latest, located, times, standing],
            select([key, *kept, "expires", "place = 1 as is_latest"], standing.name, where=may_count),
        ),
        grain=["source", "record_id", "field"],
    )


def _keys(values: Values, records: str) -> str:
    return f"(select {values.key}, source, record_id from {records}) as record_keys"


def _may_compete(values: Values, decision: Decision) -> str:
    """Whether a record is a candidate under any of the field's rules. Golden values are not known yet."""
    field = decision.field.column
    return any_of(
        all_of(
            [
                values.source_has(field) if rule.keep_missing else f"{values.column(field)} is not null",
                values.pool(replace(rule, where=None) if rule.golden_inputs else rule, values.column),
            ]
        )
        for rule in decision.all_rules
    )
