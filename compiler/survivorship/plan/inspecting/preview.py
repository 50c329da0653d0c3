"""The golden rows that the rule file would give now, as one query that builds nothing."""

from dataclasses import dataclass, replace

from survivorship.errors import UserError
from survivorship.plan.inspecting.built import Built
from survivorship.plan.model import Model
from survivorship.plan.models import rule_models
from survivorship.plan.slots import THIS, ref
from survivorship.plan.sql import Cte, aliased, query, select
from survivorship.plan.values import Values
from survivorship.warehouses.base import UnsupportedFeatureError

# These are planned afresh even where they stand on a model that cannot be.
_ALWAYS_PLANNED = ("records", "corrections", "trust", "golden")


@dataclass(frozen=True)
class Preview:
    ctes: dict[str, Cte]
    """By role, each after those that it reads."""
    as_built: list[str]
    """The roles that are read from the last run, since they take a loop or store something."""


def preview(built: Built) -> Preview:
    entity = built.entity
    # Like new requests, new releases wait for a run.
    unreleased = replace(entity, watching=replace(entity.watching, releases=None))
    try:
        models = {model.role: model for model in rule_models(Values(unreleased, built.warehouse))}
    except UnsupportedFeatureError as error:
        raise UserError(f"{built.warehouse.name} does not support {error}.") from error
    ctes: dict[str, Cte] = {}
    as_built = []

    def reads(model: Model) -> list[str]:
        return [role for role in models if ref(entity.model(role)) in model.sql]

    def is_one_query(model: Model) -> bool:
        if model.role in _ALWAYS_PLANNED:
            return True
        is_plain = model.materialized in ("table", "view") and THIS not in model.sql
        has_hooks = "pre_hook" in model.config or "post_hook" in model.config
        return is_plain and not has_hooks and all(is_one_query(models[role]) for role in reads(model))

    def add(role: str) -> str:
        if role not in ctes:
            if is_one_query(models[role]):
                sql = models[role].sql
                for other in reads(models[role]):
                    sql = sql.replace(ref(entity.model(other)), add(other))
            else:
                sql = _as_built(built, role)
                as_built.append(role)
            ctes[role] = Cte(f"previewed_{role}", sql)
        return ctes[role].name

    add("golden")
    return Preview(ctes, as_built)


def _as_built(built: Built, role: str) -> str:
    built.require(role)
    rows = built.imported(built.values.new_names(), role)
    if role != "crosswalk":
        return rows.sql
    # The edit may have renamed the key, or changed its type.
    key = built.warehouse.cast(built.warehouse.quote(list(built.columns(role))[-1]), built.entity.key.type)
    return query([rows], select(["source", "record_id", aliased(key, built.values.key)], rows.name))
