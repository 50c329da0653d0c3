"""`<entity>__runs`: one row per run, with a saved copy of each stage for the latest."""

from survivorship.plan.carrying import former_homes
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import imported, query
from survivorship.plan.stored import stored_model
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.rules.types import INTEGER
from survivorship.rules.watching import HistoryShape


def stages(entity: Entity) -> list[str]:
    """The roles of the models that can be rolled back."""
    return ["records", "crosswalk", "golden"] if entity.identity else ["records", "golden"]


def runs_model(values: Values, history: HistoryShape) -> Model:
    entity = values.entity
    counted = {"records": "records", "entities": "golden"}
    imports = [imported(f"{role}_rows", ref(entity.model(role))) for role in counted.values()]
    counts = ", ".join(f"(select count(*) from {role}_rows) as {name}" for name, role in counted.items())
    return stored_model(
        values.warehouse,
        "runs",
        "Stored: one row per finished run.",
        [ModelColumn(name, INTEGER, f"How many {name} the run ended with.") for name in counted],
        query(imports, f"select {counts}"),
        after=["journal"],
        config={
            "post_hook": [
                call(
                    "survivorship.save_stages",
                    entity.name,
                    stages(entity),
                    history.keep_runs,
                    history.keep_days,
                    former_homes(entity),
                )
            ]
        },
    )
