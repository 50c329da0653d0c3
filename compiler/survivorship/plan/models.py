"""All of an entity's models, for one warehouse."""

from survivorship.errors import Mistake, MistakesError
from survivorship.plan.corrections.reading import read_corrections
from survivorship.plan.corrections.standing import corrections_model
from survivorship.plan.guarding import guarded
from survivorship.plan.identity.models import identity_models
from survivorship.plan.input import plan_input
from survivorship.plan.model import Model
from survivorship.plan.records import records_model
from survivorship.plan.rejects import rejects_model
from survivorship.plan.results import golden_model, lineage_model
from survivorship.plan.trust import trust_models
from survivorship.plan.values import Values
from survivorship.plan.watching import watched
from survivorship.rules.entity import Entity
from survivorship.warehouses.base import UnsupportedFeatureError, Warehouse

# dbt adds this to a table's name while it swaps in a new one.
_LONGEST_SUFFIX = "__dbt_backup"


def plan_models(entity: Entity, warehouse: Warehouse) -> list[Model]:
    """Raises MistakesError for what the warehouse cannot do."""
    try:
        values = Values(entity, warehouse)
        models = guarded(values, watched(values, rule_models(values)))
        _check_names(entity, warehouse, models)
    except UnsupportedFeatureError as error:
        message = f"{warehouse.name} does not support {error}."
        raise MistakesError([Mistake(entity.warehouses[warehouse.name], message)]) from error
    return models


def rule_models(values: Values) -> list[Model]:
    """Those from which the golden records come, without what keeps and guards them from run to run."""
    rows = plan_input(values)
    relation = values.entity.corrections
    corrections = read_corrections(values, rows.names, relation) if relation else None
    return [
        records_model(values, rows),
        rejects_model(values, rows, corrections),
        *identity_models(values),
        *([corrections_model(values, rows.names, corrections)] if corrections else []),
        *trust_models(values),
        golden_model(values),
        lineage_model(values),
    ]


def _check_names(entity: Entity, warehouse: Warehouse, models: list[Model]) -> None:
    for model in models:
        for name in (entity.model(model.role) + _LONGEST_SUFFIX, *(column.name for column in model.columns)):
            if len(name.encode()) > warehouse.max_name_bytes:
                raise UnsupportedFeatureError(
                    f"names over {warehouse.max_name_bytes} bytes, such as `{name}`"
                )
