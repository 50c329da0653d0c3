"""An entity's generated files: a macro per model and warehouse, thin models, and their properties."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, Final

from survivorship.emit.jinja import Renderer
from survivorship.emit.properties import properties
from survivorship.emit.sheets import sheet_models, sheet_properties
from survivorship.plan.model import Model
from survivorship.plan.models import plan_models
from survivorship.rules.entity import Entity
from survivorship.warehouses import warehouses

# What generated code expects of the dbt package. macros/package/require.sql holds the other side.
PACKAGE_INTERFACE: Final = 2

_HOOKS = ("pre_hook", "post_hook")


@dataclass(frozen=True)
class Layout:
    """The two folders that hold generated files, relative to the project."""

    macros: PurePosixPath
    models: PurePosixPath


def header(path: PurePosixPath) -> str:
    """A file's first line. It names the file, so that a user's copy is not taken for ours."""
    text = (
        f"Written by `survivorship compile` as {path.parent.name}/{path.name}. Edit the rule file, not this."
    )
    return f"# {text}" if path.suffix in (".yml", ".py") else f"{{# {text} -#}}"


def entity_files(entity: Entity, layout: Layout) -> dict[PurePosixPath, str]:
    renderers = {name: Renderer(f"{name}__{entity.name}__") for name in entity.warehouses}
    planned = {
        name: {m.role: m for m in plan_models(entity, warehouses()[name])} for name in entity.warehouses
    }
    models = list(next(iter(planned.values())).values())
    described = properties(entity, models, sheet_properties(entity, renderers))
    files = {layout.models / entity.name / f"_{entity.name}.yml": described.rstrip()}
    for model in models:
        variants = {name: by_role[model.role] for name, by_role in planned.items()}
        for name, variant in variants.items():
            renderers[name].define(model.role, variant.sql)
        path = layout.models / entity.name / f"{entity.model(model.role)}.sql"
        files[path] = _thin_model(
            entity, model, {n: _config(entity, n, m, renderers[n]) for n, m in variants.items()}
        )
    for name, renderer in renderers.items():
        for macro, definition in renderer.macros.items():
            files[layout.macros / entity.name / name / f"{macro}.sql"] = definition
    files |= {layout.models / entity.name / name: code for name, code in sheet_models(entity).items()}
    return {path: f"{header(path)}\n\n{text}\n" for path, text in files.items()}


def _config(entity: Entity, warehouse: str, model: Model, renderer: Renderer) -> dict[str, str]:
    """Each setting as a Jinja expression."""
    users = entity.config.for_model(model.role)
    if model.is_fixed:
        users.pop("materialized", None)
    config: dict[str, Any] = {"materialized": model.materialized}
    for layer in (warehouses()[warehouse].model_config, users, model.config):
        for key, value in layer.items():
            if key in _HOOKS:
                config[key] = [*config.get(key, ()), *([value] if isinstance(value, str) else value)]
            else:
                is_merged = key == "meta" and isinstance(config.get(key), dict)
                config[key] = config[key] | value if is_merged else value
    return {
        key: _hooks(renderer, value) if key in _HOOKS else renderer.expression(value)
        for key, value in config.items()
        if key not in _HOOKS or value
    }


def _hooks(renderer: Renderer, hooks: list[str]) -> str:
    """dbt renders a hook when it runs it, so its Jinja is passed as text."""
    return ascii([renderer.template(hook) for hook in hooks])


def _thin_model(entity: Entity, model: Model, configs: Mapping[str, Mapping[str, str]]) -> str:
    expression = Renderer("").expression
    settings = []
    for key in dict.fromkeys(key for config in configs.values() for key in config):
        by_warehouse = {
            name: config.get(key, "[]" if key in _HOOKS else "none") for name, config in configs.items()
        }
        choices = ", ".join(f"'{name}': {value}" for name, value in by_warehouse.items())
        alike = set(by_warehouse.values())
        setting = alike.pop() if len(alike) == 1 else f"{{{choices} }}[target.type]"
        settings.append(f"{re.sub('[^a-z0-9_]', '_', key)}={setting}")
    arguments = settings[0] if len(settings) == 1 else "\n    " + ",\n    ".join(settings) + "\n"
    requirements = ", ".join(map(expression, (PACKAGE_INTERFACE, entity.file, list(entity.warehouses))))
    return "\n".join(
        [
            f"{{{{ survivorship.require({requirements}) -}}}}",
            f"{{{{ config({arguments}) -}}}}",
            *(f"-- depends_on: {{{{ ref('{entity.model(role)}') }}}}" for role in model.after),
            "",
            f"{{{{ adapter.dispatch('{entity.model(model.role)}')() }}}}",
        ]
    )
