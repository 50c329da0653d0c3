"""A whole rule file, read into the spec that everything else works from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import pydantic

from survivorship.errors import Position
from survivorship.rules.config import Config, read_config
from survivorship.rules.document import Document, Where
from survivorship.rules.fields import RESERVED_NAMES, WrittenField, WrittenType, check_name, read_fields
from survivorship.rules.identity import Identity, IdentityKeys, read_identity
from survivorship.rules.relations import Relation, RelationShape, read_optional_relation
from survivorship.rules.renames import Home, WrittenHomes, read_former_homes, read_former_sources
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Names, Scalars, Shape, entity_name, named, read_shape, shorthand
from survivorship.rules.sources import RecordsShape, Source, SourceShape, read_source
from survivorship.rules.spec import Column, Field
from survivorship.rules.survivorship import (
    Decision,
    SurvivorshipShape,
    Trust,
    WrittenSurvivorship,
    read_decisions,
    read_trust,
)
from survivorship.rules.types import INTEGER, TEXT
from survivorship.rules.watching import Watching, WatchingKeys, read_watching

# Columns that stand beside the key in some model.
_BESIDE_THE_KEY = (
    "action", "candidates", "change", "decided_by", "distinct_values", "field", "golden_value", "kind",
    "made_at", "new_value", "old_value", "retired_id", "run_id", "status", "strategy", "value",
)  # fmt: skip


def _key_name(name: str) -> str:
    # dbt renders a test's arguments once more, so the key's name must be harmless.
    if not re.fullmatch(r"\w+( \w+)*", name):
        raise ValueError("A key's name is made of letters, digits, `_` and spaces.")
    return name


class KeyShape(Shape):
    name: Annotated[str, pydantic.AfterValidator(_key_name)] = "entity_id"
    type: WrittenType = TEXT
    """text or integer."""


class RuleFile(IdentityKeys, WatchingKeys):
    """Survivorship rules for one entity."""

    entity: Annotated[str, pydantic.AfterValidator(entity_name)] | None = None
    """The start of each model's name. Left out: the file's name."""
    description: str = ""
    renamed_from: WrittenHomes = pydantic.Field(default_factory=list)
    """The name, schema or database that the entity had before. Its stored tables are moved from there."""
    warehouses: Annotated[Names, pydantic.Field(min_length=1)] = pydantic.Field(
        default_factory=lambda: ["duckdb"]
    )
    """The dbt adapters to write SQL for. SQL in this file is in the dialect of the first."""
    plan: Literal["tuned", "portable"] = "tuned"
    """`portable` ranks with `row_number` on every warehouse. The rows are the same."""
    key: Annotated[KeyShape, shorthand(named("name"), str | KeyShape)] | None = None
    sources: dict[str, SourceShape] = pydantic.Field(default_factory=dict)
    records: RecordsShape | None = None
    """In place of `sources`, for records that are stacked in one relation."""
    fields: dict[str, WrittenField] = pydantic.Field(default_factory=dict)
    null_values: Scalars = pydantic.Field(default_factory=list)
    """Spellings that mean missing in every field, and in ids."""
    on_bad_value: Literal["fail", "skip"] = "fail"
    """With `skip`, a value that cannot be read counts as missing and is listed in the rejects."""
    survivorship: WrittenSurvivorship | None = None
    corrections: RelationShape | None = None
    """A steward's `source`, `record_id`, `field`, `action`, `value`, `made_at` and `expires`."""
    config: dict[str, Any] | None = None
    """dbt configs for the models."""


@dataclass(frozen=True)
class Entity:
    name: str
    file: str
    description: str
    warehouses: Mapping[str, Position]
    tuned: bool
    key: Column
    sources: tuple[Source, ...]
    source_names: tuple[str, ...] | None
    """None when the data names the sources."""
    named_sources: tuple[str, ...]
    """Those that the rules mention, where the data names the sources."""
    renamed_sources: Mapping[str, str]
    """Today's name, by former name."""
    former_homes: tuple[Home, ...]
    fields: tuple[Field, ...]
    null_values: tuple[str, ...]
    skips_bad_values: bool
    decisions: tuple[Decision, ...]
    trust: Trust
    corrections: Relation | None
    identity: Identity | None
    watching: Watching
    config: Config

    @cached_property
    def field_named(self) -> dict[str, Field]:
        return {field.name: field for field in self.fields}

    @cached_property
    def outputs(self) -> tuple[Decision, ...]:
        """The golden model's fields, in the order of the file."""
        by_field = {decision.field.name: decision for decision in self.decisions}
        return tuple(by_field[field.name] for field in self.fields if field.output)

    @property
    def has_stable_ids(self) -> bool:
        return bool(self.identity and self.identity.stable_ids)

    @property
    def keeps_state(self) -> bool:
        """Whether a run leaves something behind that the next one builds on."""
        return self.watching.is_used or self.has_stable_ids

    def model(self, role: str) -> str:
        return f"{self.name}__{role}"


def read_entity(document: Document, dialects: Mapping[str, str]) -> Entity:
    """`dialects` gives each known warehouse's sqlglot dialect. Raises MistakesError."""
    shape = read_shape(document, RuleFile)
    for index, name in enumerate(shape.warehouses):
        document.knows(("warehouses", index), "warehouse", name, dialects)
    scope = _scope(document, shape, dialects.get(shape.warehouses[0], "duckdb"))
    key = _read_key(scope, shape)
    fields = read_fields(scope, shape.fields, shape.null_values)
    sources = _read_sources(scope, shape, fields)
    survivorship = shape.survivorship or SurvivorshipShape()
    entity_called = shape.entity or _name_from_file(document)
    entity = Entity(
        name=entity_called,
        file=document.name,
        description=shape.description,
        warehouses={name: document.position(("warehouses", i)) for i, name in enumerate(shape.warehouses)},
        tuned=shape.plan == "tuned",
        key=key,
        sources=sources,
        source_names=None if scope.sources is None else tuple(scope.sources),
        named_sources=(),
        renamed_sources=read_former_sources(scope, _former_names(scope, shape)),
        former_homes=read_former_homes(shape.renamed_from, entity_called),
        fields=fields,
        null_values=tuple(shape.null_values),
        skips_bad_values=shape.on_bad_value == "skip",
        decisions=read_decisions(scope, survivorship, fields),
        trust=read_trust(scope, survivorship.trust),
        corrections=read_optional_relation(scope, ("corrections",), shape.corrections),
        identity=read_identity(scope, shape, key, fields, sources),
        watching=read_watching(scope, shape),
        config=read_config(scope, shape.config is not None),
    )
    _check_erasable(scope, entity)
    document.check()
    return replace(entity, named_sources=tuple(dict.fromkeys(scope.named_sources)))


def _former_names(scope: Scope, shape: RuleFile) -> dict[str, tuple[Where, list[str]]]:
    if not shape.records:
        return {n: (("sources", n, "renamed_from"), each.renamed_from) for n, each in shape.sources.items()}
    where = ("records", "renamed_from")
    for name in shape.records.renamed_from:
        scope.source((*where, name), name)
    return {name: ((*where, name), former) for name, former in shape.records.renamed_from.items()}


def _check_erasable(scope: Scope, entity: Entity) -> None:
    """A record that is named by its content is a new one after any edit. Only a key could keep it out."""
    if not entity.watching.erasures:
        return
    for source in entity.sources:
        where = ("sources", source.name) if scope.document.has(("sources", source.name)) else ("records",)
        has_key = source.entity_id and not entity.identity
        if not (source.id or has_key or scope.document.holds_damage(where)):
            message = (
                "`erasures` needs an `id` here. Without one, any edit would bring an erased record back."
            )
            scope.document.report(where, message, key=True)


def _name_from_file(document: Document) -> str:
    try:
        return entity_name(document.name.rpartition("/")[2].rpartition(".")[0])
    except ValueError:
        document.require((), "entity")
        return ""


def _scope(document: Document, shape: RuleFile, dialect: str) -> Scope:
    """Names whose own entry has a mistake stay known, so that the mistake is reported once."""
    fields = dict.fromkeys(document.keys_of(("fields",))) | {n: f.type for n, f in shape.fields.items()}
    if not fields:
        document.require((), "fields")
        document.check()
    sources: list[str] | None = list(dict.fromkeys([*document.keys_of(("sources",)), *shape.sources]))
    if not sources:
        is_one_source = shape.records and not document.has(("records", "source_column"))
        sources = ["records"] if is_one_source else None
    declared = [*shape.sources.values(), *filter(None, [shape.records])]
    lost = (
        at[2:] if at[0] == "sources" else at[1:] for at in document.damaged if at[0] in ("sources", "records")
    )
    in_doubt = not declared or any(key in ((), ("updated_at",)) for key in lost)
    return Scope(document, dialect, fields, sources, in_doubt or any(each.updated_at for each in declared))


def _read_key(scope: Scope, shape: RuleFile) -> Column:
    key = shape.key or KeyShape()
    if key.type not in (TEXT, INTEGER):
        scope.report(("key", "type"), "A key is text or integer.")
    check_name(scope, ("key", "name"), key.name, {*RESERVED_NAMES, *_BESIDE_THE_KEY})
    taken = {*RESERVED_NAMES, key.name.casefold()}
    for name in scope.fields:
        check_name(scope, ("fields", name), name, taken)
    return Column(key.name, key.type)


def _read_sources(scope: Scope, shape: RuleFile, fields: tuple[Field, ...]) -> tuple[Source, ...]:
    if shape.records and shape.sources:
        scope.document.report(("records",), "Give `sources` or `records`, not both.", key=True)
    if shape.records:
        return (read_source(scope, ("records",), "records", shape.records, fields),)
    if not shape.sources:
        scope.document.require((), "sources", "records")
    taken: set[str] = set()
    for name in shape.sources:
        check_name(scope, ("sources", name), name, taken)
    return tuple(read_source(scope, ("sources", n), n, source, fields) for n, source in shape.sources.items())
