"""How one entity's erasures reach another that reads its golden records."""

from collections.abc import Mapping
from dataclasses import replace

from survivorship.errors import Mistake, MistakesError, unknown
from survivorship.rules.entity import Entity
from survivorship.rules.sources import Source
from survivorship.rules.spec import DbtNode


def follow_erasures(entities: list[Entity]) -> list[Entity]:
    """The entities, each told whose erasures it follows. Raises MistakesError."""
    by_name = {entity.name: entity for entity in entities}
    mistakes = [
        Mistake(source.position, unknown("entity", name, by_name.keys() - {entity.name}))
        for entity in entities
        for source in entity.sources
        for name in source.erased_with or ()
        if name not in by_name or name == entity.name
    ]
    if mistakes:
        raise MistakesError(mistakes)
    # An entity that follows another erases too, and may be followed in turn.
    for _ in entities:
        by_name = {name: _following(entity, by_name) for name, entity in by_name.items()}
    return list(by_name.values())


def _following(entity: Entity, entities: Mapping[str, Entity]) -> Entity:
    if not entity.keeps_state:
        return entity
    sources = tuple(replace(each, erased_with=_keys_held(each, entities)) for each in entity.sources)
    followed = {
        (source.name, name)
        for source in sources
        for name in source.erased_with or ()
        if entities[name].watching.erases
    }
    return replace(
        entity, sources=sources, watching=replace(entity.watching, followed=tuple(sorted(followed)))
    )


def _keys_held(source: Source, entities: Mapping[str, Entity]) -> tuple[str, ...] | None:
    """A source that is a golden model, and has that model's key as its id, need not say so."""
    if source.erased_with is None and isinstance(source.relation, DbtNode):
        for name, other in entities.items():
            is_golden = source.relation.arguments[-1:] == (other.model("golden"),)
            if is_golden and [column.casefold() for column in source.id] == [other.key.name.casefold()]:
                return (name,)
    return source.erased_with
