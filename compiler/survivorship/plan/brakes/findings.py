"""`<entity>__brakes`: what is drastic about this run. The models that follow are held while it has rows."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import Formatter
from typing import Final

from survivorship.plan.brakes.marks import STABLE_IDS, last_mark
from survivorship.plan.brakes.measures import (
    entity_fates,
    reformed_ids,
    respelled_records,
    source_changes,
    totals,
)
from survivorship.plan.brakes.placements import placed_records
from survivorship.plan.brakes.rulings import broken_rulings
from survivorship.plan.identity.matching import Matching
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import Cte, aliased, case, imported, query, select, union_all
from survivorship.plan.steps import Steps
from survivorship.plan.stored import run_reached
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT

# An entity is unusually large at this many times the mean of the others.
_UNUSUAL_SIZE: Final = 5

_COLUMNS: Final = (
    ModelColumn("brake", TEXT, "Its name, by which it is accepted."),
    ModelColumn("found", INTEGER, "How many entities, records or rulings it counted."),
    ModelColumn("message", TEXT, "What would happen. Null in the one row that marks a trial run."),
    ModelColumn("examples", TEXT, "Golden keys."),
)


@dataclass(frozen=True)
class _Brake:
    name: str
    rows: str
    """A query of `found`, `first_key` and `last_key`, and of the columns that the rest names."""
    trips: str
    message: str
    """Names in braces are integer columns, or `source`."""


def brakes_model(values: Values) -> Model:
    entity, warehouse, steps = values.entity, values.warehouse, Steps("brakes")
    sources = source_changes(values, steps)
    ctes = [sources, totals(values, steps), entity_fates(values, steps)]
    brakes = [*_of_sources(values), *_of_entities(values)]
    if entity.has_stable_ids or entity.watching.erases:
        ctes.append(respelled_records(values, steps))
        brakes.append(_RESPELLED)
    if entity.identity:
        placements = placed_records(values)
        broken = [placements, *broken_rulings(Matching(values, entity.identity))]
        ctes.append(steps.add("undone", broken[:-1], broken[-1].sql))
        brakes.append(_RULINGS)
    if entity.watching.erases:
        ctes.append(imported("erasing", ref(entity.model("erasing"))))
        brakes += _of_erasures(values)
    if entity.watching.erases and any(source.id_form for source in entity.sources):
        ctes.append(reformed_ids(values, steps))
        brakes.append(_REFORMED)

    ctes += [Cte(f"{brake.name}_count", brake.rows) for brake in brakes]
    trial = _row(values, "trial", "0", "null", "null")
    found = [
        *(_finding(values, brake) for brake in brakes),
        select(trial, "(select 1 as one) as one_row", where=call("survivorship.in_trial_run")),
    ]
    after_run = ModelColumn("after_run", INTEGER, "The last run in the marks when this was built.")
    reached = aliased(run_reached(warehouse, entity.model("marks")), after_run.name)
    return Model(
        role="brakes",
        description="One row per brake that the last run tripped.",
        columns=[*_COLUMNS, after_run],
        sql=query([*ctes, Cte("findings", union_all(found))], select(["*", reached], "findings")),
        config=steps.config,
        is_fixed=True,
    )


def _row(values: Values, name: str, *others: str) -> list[str]:
    cells = zip((f"'{name}'", *others), _COLUMNS, strict=True)
    return [aliased(values.warehouse.cast(sql, column.type), column.name) for sql, column in cells]


def _finding(values: Values, brake: _Brake) -> str:
    warehouse, pieces = values.warehouse, []
    for text, column, _, _ in Formatter().parse(brake.message):
        pieces += [warehouse.literal(text)] if text else []
        pieces += [warehouse.cast(column, TEXT)] if column else []
    examples = case([("first_key = last_key", "first_key")], "first_key || ', ' || last_key")
    row = _row(values, brake.name, "found", " || ".join(pieces), examples)
    return select(row, f"{brake.name}_count", "cross join totals", where=f"found > 0 and {brake.trips}")


def _counted(table: str, found: str = "count(*)", where: str = "true", by: tuple[str, ...] = ()) -> str:
    keys = ["min(entity_key) as first_key", "max(entity_key) as last_key"]
    return select([*by, aliased(found, "found"), *keys], table, where=where, group_by=by)


def _exceeds(values: Values, percent: int, whole: str = "entities_before") -> str:
    return f"found >= {values.entity.watching.brakes.least_count} and found * 100 > {whole} * {percent}"


def _of_sources(values: Values) -> Iterator[_Brake]:
    percent = values.entity.watching.brakes.max_source_loss_percent
    yield _Brake(
        "empty",
        select(["*", "size_before as found"], "sources", where="size_now = 0"),
        "true",
        "Source {source} is empty, and had {found} records."
        " If it has another name now, give it `renamed_from`, or its records would count as new ones.",
    )
    yield _Brake(
        "source",
        select(["*", "missing as found"], "sources", where="size_now > 0"),
        _exceeds(values, percent, "size_before"),
        f"Source {{source}} lacks {{found}} of its {{size_before}} records, and now has {{size_now}}."
        f" The limit is {percent}%. If its ids have another form now, give it `id_form`.",
    )


def _of_entities(values: Values) -> Iterator[_Brake]:
    brakes = values.entity.watching.brakes
    fates = {
        "lost": (
            "is_lost",
            "count(*)",
            brakes.max_lost_percent,
            "{found} of {entities_before} entities would be removed",
        ),
        "merged": (
            "is_merged",
            "count(*)",
            brakes.max_merged_percent,
            "{found} of {entities_before} entities would lose their key, by a merge or a renumbering",
        ),
        "split": (
            "parts > 1",
            "sum(parts - 1)",
            brakes.max_split_percent,
            "{found} parts would be split off from the {entities_before} entities",
        ),
    }
    for name, (where, found, percent, what) in fates.items():
        yield _Brake(
            name,
            _counted("fates", found, where),
            _exceeds(values, percent),
            f"{what}. The limit is {percent}%.",
        )
    no_keys = [aliased(values.warehouse.null(TEXT), name) for name in ("first_key", "last_key")]
    is_switched = f"{last_mark(values, STABLE_IDS)} <> {int(values.entity.has_stable_ids)}"
    yield _Brake(
        "rekeyed",
        select(["entities_now as found", *no_keys], "totals", where=is_switched),
        f"found >= {brakes.least_count}",
        "Stable ids were turned on or off, so all {found} entities would get other keys.",
    )


_RESPELLED: Final = _Brake(
    "respelled",
    _counted("respelled", by=("source",)),
    "true",
    "In source {source}, {found} ids are spelled in another way than before, so their records would count as"
    " new ones. To keep them, give the source an `id_form`, such as lower(id).",
)
_REFORMED: Final = _Brake(
    "id_form",
    _counted("reformed", by=("source",)),
    "true",
    "The `id_form` changes {found} stored ids of source {source}, so erased records may not be recognised."
    " Write it so that it gives the ids their old form, or list a request for each erased person.",
)
_RULINGS: Final = _Brake(
    "rulings",
    _counted("undone"),
    "true",
    "{found} of a steward's decisions are no longer listed, and would be undone."
    " To take one back, keep its row and leave its `decision` empty.",
)


def _of_erasures(values: Values) -> Iterator[_Brake]:
    brakes = values.entity.watching.brakes
    is_taken, is_later_run = (
        "kind = 'record' and entity_key is not null",
        "(select sum(size_before) from sources) > 0",
    )
    is_unusual = f"found * (entities_now - 1) >= {_UNUSUAL_SIZE} * (records_now - found)"
    yield _Brake(
        "large_erasure",
        _counted("erasing", where=is_taken, by=("request",)),
        f"found > {brakes.max_erased_records} and {is_unusual} and {is_later_run}",
        "One request would erase {found} records. Check that they are one person's.",
    )
    yield _Brake(
        "many_erasures",
        _counted("erasing", "count(distinct entity_key)", is_taken),
        f"{_exceeds(values, brakes.max_lost_percent, 'entities_now')} and {is_later_run}",
        f"{{found}} of {{entities_now}} entities would be erased. The limit is {brakes.max_lost_percent}%.",
    )
    doubts = {
        "late": "{found} erasure requests matched nothing before, and name a record that has arrived since."
        " Delete any that was mistyped.",
        "parted": "An entity that is to be erased has come apart, and {found} of its parts would stay."
        " If a record is missing, load it. Request the erasure of each part that is the same person.",
        "lookalike": "{found} new records have the id of an erased one, in another spelling."
        " If they are the same people, request their erasure under the new ids.",
    }
    for kind, message in doubts.items():
        yield _Brake(kind, _counted("erasing", where=f"kind = '{kind}'"), "true", message)
