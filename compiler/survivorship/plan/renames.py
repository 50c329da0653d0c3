"""A record's name today, from any that it had: its source may be renamed, and its id given one form.

Stored tables keep the names that they were written with, and are read through these.
"""

from itertools import product

from survivorship.plan.sql import case
from survivorship.plan.values import Values


def source_now(values: Values, source: str = "source") -> str:
    literal = values.warehouse.literal
    renames = values.entity.renamed_sources.items()
    return case(((f"{source} = {literal(old)}", literal(new)) for old, new in renames), source)


def id_now(values: Values, source: str, record_id: str) -> str:
    """`source` is today's name."""
    warehouse = values.warehouse
    forms = (
        (
            f"{source} <> ''" if each.source_column else f"{source} = {warehouse.literal(each.name)}",
            warehouse.as_text(warehouse.translate(each.id_form.tree, lambda _: record_id)),
        )
        for each in values.entity.sources
        if each.id_form
    )
    return case(forms, record_id)


def name_now(values: Values, source: str = "source", record_id: str = "record_id") -> tuple[str, str]:
    renamed = source_now(values, source)
    return renamed, id_now(values, renamed, record_id)


def every_name(values: Values, source: str = "source", record_id: str = "record_id") -> list[tuple[str, str]]:
    """Today's name, then those that a digest may have been taken of. One that does not apply is today's."""
    literal = values.warehouse.literal
    sources = [source] + [
        case([(f"{source} = {literal(new)}", literal(old))], source)
        for old, new in values.entity.renamed_sources.items()
    ]
    ids = [record_id]
    if any(each.id_form for each in values.entity.sources):
        for spelling in (f"lower({record_id})", f"upper({record_id})"):
            ids.append(case([(f"{id_now(values, source, spelling)} = {record_id}", spelling)], record_id))
    return list(product(sources, ids))


def loose_id(values: Values, record_id: str) -> str:
    """The same for ids that differ only in letter case, leading zeros, or a spreadsheet's `.0`."""
    return values.warehouse.remove(f"lower({record_id})", "^0+|[.]0+$")
