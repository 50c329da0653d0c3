"""`<entity>__rejects`: every value that was left out. It builds even when a bad value stops the rest."""

from collections.abc import Sequence

from survivorship.plan.corrections.reading import CorrectionRows
from survivorship.plan.erasure.digests import is_kept, is_let_in
from survivorship.plan.input import InputRows, reads_files
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.reading.checks import Check
from survivorship.plan.records import RECORD_ID_COLUMN, SOURCE_COLUMN
from survivorship.plan.sql import Cte, aliased, all_of, any_of, query, select, union_all, unpivot
from survivorship.plan.values import Values
from survivorship.rules.files import File
from survivorship.rules.types import TEXT

_COLUMNS = (
    SOURCE_COLUMN,
    RECORD_ID_COLUMN,
    ModelColumn("field", TEXT, "The field that the value was given for."),
    ModelColumn("value", TEXT, "The value, as it was given."),
    ModelColumn("reason", TEXT, "Why it was left out."),
)


def rejects_model(values: Values, rows: InputRows, corrections: CorrectionRows | None) -> Model:
    entity, warehouse, new = values.entity, values.warehouse, rows.names.new
    ctes: list[Cte | str] = [rows.ctes]
    selects = []

    def add(relation: str, source: str, record_id: str, checks: Sequence[Check], is_wanted: str) -> None:
        is_rejected = all_of([any_of(check.fails for check in checks), is_wanted])
        failing = Cte(new("failing"), select(["*"], relation, where=is_rejected))
        ctes.append(failing)
        entries = [
            (check.fails, [source, record_id, check.field, check.text, warehouse.literal(check.reason)])
            for check in checks
        ] or [("false", [warehouse.null(TEXT)] * len(_COLUMNS))]
        named = [
            (fails, {c.name: sql for c, sql in zip(_COLUMNS, row, strict=True)}) for fails, row in entries
        ]
        selects.append(unpivot(warehouse, failing.name, named))

    add(rows.relation, rows.source, rows.record_id, rows.checks, is_let_in(values, rows))
    if corrections:
        present = [aliased(rows.source, "source"), aliased(rows.record_id, "record_id")]
        known = Cte(
            new("present"), select(present, rows.relation, where=all_of([rows.is_current, rows.is_named]))
        )
        match = (
            f"left join {known.name} on source = {corrections.source} and record_id = {corrections.record_id}"
        )
        located = Cte(new("located"), select(["*"], corrections.relation, match))
        ctes += [corrections.ctes, known, located]
        gone = Check(
            corrections.field,
            corrections.text,
            "record_id is null",
            "is a correction to a record that is gone",
        )
        name = corrections.source, corrections.record_id
        add(located.name, *name, [*corrections.checks, gone], is_kept(values, *name))

    rejected = Cte(new("rejected"), union_all(selects))
    listed = ", ".join(column.name for column in _COLUMNS)
    from_files = reads_files(entity) or isinstance(entity.corrections, File)
    return Model(
        role="rejects",
        description="One row per value that was left out.",
        columns=_COLUMNS,
        sql=query([*ctes, rejected], select([f"distinct {listed}"], rejected.name)),
        materialized="table" if from_files or not warehouse.keeps_long_views else "view",
    )
