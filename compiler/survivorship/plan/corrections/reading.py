"""The corrections relation, read into types, with what is wrong with each row."""

from dataclasses import dataclass

from survivorship.plan.reading.checks import Check, unreadable
from survivorship.plan.reading.reader import Input, Read, Reader, Written
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import name_now
from survivorship.plan.slots import shared
from survivorship.plan.sql import Names, case, cte_list
from survivorship.plan.values import Values
from survivorship.rules.relations import Relation
from survivorship.rules.spec import Spelling
from survivorship.rules.types import TEXT, TIMESTAMP, Type


@dataclass(frozen=True)
class CorrectionRows:
    ctes: str
    relation: str
    source: str
    record_id: str
    field: str
    action: str
    text: str
    made_at: str
    expires: str
    values: dict[Type, str]
    checks: list[Check]


def value_column(of: Type) -> str:
    return Names(()).new("value", str(of).replace(")", ""))


def read_corrections(values: Values, names: Names, relation: Relation) -> CorrectionRows:
    entity, warehouse, literal = values.entity, values.warehouse, values.warehouse.literal
    reader = Reader(warehouse, names, [Input("correction", relation_sql(warehouse, relation))], "corrections")

    def text(column: str) -> str:
        return reader.text(f"correction {column}", [warehouse.id_as_text(warehouse.quote(column))])

    source, record_id, named, action, expires = map(
        text, ("source", "record_id", "field", "action", "expires")
    )
    source, record_id = name_now(values, source, record_id)
    known = ((f"lower({named}) = lower({literal(f.name)})", literal(f.name)) for f in entity.fields)
    field = reader.layers.add(case(known), "corrected_field")
    action = reader.layers.add(f"lower({action})", "correction_action")
    written = reader.text("correction value", [warehouse.list_as_text(warehouse.quote("value"))])
    made_at = reader.read("made_at", TIMESTAMP, [Written(warehouse.quote("made_at"))])
    checks = [
        Check("'field'", named, f"{field} is null", "is not a field", "Name one of the rule file's `fields`"),
        Check(
            "'action'",
            action,
            f"coalesce({action}, '') not in ('set', 'blank', 'ignore')",
            "is not an action",
            "Use set, blank or ignore",
        ),
        Check(
            "'expires'",
            expires,
            f"lower({expires}) <> 'newer_record'",
            "is not an expiry",
            "Use newer_record, or leave it empty",
        ),
        Check(
            "'made_at'",
            made_at.text,
            f"{made_at.value} is null and coalesce({made_at.text}, {expires}) is not null",
            "is not a time",
            "Write it as 2026-01-31 09:30",
        ),
    ]

    alike: dict[tuple[Type, Spelling], list[str]] = {}
    for decision in entity.decisions:
        alike.setdefault((decision.type, decision.field.spelling), []).append(decision.field.name)
    by_type: dict[Type, list[tuple[str, str]]] = {}
    for (to, spelling), fields in alike.items():
        cell = [Written(warehouse.quote("value"), spelling)]
        read = Read(written, written) if to == TEXT else reader.read(f"set {to}", to, cell)
        is_set = f"{action} = 'set' and {field} in ({', '.join(map(literal, fields))})"
        by_type.setdefault(to, []).append((is_set, read.value))
        reason = "is empty" if to == TEXT else unreadable(to)[0]
        checks.append(
            Check(
                field,
                written,
                f"{is_set} and {read.value} is null",
                reason,
                "Fix it, or use the action blank",
            )
        )

    ctes, last = reader.ctes()
    return CorrectionRows(
        ctes=shared("correction_input", cte_list(ctes)),
        relation=last,
        source=source,
        record_id=record_id,
        field=f"coalesce({field}, {named})",
        action=action,
        text=written,
        made_at=made_at.value,
        expires=expires,
        values={to: case(branches) for to, branches in by_type.items()},
        checks=checks,
    )
