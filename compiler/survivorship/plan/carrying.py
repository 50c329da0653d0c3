"""`<entity>__carried`: under `renamed_from`, moves the stored tables to the entity's new home."""

from collections.abc import Sequence
from dataclasses import asdict

from survivorship.plan.files import workbooks_of
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.slots import call
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.rules.types import INTEGER


def former_homes(entity: Entity) -> list[dict[str, str | None]]:
    return [asdict(home) for home in entity.former_homes]


def carried_model(values: Values, models: Sequence[Model]) -> Model:
    """A model of its own, since dbt writes a model's SQL before it runs that model's hooks."""
    entity = values.entity
    sheets = [file.model.removeprefix(entity.model("")) for file in workbooks_of(entity)]
    roles = [*(model.role for model in models), *sheets]
    homes = values.warehouse.cast(str(len(entity.former_homes)), INTEGER)
    return Model(
        role="carried",
        description="A step that moves the stored tables from where `renamed_from` says that they were.",
        columns=[ModelColumn("former_homes", INTEGER, "How many places were looked in.")],
        sql=f"select {homes} as former_homes",
        config={"pre_hook": [call("survivorship.carry_over", entity.name, former_homes(entity), roles)]},
        is_fixed=True,
    )


def former_workbook_roles(entity: Entity) -> list[str]:
    """The tables that renamed sources' workbooks were loaded into, which no run loads or purges any more."""
    return [f"source_{name}_sheet" for name in entity.renamed_sources if name.isidentifier()]
