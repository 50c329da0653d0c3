"""A dbt Python model for each .xlsx file, which DuckDB cannot read without downloading an extension."""

from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from survivorship.emit.jinja import Renderer, string
from survivorship.plan.erasure.workbooks import loading_hooks
from survivorship.plan.files import unread_sheets_hook, workbooks_of
from survivorship.plan.values import Values
from survivorship.rules.entity import Entity
from survivorship.warehouses import warehouses

_PASSED_CONFIGS = ("database", "schema", "tags", "enabled")

_MODEL = """

def model(dbt: Any, session: Any) -> Any:
    from dbt.flags import get_flags

    dbt.config({config})
    return load_cells(session, Path(get_flags().PROJECT_DIR) / Path({path}).expanduser(), {sheet})"""


def sheet_models(entity: Entity) -> dict[str, str]:
    """Each model's code, by the name of its file."""
    workbooks = workbooks_of(entity)
    if not workbooks:
        return {}
    loader = files("survivorship.emit").joinpath("workbook.py").read_text(encoding="utf-8")
    users = entity.config.for_model("records")
    config = {"materialized": "table"} | {key: users[key] for key in _PASSED_CONFIGS if key in users}
    settings = ", ".join(f"{key}={_python(value)}" for key, value in config.items())
    return {
        f"{file.model}.py": loader.partition("\n\n")[2]
        + _MODEL.format(config=settings, path=_python(file.name), sheet=_python(file.sheet))
        for file in workbooks
    }


def sheet_properties(entity: Entity, renderers: Mapping[str, Renderer]) -> list[dict[str, Any]]:
    """A Python model cannot hold Jinja, so its hooks go with its description."""
    described = []
    for file in workbooks_of(entity):
        ((name, renderer),) = renderers.items()
        purge = loading_hooks(Values(entity, warehouses()[name])).get(file.model)
        hooks = [
            renderer.template(hook)
            for hook in (None if file.sheet else unread_sheets_hook(file), purge)
            if hook
        ]
        model = {"name": file.model, "description": "One row per row of a workbook's sheet, as text."}
        described.append(model | ({"config": {"post_hook": hooks}} if hooks else {}))
    return described


def _python(value: Any) -> str:
    """dbt refuses a Python model that holds what looks like Jinja."""
    if isinstance(value, list):
        return f"[{', '.join(map(_python, value))}]"
    return string(value) if isinstance(value, str) else repr(value)
