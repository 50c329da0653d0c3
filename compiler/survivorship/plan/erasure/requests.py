"""Reading the relations of erasure requests and of releases, whose rows each name a record."""

from survivorship.plan.erasure.digests import is_kept, record_digest
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import name_now
from survivorship.plan.slots import call
from survivorship.plan.sql import Cte, aliased, all_of, any_of, case, imported, select
from survivorship.plan.values import Values
from survivorship.rules.relations import Relation
from survivorship.rules.spec import SOURCE
from survivorship.rules.types import TEXT

_COLUMNS = ("source", "record_id", "reference")
_WRITTEN_ID = "written_id"


def read_requests(values: Values) -> list[Cte]:
    """`listed_requests` has the `request` digest, the record's name today, `written_id` and `reference`."""
    return _read(values, values.entity.watching.erasures, "request", record_digest(values))


def read_releases(values: Values) -> list[Cte]:
    """Likewise. The reference is part of the digest, so that a record can be released again."""
    digest = record_digest(values, "'release|' || source", "record_id || '|' || coalesce(reference, '')")
    return _read(values, values.entity.watching.releases, "release", digest)


def _read(values: Values, relation: Relation | None, noun: str, digest: str) -> list[Cte]:
    warehouse, known = values.warehouse, values.entity.source_names
    if relation is None:
        nulls = [aliased(warehouse.null(TEXT), name) for name in ("request", *_COLUMNS, _WRITTEN_ID)]
        return [Cte(f"listed_{noun}s", select(nulls, "(select 1 as one) as one_row", where="1 = 0"))]
    rows = imported(f"{noun}_rows", relation_sql(warehouse, relation))
    columns = call("survivorship.columns_of", relation_sql(warehouse, relation))
    reference = call("survivorship.column_or", columns, "reference", warehouse.null(TEXT))
    given = map(aliased, [warehouse.quote("source"), warehouse.quote("record_id"), reference], _COLUMNS)
    texts = (aliased(warehouse.id_as_text(name), name) for name in _COLUMNS)
    trimmed = (aliased(warehouse.trim(name), name) for name in _COLUMNS)
    named = [aliased(digest, "request"), *map(aliased, name_now(values), _COLUMNS), "reference"]
    named.append(f"{noun}_cells.record_id as {_WRITTEN_ID}")

    # A row that could never match must not look as if it had been carried out.
    is_unknown = (
        all_of([f"not ({values.is_among(SOURCE, 'source', known)})", is_kept(values)]) if known else "false"
    )
    record = "coalesce(source, '?') || ', record ' || coalesce(record_id, '?')"
    what = "erasure request" if noun == "request" else noun
    message = f"'The {what} for source ' || {record} || ' names no record of a known source. Fix it.'"
    problem = case([(any_of(["source is null or record_id is null", is_unknown]), message)])
    checked = [aliased(warehouse.require_null("problem", "request"), "request"), *_COLUMNS, _WRITTEN_ID]
    return [
        rows,
        Cte(f"{noun}_columns", select(given, rows.name)),
        Cte(f"{noun}_texts", select(texts, f"{noun}_columns")),
        Cte(f"{noun}_cells", select(trimmed, f"{noun}_texts")),
        Cte(f"{noun}_names", select(named, f"{noun}_cells")),
        Cte(f"{noun}_problems", select(["*", aliased(problem, "problem")], f"{noun}_names")),
        Cte(f"listed_{noun}s", select(checked, f"{noun}_problems")),
    ]
