"""Every strategy, defined once as the keys that it sorts by. Plans, lineage and `explain` read these."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Final

from survivorship.rules.conditions import read_values
from survivorship.rules.document import Where
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Names, Scalars, Shape, listed, shorthand
from survivorship.rules.spec import RECORD_ID, SOURCE, UPDATED_AT, Column, Condition, Test
from survivorship.rules.terms import Agreement, Key, Length, Place, Populated, Step, Term, Votes

Ranking = Annotated[list[Names], shorthand(listed, str | list[str | list[str]])]
Tiers = tuple[tuple[str, ...], ...]


class StepShape(Shape):
    strategy: str | None = None
    priority: Ranking | None = None
    """For `source_priority`: replaces `source_ranking`. Sources in an inner list rank equally."""
    source_priority: Ranking | None = None
    """Another spelling of `priority`."""
    column: str | None = None
    """For `most_recent`, `oldest`, `value_priority` and `score`: the field to go by. `score` takes SQL."""
    lowest_first: bool = False
    """For `score`."""
    values: Annotated[list[Scalars], shorthand(listed, list[Scalars])] | None = None
    """For `value_priority`: the values, best first."""
    source: str | None = None
    """For `authority`: the only source that counts."""


@dataclass(frozen=True)
class Setting:
    """One use of a strategy."""

    scope: Scope
    where: Where
    step: StepShape
    fields: tuple[Column, ...]
    ranking: Tiers

    def column(self, default: Column | None = None) -> Column | None:
        if self.step.column is None:
            return default
        column = self.scope.column((*self.where, "column"), self.step.column)
        if column and column.golden:
            self.scope.report((*self.where, "column"), "A golden value is the same for every record.")
        return column

    def only_field(self) -> Column:
        if len(self.fields) > 1:
            self.scope.report(
                self.where, f"`{self.step.strategy}` covers one field here, and this is a group."
            )
        return self.fields[0]


@dataclass(frozen=True)
class Strategy:
    keys: Callable[[Setting], list[Key]]
    options: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    demands: Callable[[Setting], Condition | Agreement] | None = None
    """A strategy that demands something decides whenever its rule applies, if need be for null."""
    ties_by_recency: bool = False
    passed_over: Callable[[Setting], bool] = lambda _: False
    """Whether a `fallback` takes over when the best records have no value."""


def read_ranking(scope: Scope, where: Where, written: list[list[str]]) -> Tiers:
    seen = set()
    for place, tier in enumerate(written):
        for index, name in enumerate(tier):
            if scope.source((*where, place, index), name) in seen:
                scope.report((*where, place, index), f"`{name}` is ranked twice.")
            seen.add(name)
    return tuple(tuple(tier) for tier in written if tier)


def _by(term: Term | None, descending: bool = False) -> list[Key]:
    return [] if term is None else [Key(term, descending)]


def _by_source(tiers: Tiers) -> list[Key]:
    return _by(Place(SOURCE, tiers)) if tiers else []


def _source_priority(use: Setting) -> list[Key]:
    key = "source_priority" if use.step.source_priority else "priority"
    own = read_ranking(use.scope, (*use.where, key), getattr(use.step, key) or [])
    return _by_source(own or use.ranking or tuple((name,) for name in use.scope.sources or ()))


def _time(use: Setting) -> Column | None:
    if use.step.column is None and not use.scope.has_updated_at:
        remedy = "Name a source's `updated_at` column, or give this step a `column`."
        use.scope.report(
            (*use.where, "strategy"), f"`{use.step.strategy}` has no timestamp to go by. {remedy}"
        )
    column = use.column(UPDATED_AT)
    if column and not (column.type.is_time or column.type.is_number):
        use.scope.report((*use.where, "column"), f"`{column.name}` is {column.type}, not a date or a time.")
    return column


def _most_populated(use: Setting) -> list[Key]:
    record = tuple(Column(name, known) for name, known in use.scope.fields.items() if known)
    return _by(Populated(use.fields if len(use.fields) > 1 else record), descending=True)


def _most_complete(use: Setting) -> list[Key]:
    return _most_populated(use) if len(use.fields) > 1 else _by(Length(use.fields), descending=True)


def _score(use: Setting) -> list[Key]:
    written = use.step.column or ""
    if written in use.scope.fields or re.fullmatch(r"\w+", written):
        return _by(use.column(), descending=not use.step.lowest_first)
    return _by(use.scope.sql((*use.where, "column"), written), descending=not use.step.lowest_first)


def _value_priority(use: Setting) -> list[Key]:
    column = use.column() if use.step.column else use.only_field()
    if column is None:
        return []
    if column.type.kind == "list":
        use.scope.report(use.where, f"`value_priority` cannot rank `{column.name}`, which is a list.")
    tiers = enumerate(use.step.values or [])
    values = (read_values(use.scope, (*use.where, "values", place), column, tier) for place, tier in tiers)
    return _by(Place(column, tuple(filter(None, values))))


def _authority(use: Setting) -> str:
    return use.scope.source((*use.where, "source"), use.step.source or "")


def _always(_: Setting) -> bool:
    return True


STRATEGIES: Final = {
    "source_priority": Strategy(
        _source_priority, ("priority", "source_priority"), ties_by_recency=True, passed_over=_always
    ),
    "most_recent": Strategy(
        lambda use: _by(_time(use), descending=True), ("column",), ties_by_recency=True, passed_over=_always
    ),
    "oldest": Strategy(lambda use: _by(_time(use)), ("column",), ties_by_recency=True, passed_over=_always),
    "most_complete": Strategy(_most_complete, passed_over=lambda use: len(use.fields) > 1),
    "shortest": Strategy(lambda use: _by(Length(use.fields))),
    "most_common": Strategy(lambda use: [Key(Votes(field), descending=True) for field in use.fields]),
    "most_populated": Strategy(_most_populated, passed_over=_always),
    "total_length": Strategy(lambda use: _by(Length(use.fields), descending=True)),
    "score": Strategy(_score, ("lowest_first",), needs=("column",), passed_over=_always),
    "max": Strategy(lambda use: _by(use.only_field(), descending=True)),
    "min": Strategy(lambda use: _by(use.only_field())),
    "value_priority": Strategy(_value_priority, ("column",), needs=("values",)),
    "authority": Strategy(
        lambda use: _by_source(((_authority(use),),)),
        needs=("source",),
        demands=lambda use: Test(SOURCE, "equals", (_authority(use),)),
        ties_by_recency=True,
    ),
    "unanimous": Strategy(lambda _: [], demands=lambda use: Agreement(use.fields)),
    "trust": Strategy(
        lambda use: [Key(Votes(field, trusted=True), descending=True) for field in use.fields],
        ties_by_recency=True,
    ),
}
ALIASES: Final = {"longest": "most_complete", "most_frequent": "most_common"}


def read_step(name: str, use: Setting) -> Step:
    strategy, document = STRATEGIES[name], use.scope.document
    for key in use.step.model_fields_set & StepShape.model_fields.keys():
        if key not in ("strategy", *strategy.options, *strategy.needs):
            document.report((*use.where, key), f"`{key}` does not apply to `{name}`.", key=True)
    missing = [key for key in strategy.needs if not getattr(use.step, key)]
    for key in missing:
        document.require(use.where, key)
    if missing or document.is_damaged((*use.where, "column")):
        return Step(name, ())
    return Step(name, tuple(strategy.keys(use)), strategy.demands(use) if strategy.demands else None)


def tie_order(use: Setting, by_recency: bool) -> Step:
    """Ends in the record's own name, so that no result depends on the order of rows."""
    if by_recency:
        middle = _by(UPDATED_AT, descending=True) if use.scope.has_updated_at else []
    else:
        middle = [Key(Length(use.fields), descending=True), *map(Key, use.fields)]
    return Step("tie_order", (*_by_source(use.ranking), *middle, Key(SOURCE), Key(RECORD_ID)))
