"""`<entity>__marks`: how far each stored table has come, so that a run can tell when one is lost."""

import zlib
from typing import Final

from survivorship.plan.carrying import former_homes
from survivorship.plan.identity.ids import ID_COLUMNS
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.slots import THIS, call, ref
from survivorship.plan.sql import Cte, Names, aliased, imported, query, select, union_all
from survivorship.plan.stored import latest_rows, own_log, run_reached, stored_model, stored_rows
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT

HIGHEST_ID: Final = "highest_id"
STABLE_IDS: Final = "stable_ids"
ID_FORMS: Final = "id_forms"

_WATCHED_LOGS: Final = ("ids", "erased", "rulings", "journal", "runs")
_COLUMNS: Final = (
    ModelColumn("kind", TEXT, "`log`, `fact`, `place` or `accepted`."),
    ModelColumn("name", TEXT, "A stored table, a fact, where a result model was built, or a brake."),
    ModelColumn("amount", INTEGER, "The log's last run, the fact's value, or what the brake counted."),
)


def last_mark(values: Values, fact: str) -> str:
    """Null before the first run."""
    log = own_log(values.warehouse, values.entity.model("marks"), _COLUMNS)
    marked = f"from {log} where kind = 'fact' and name = '{fact}'"
    return f"(select max(amount) {marked} and run_number = (select max(run_number) {marked}))"


def id_forms_number(values: Values) -> int:
    """Changes when an `id_form` does."""
    forms = sorted(source.id_form.tree.sql() for source in values.entity.sources if source.id_form)
    return zlib.crc32("|".join(forms).encode())


def marks_model(values: Values, post_hooks: list[str]) -> Model:
    entity, warehouse = values.entity, values.warehouse

    def mark(kind: str, name: str, amount: str) -> list[str]:
        cells = zip((f"'{kind}'", name, amount), _COLUMNS, strict=True)
        return [aliased(warehouse.cast(sql, column.type), column.name) for sql, column in cells]

    one_row = "(select 1 as one) as one_row"
    ids = own_log(warehouse, entity.model("ids"), ID_COLUMNS)
    places = call("survivorship.place_rows", entity.name, former_homes(entity))
    now = [
        *(
            select(mark("log", f"'{role}'", run_reached(warehouse, entity.model(role))), one_row)
            for role in _WATCHED_LOGS
        ),
        select(mark("fact", f"'{STABLE_IDS}'", str(int(entity.has_stable_ids))), one_row),
        select(mark("fact", f"'{ID_FORMS}'", str(id_forms_number(values))), one_row),
        select(mark("fact", f"'{HIGHEST_ID}'", "max(issued)"), "issued_ids"),
        select(mark("place", "place", "1"), f"({places}) as places"),
    ]
    stored = stored_rows(Names(()), "marks", THIS)
    issued = [
        select(["max(stable_id) as issued"], ids),
        select(["amount"], stored[-1].name, where=f"kind = 'fact' and name = '{HIGHEST_ID}'"),
    ]
    changed = select(
        ["kind", "name", "amount"],
        "marks_now",
        "left join marks_before using (kind, name)",
        where=warehouse.differs("amount", "marked"),
    )
    accepted = select(mark("accepted", "brake", "found"), "brakes", where="message is not null")
    ctes = [
        *stored,
        imported("brakes", ref(entity.model("brakes"))),
        latest_rows("marks_before", stored[-1].name, ["kind", "name"], ["amount as marked"]),
        Cte("issued_ids", union_all(issued)),
        Cte("marks_now", union_all(now)),
    ]
    return stored_model(
        warehouse,
        "marks",
        "Stored: how far the other stored tables have come, and the brakes that were accepted.",
        _COLUMNS,
        query(ctes, union_all([changed, accepted])),
        config={"post_hook": post_hooks},
    )
