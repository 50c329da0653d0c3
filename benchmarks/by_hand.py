"""The queries that people write by hand. They trim spaces and break ties as we do, and check nothing."""

from collections.abc import Iterable, Mapping

from benchmarks.customers import FIELDS, SOURCE_RANK

BY_PRIORITY = "source_rank, updated_at desc, id"
BY_RECENCY = "updated_at desc, source_rank, id"
ORDERS = dict.fromkeys(["name", "phone", "plan", "city"], BY_PRIORITY) | {
    "email": BY_RECENCY,
    "title": BY_RECENCY,
    "company": "length(company) desc, source_rank, company",
}
FIRST_SEEN = "list_filter({0}, lambda tag, place: list_position({0}, tag) = place)"
ALL_TAGS = f"flatten(list(tags order by {BY_PRIORITY}) filter (where tags is not null))"


def cleaned(fields: Mapping[str, str] = FIELDS, table: str = "customers") -> str:
    columns = (f"nullif(trim({name}), '') as {name}" if of == "text" else name for name, of in fields.items())
    listed = ", ".join(["entity_id, source, id, updated_at", f"{SOURCE_RANK} as source_rank", *columns])
    return f"cleaned as (select {listed} from {table})"


def winner(field: str, order: str, candidates: str = "cleaned", where: str = "true") -> str:
    return f"""{field}_winner as (
        select entity_id, {field} from {candidates} where {field} is not null and {where}
        qualify row_number() over (partition by entity_id order by {order}) = 1)"""


def joined(
    ctes: Iterable[str], fields: Iterable[str], entities: str = "select distinct entity_id from cleaned"
) -> str:
    joins = " ".join(f"left join {field}_winner using (entity_id)" for field in fields)
    return f"with {', '.join(ctes)} select * from ({entities}) {joins}"


def _in_order(sql: str) -> str:
    columns = (f"{FIRST_SEEN.format(field)} as tags" if field == "tags" else field for field in FIELDS)
    return f"select entity_id, {', '.join(columns)} from ({sql})"


def row_number_query() -> str:
    """One `row_number` CTE per field, joined: the faster of the two usual forms."""
    totals = f"select entity_id, max(revenue) as revenue, {ALL_TAGS} as tags from cleaned group by entity_id"
    return _in_order(
        joined([cleaned(), *(winner(field, order) for field, order in ORDERS.items())], ORDERS, totals)
    )


def one_scan_query() -> str:
    """The other usual form: every `row_number` in one select, then one `group by`."""
    ranks = (
        f"row_number() over (partition by entity_id order by {f} is null, {o}) as {f}_rank"
        for f, o in ORDERS.items()
    )
    firsts = (f"max(case when {field}_rank = 1 then {field} end) as {field}" for field in ORDERS)
    return _grouped(firsts, f"(select *, {', '.join(ranks)} from cleaned)")


def _grouped(winners: Iterable[str], rows: str) -> str:
    columns = ", ".join([*winners, "max(revenue) as revenue", f"{ALL_TAGS} as tags"])
    return _in_order(f"with {cleaned()} select entity_id, {columns} from {rows} group by entity_id")


def expert_query() -> str:
    firsts = (
        f"first({f} order by {order}) filter (where {f} is not null) as {f}" for f, order in ORDERS.items()
    )
    return _grouped(firsts, "cleaned")


def any_values(fields: Iterable[str], rows: str) -> str:
    columns = ", ".join(f"any_value({field}) as {field}" for field in fields)
    return f"select entity_id, {columns} from {rows} group by entity_id"


def no_rules_query(fields: Mapping[str, str] = FIELDS, table: str = "customers") -> str:
    return f"with {cleaned(fields, table)} {any_values(fields, 'cleaned')}"
