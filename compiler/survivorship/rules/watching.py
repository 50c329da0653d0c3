"""The keys for scheduled runs: `incremental`, `history`, `erasures`, `releases`, `monitor` and `brakes`."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

import pydantic

from survivorship.rules.brakes import Brakes
from survivorship.rules.files import File
from survivorship.rules.relations import Relation, RelationShape, read_optional_relation
from survivorship.rules.scope import Scope
from survivorship.rules.shape import Names, Shape, shorthand


class HistoryShape(Shape):
    keep_runs: Annotated[int, pydantic.Field(ge=0, le=1000)] = 5
    """For how many runs a copy of each stage is kept."""
    keep_days: Annotated[int, pydantic.Field(ge=0, le=100_000)] | None = None
    """Versions that ended, and changes made, longer ago than this are deleted."""


class MonitorShape(Shape):
    sources: Annotated[Names, pydantic.Field(min_length=1)]
    """The sources to compare with the golden record."""
    on_new_drift: Literal["warn", "error", "ignore"] = "warn"
    """What `dbt build` does when a divergence is new."""


def _switch(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return {} if pydantic.TypeAdapter(bool).validate_python(value) else None


class WatchingKeys(Shape):
    incremental: bool = False
    """Recompute only the entities whose records changed."""
    history: Annotated[HistoryShape | None, shorthand(_switch, HistoryShape | bool)] = None
    """Keep each version of each golden record, each run's changes, and copies to roll back to."""
    erasures: RelationShape | None = None
    """`source` and `record_id` of records whose whole entity is to be erased."""
    releases: RelationShape | None = None
    """`source` and `record_id` of records that were erased along with someone else, and may come back."""
    monitor: MonitorShape | None = None
    brakes: Brakes | None = None
    """The limits past which a run stops before it changes anything."""


@dataclass(frozen=True)
class Watching:
    incremental: bool
    history: HistoryShape | None
    erasures: Relation | None
    releases: Relation | None
    monitored: tuple[str, ...]
    on_new_drift: str
    written_brakes: Brakes | None
    followed: tuple[tuple[str, str], ...] = ()
    """Pairs of a source, and an entity that erases and whose keys are that source's ids."""

    @property
    def brakes(self) -> Brakes:
        return self.written_brakes or Brakes()

    @property
    def erases(self) -> bool:
        return bool(self.erasures or self.releases or self.followed)

    @property
    def is_used(self) -> bool:
        return bool(self.incremental or self.history or self.erases or self.monitored or self.written_brakes)


def _read_named_records(scope: Scope, key: str, shape: RelationShape | None) -> Relation | None:
    """A file is told its columns, so that `Record ID` is found too."""
    relation = read_optional_relation(scope, (key,), shape)
    if isinstance(relation, File):
        return replace(relation, needs=("source", "record_id"), mentions=("reference",))
    return relation


def read_watching(scope: Scope, keys: WatchingKeys) -> Watching:
    names = keys.monitor.sources if keys.monitor else []
    return Watching(
        incremental=keys.incremental,
        history=keys.history,
        on_new_drift=keys.monitor.on_new_drift if keys.monitor else "ignore",
        erasures=_read_named_records(scope, "erasures", keys.erasures),
        releases=_read_named_records(scope, "releases", keys.releases),
        written_brakes=keys.brakes,
        monitored=tuple(
            dict.fromkeys(scope.source(("monitor", "sources", i), n) for i, n in enumerate(names))
        ),
    )
