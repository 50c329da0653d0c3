"""The models' descriptions, column types and key tests."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import yaml
from sqlglot.dialects import BigQuery, DuckDB, Redshift

from survivorship.emit.jinja import inert, string
from survivorship.plan.model import Model, ModelColumn
from survivorship.rules.entity import Entity
from survivorship.warehouses import warehouses
from survivorship.warehouses.base import Warehouse

_RESERVED = {
    word for dialect in (BigQuery, DuckDB, Redshift) for word in dialect.generator_class.RESERVED_KEYWORDS
}


def properties(entity: Entity, models: Sequence[Model], sheets: Sequence[dict[str, Any]]) -> str:
    document = {
        "version": 2,
        "models": [*(_model(entity, each) for each in models), *sheets],
    }
    return yaml.dump(document, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=110)


def _needs_quotes(name: str) -> bool:
    return name in _RESERVED or not re.fullmatch("[a-z][a-z0-9_]*", name)


def _model(entity: Entity, model: Model) -> dict[str, Any]:
    described: dict[str, Any] = {"name": entity.model(model.role), "description": inert(model.description)}
    if len(model.grain) > 1:
        arguments = {"columns": list(model.grain)}
        arguments |= {"quoted": quoted} if (quoted := list(filter(_needs_quotes, model.grain))) else {}
        name = f"unique_{entity.model(model.role)}"
        described["data_tests"] = [{"survivorship.unique_together": {"name": name, "arguments": arguments}}]
    for test, severity in model.tests.items():
        settings = {"name": f"{test}_{entity.name}", "config": {"severity": severity}}
        described.setdefault("data_tests", []).append({f"survivorship.{test}": settings})
    return described | {"columns": [_column(entity, model, column) for column in model.columns]}


def _column(entity: Entity, model: Model, column: ModelColumn) -> dict[str, Any]:
    described: dict[str, Any] = {
        "name": inert(column.name),
        "data_type": _by_target(entity, lambda warehouse: warehouse.type_name(column.type), ""),
    }
    if _needs_quotes(column.name):
        name = _by_target(entity, lambda warehouse: warehouse.stored_name(column.name), column.name)
        described |= {"name": name, "quote": True}
    described |= {"description": inert(column.description)} if column.description else {}
    return described | ({"data_tests": ["unique", "not_null"]} if list(model.grain) == [column.name] else {})


def _by_target(entity: Entity, text_for: Callable[[Warehouse], str], otherwise: str) -> str:
    texts = {name: text_for(warehouses()[name]) for name in entity.warehouses}
    if len(alike := set(texts.values())) == 1:
        return inert(alike.pop())
    pairs = ", ".join(f"{string(name)}: {string(text)}" for name, text in texts.items())
    return f"{{{{ {{{pairs}}}.get(target.type, {string(otherwise)}) }}}}"
