"""Where the data names the sources, only a run can tell that the rule file has misspelt one."""

from survivorship.plan.files import with_columns
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import source_now
from survivorship.plan.slots import call, shared
from survivorship.plan.sql import Cte, aliased, imported, query, select
from survivorship.plan.values import Values


def source_name_checks(values: Values) -> list[str]:
    """Pre-hooks for the records."""
    entity, warehouse, source = values.entity, values.warehouse, values.entity.sources[0]
    if not (source.source_column and entity.named_sources):
        return []
    rows = imported("record_rows", relation_sql(warehouse, with_columns(source)))
    written = aliased(warehouse.id_as_text(warehouse.quote(source.source_column)), "written")
    wanted = warehouse.translate(source.where.tree) if source.where else "true"
    ctes = [
        rows,
        Cte("spellings", select([f"distinct {written}"], rows.name, where=wanted)),
        Cte("trimmed", select([aliased(warehouse.trim("written"), "source")], "spellings")),
    ]
    names = query(ctes, select([aliased(source_now(values), "name")], "trimmed", where="source is not null"))
    return [
        call("survivorship.check_source_names", entity.file, entity.named_sources, shared("sources", names))
    ]
