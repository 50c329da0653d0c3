"""`renamed_from` and `id_form`: what an entity, its sources and their records were called before."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import pydantic
from sqlglot import exp

from survivorship.rules.document import Where
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Shape, entity_name, listed, named, shorthand
from survivorship.rules.spec import Sql


class HomeShape(Shape):
    entity: Annotated[str, pydantic.AfterValidator(entity_name)] | None = None
    """Left out: as now."""
    schema_name: str | None = pydantic.Field(default=None, alias="schema")
    """The custom schema that it had, or "" for none. Left out: as now."""
    database: str | None = None
    """The custom database that it had, or "" for none. Left out: as now."""


_Home = Annotated[HomeShape, shorthand(named("entity"), str | HomeShape)]
WrittenHomes = Annotated[list[_Home], shorthand(listed, _Home | list[_Home]), pydantic.Field(max_length=20)]


@dataclass(frozen=True)
class Home:
    """Where an entity's tables are. None stands for the schema or database that it has now."""

    entity: str
    schema: str | None = None
    database: str | None = None


def read_former_homes(written: list[HomeShape], entity: str) -> tuple[Home, ...]:
    return tuple(Home(each.entity or entity, each.schema_name, each.database) for each in written)


def read_former_sources(scope: Scope, written: Mapping[str, tuple[Where, list[str]]]) -> dict[str, str]:
    """Today's name by former name, from each source's former names and the place where they are written."""
    renamed: dict[str, str] = {}
    for name, (where, former_names) in written.items():
        for index, former in enumerate(former_names):
            if not former or former in (*(scope.sources or ()), *written, *renamed):
                message = f"Stored records of `{former}` can belong to one source only. That name is in use."
                scope.report((*where, index), message)
            renamed[former] = name
    return renamed


def read_id_form(scope: Scope, where: Where, text: str) -> Sql | None:
    form = scope.source_sql(where, text)
    if form and {column.sql().lower() for column in form.tree.find_all(exp.Column)} != {"id"}:
        scope.report(where, "`id_form` is SQL over `id` alone, such as lower(id).")
    return form
