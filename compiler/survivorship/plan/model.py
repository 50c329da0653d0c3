"""One dbt model, planned for one warehouse."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from survivorship.rules.types import Type


@dataclass(frozen=True)
class ModelColumn:
    name: str
    type: Type
    description: str = ""


@dataclass(frozen=True)
class Model:
    role: str
    """The model is named `<entity>__<role>`."""
    description: str
    columns: Sequence[ModelColumn]
    sql: str
    materialized: str = "table"
    grain: Sequence[str] = ()
    """The columns that name a row. They get the key tests."""
    after: Sequence[str] = ()
    """The roles of models that must be built first, though the SQL does not read them."""
    config: Mapping[str, Any] = field(default_factory=dict)
    """dbt configs. Hooks may hold slots."""
    tests: Mapping[str, str] = field(default_factory=dict)
    """Generic tests of the package, each with its severity."""
    is_fixed: bool = False
    """Its materialization is part of how it works, so the rule file's `config` does not change it."""

    def preceded_by(self, *hooks: str) -> "Model":
        """With these before its own pre-hooks."""
        return replace(self, config={**self.config, "pre_hook": [*hooks, *self.config.get("pre_hook", ())]})
