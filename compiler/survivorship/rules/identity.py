"""The `identity` block: how records that carry no shared id are found to be one entity."""

from dataclasses import dataclass, replace
from typing import Annotated, Final

import pydantic

from survivorship.errors import unknown
from survivorship.rules.document import Where
from survivorship.rules.relations import Relation, RelationShape, read_optional_relation, read_relation
from survivorship.rules.scope import Scope
from survivorship.rules.shape import NOT_BLANK, Names, Shape, listed, named, shorthand
from survivorship.rules.signals import DECISION, KeySize, NameLimit, Signal, SignalShape, read_signal
from survivorship.rules.sources import Source
from survivorship.rules.spec import Column, Field

DEFAULT_MAX_KEY_SIZE: Final = 100
DEFAULT_MAX_NAMES: Final = 10
MAX_SIGNALS: Final = 50

_HOW_MANY = pydantic.Field(min_length=1, max_length=MAX_SIGNALS)
_SignalOrName = Annotated[SignalShape, shorthand(named("name"), str | SignalShape)]


class CrosswalkShape(RelationShape):
    source_column: str | None = None
    """The column that names each row's source. Needed unless there is one source."""
    id: str = "record_id"
    """The column that holds the record's id."""
    entity_id: str = "entity_id"
    """The column that holds the other tool's id."""


class LinkShape(Shape):
    to: str
    """The source whose rows are the entities."""
    by: Annotated[list[_SignalOrName], _HOW_MANY, shorthand(listed, _SignalOrName | list[_SignalOrName])]
    """Signals, or names from `match`. The first that finds exactly one entity attaches the record."""


class IdentityShape(Shape):
    match: Annotated[list[SignalShape], _HOW_MANY] | None = None
    """Any signal links two records, and links are transitive. Put the surest first."""
    crosswalk: CrosswalkShape | None = None
    """In place of `match`: another tool's matches."""
    link: LinkShape | None = None
    never_differ: Names = pydantic.Field(default_factory=list)
    """No entity holds two values of these fields."""
    nicknames: RelationShape | None = None
    """Pairs of `name` and `nickname`, added to the built-in ones."""
    decisions: RelationShape | None = None
    """A steward's `left_source`, `left_record_id`, `right_source`, `right_record_id` and `decision`."""
    max_key_size: KeySize = DEFAULT_MAX_KEY_SIZE
    """A key shared by more records than this links nothing, and goes to review."""
    max_names: NameLimit = DEFAULT_MAX_NAMES
    """A key whose records hold more dissimilar names than this links nothing, and goes to review."""
    named_by: Annotated[Names, NOT_BLANK] = pydantic.Field(default_factory=list)
    """The field that names the entity, or the parts of its name. Left out: the evident ones."""
    stable_ids: bool | None = None
    """Issue ids that last from run to run. On by default under `match`."""


class IdentityKeys(Shape):
    identity: IdentityShape | None = None
    """How records are matched, where they carry no `entity_id`."""


@dataclass(frozen=True)
class Crosswalk:
    relation: Relation
    source_column: str | None
    id: str
    entity_id: str


@dataclass(frozen=True)
class Link:
    master: str
    signals: tuple[Signal, ...]


@dataclass(frozen=True)
class Identity:
    match: tuple[Signal, ...]
    given: Signal | None
    """Stands for ids that come from outside: a crosswalk or, without one, the sources' `entity_id`."""
    crosswalk: Crosswalk | None
    link: Link | None
    never_differ: tuple[Column, ...]
    named_by: tuple[Column, ...]
    """Empty where the rule file does not say."""
    nicknames: Relation | None
    decisions: Relation | None
    stable_ids: bool

    @property
    def signals(self) -> tuple[Signal, ...]:
        return (*filter(None, [self.given]), *self.match, *(self.link.signals if self.link else ()))

    @property
    def reads_entity_ids(self) -> bool:
        """Whether the sources' own `entity_id` says which records belong together."""
        return self.given is not None and self.crosswalk is None

    @property
    def uses_nicknames(self) -> bool:
        return any(each.nicknames for signal in self.signals for each in signal.comparisons)


def read_identity(
    scope: Scope, keys: IdentityKeys, key: Column, fields: tuple[Field, ...], sources: tuple[Source, ...]
) -> Identity | None:
    """None where records arrive matched, and their entity ids are the golden key."""
    shape = keys.identity
    _check_entity_ids(scope, shape, sources)
    if shape is None:
        return None
    match = _read_signals(scope, ("identity", "match"), shape.match or [], shape, ())
    is_given = not (shape.match or shape.link)
    identity = Identity(
        match=match,
        given=Signal("crosswalk" if shape.crosswalk else "entity_id", 1, ()) if is_given else None,
        crosswalk=_read_crosswalk(scope, shape.crosswalk) if shape.crosswalk else None,
        link=_read_link(scope, shape.link, shape, match) if shape.link else None,
        never_differ=_read_single_fields(scope, "never_differ", shape.never_differ),
        named_by=_read_single_fields(scope, "named_by", shape.named_by),
        nicknames=read_optional_relation(scope, ("identity", "nicknames"), shape.nicknames),
        decisions=read_optional_relation(scope, ("identity", "decisions"), shape.decisions),
        stable_ids=bool(shape.match) if shape.stable_ids is None else shape.stable_ids,
    )
    if not scope.document.is_damaged(("identity",)):
        _check_combination(scope, identity, key)
    return None if identity.reads_entity_ids and not identity.stable_ids else identity


def _check_entity_ids(scope: Scope, shape: IdentityShape | None, sources: tuple[Source, ...]) -> None:
    if scope.document.is_damaged(("identity",)):
        return
    finds_entities = bool(shape and (shape.match or shape.link or shape.crosswalk))
    for source in sources:
        where = ("sources", source.name) if scope.document.has(("sources", source.name)) else ("records",)
        if finds_entities and source.entity_id:
            message = "`identity` finds the entities. To use this id, make it a field and match on it."
            scope.document.report((*where, "entity_id"), message, key=True)
    if shape and not finds_entities and not any(source.entity_id for source in sources):
        scope.document.require(("identity",), "match", "link", "crosswalk")


def _read_signals(
    scope: Scope, where: Where, written: list[SignalShape], shape: IdentityShape, earlier: tuple[Signal, ...]
) -> tuple[Signal, ...]:
    """A bare name stands for one of the `earlier` signals."""
    by_name = {signal.name: signal for signal in earlier}
    signals: dict[str, Signal] = {}
    for index, each in enumerate(written):
        at, number = (*where, index), len(earlier) + index + 1
        if each.name and each.model_fields_set == {"name"} and earlier:
            if each.name not in by_name:
                scope.report(at, unknown("signal", each.name, by_name))
                continue
            signal, taken = replace(by_name[each.name], number=number), {*signals}
        else:
            signal = read_signal(scope, at, each, number, shape.max_key_size, shape.max_names)
            taken = {*signals, *by_name}
        if signal.name and signal.name in {*taken, DECISION}:
            scope.report((*at, "name"), f"The name `{signal.name}` is taken. Give this signal another.")
        signals[signal.name] = signal
    return tuple(signals.values())


def _read_link(scope: Scope, link: LinkShape, shape: IdentityShape, match: tuple[Signal, ...]) -> Link:
    where = ("identity", "link")
    master = scope.source((*where, "to"), link.to)
    return Link(master, _read_signals(scope, (*where, "by"), link.by, shape, match))


def _read_crosswalk(scope: Scope, shape: CrosswalkShape) -> Crosswalk:
    where = ("identity", "crosswalk")
    if not shape.source_column and (scope.sources is None or len(scope.sources) > 1):
        scope.document.require(where, "source_column")
    return Crosswalk(read_relation(scope, where, shape), shape.source_column, shape.id, shape.entity_id)


def _read_single_fields(scope: Scope, key: str, names: list[str]) -> tuple[Column, ...]:
    columns = []
    for index, name in enumerate(dict.fromkeys(names)):
        where = ("identity", key, index)
        if column := scope.field(where, name):
            columns.append(column)
            if column.type.element:
                scope.report(where, f"`{key}` takes fields that hold one value, not lists.")
    return tuple(columns)


def _check_combination(scope: Scope, identity: Identity, key: Column) -> None:
    def refuse(name: str, message: str) -> None:
        scope.document.report(("identity", name), message, key=True)

    if identity.crosswalk and not identity.given:
        refuse("crosswalk", "A `crosswalk` takes the place of `match` and `link`. Give one or the other.")
    if identity.nicknames and not identity.uses_nicknames:
        refuse("nicknames", "No comparison says `nicknames: true`, so these would go unused.")
    if identity.given and identity.named_by:
        refuse("named_by", "Ids that come from outside are not judged by names, so this would go unused.")
    if identity.given and not identity.stable_ids and (identity.decisions or identity.never_differ):
        name = "decisions" if identity.decisions else "never_differ"
        refuse(name, f"`{name}` can split the given entities, which then need ids: add `stable_ids: true`.")
    if identity.match and not identity.link and not identity.stable_ids and key.type.kind != "text":
        refuse("stable_ids", "Without stable ids the key is `<source>:<id>`, so its type must be text.")
