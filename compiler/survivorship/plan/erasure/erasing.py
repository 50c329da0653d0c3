"""`<entity>__erasing`, what this run would erase, and `<entity>__erased`, the log that keeps it."""

from collections.abc import Sequence
from typing import Final

from survivorship.plan.brakes.placements import placed_records
from survivorship.plan.erasure.digests import (
    ENTRY_KINDS,
    ERASED_COLUMNS,
    digests_of,
    entry,
    erased_entries,
    erased_log,
    is_erased,
    is_listed,
    key_digest,
    record_digest,
    was_erased,
    was_released,
)
from survivorship.plan.erasure.purging import purge_hook
from survivorship.plan.erasure.taking import Taking, plan_taking
from survivorship.plan.erasure.workbooks import erasing_hooks
from survivorship.plan.identity.ids import ID_COLUMNS
from survivorship.plan.identity.matching import same_record
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.renames import loose_id
from survivorship.plan.slots import THIS, call, ref
from survivorship.plan.sql import (
    Cte,
    aliased,
    all_of,
    any_of,
    case,
    imported,
    is_true,
    query,
    select,
    union_all,
)
from survivorship.plan.steps import Steps
from survivorship.plan.stored import FORMAT_VERSION, own_log, run_reached, stored_model
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT

_FOR_THE_BRAKES: Final = (
    ModelColumn(
        "entity_key", TEXT, "For the brakes, which also read the kinds `late`, `parted` and `lookalike`."
    ),
    ModelColumn("after_run", INTEGER, "The last run in the log of erasures when this was built."),
)


def erasing_model(values: Values) -> Model:
    entity, warehouse, steps = values.entity, values.warehouse, Steps("erasing")
    taking = plan_taking(values, steps)
    tables = [
        taking.asked,
        taking.named,
        taking.partings,
        taking.keys,
        taking.taken,
        taking.known.memberships,
    ]
    ctes = [*tables, *filter(None, [taking.known.stays, taking.upstream]), placed_records(values)]
    ctes += _former_keys(values, taking)
    found = [
        *_erasures(values, taking),
        *_migration(values),
        *_outcomes(values, taking),
        *_doubts(values, taking),
    ]
    if entity.watching.releases:
        ctes.append(imported("releasing", ref(entity.model("releasing"))))
        is_new = f"digest || request not in (select digest || request from ({_logged(values)}) as logged)"
        found.append(select(["*", warehouse.null(TEXT)], "releasing", where=is_new))
    after_run = aliased(run_reached(warehouse, entity.model("erased")), "after_run")
    return Model(
        role="erasing",
        description="A step of erasure: the entries that this run adds to the log, if no brake stops it.",
        columns=[*ERASED_COLUMNS, *_FOR_THE_BRAKES],
        sql=query([*ctes, Cte("entries", union_all(found))], select(["*", after_run], "entries")),
        config=steps.config,
        is_fixed=True,
    )


def _logged(values: Values) -> str:
    return f"{erased_entries(values).sql} where kind in ('released', 'refused', 'not_erased')"


def _rows(
    values: Values, kind: str, table: str, *joins: str, where: str = "true", key: str = "", **cells: str
) -> str:
    example = aliased(key or values.warehouse.null(TEXT), "entity_key")
    return select([*entry(values, kind, **cells), example], table, *joins, where=where)


def _loose_digest(values: Values) -> str:
    return record_digest(values, record_id=loose_id(values, "record_id"))


def _erasures(values: Values, taking: Taking) -> list[str]:
    taken, key = taking.taken.name, key_digest(values, "entity_key")
    recent_key = case([("request is not null and (is_present or was_present)", "entity_key")])
    runs = {name: name for name in ("joined_in_run", "left_in_run")}
    renamed = f"was_named and request not in (select request from {taking.named.name})"
    found = [
        _rows(values, "kind", taken, digest=record_digest(values), request="request", key=recent_key),
        _rows(
            values,
            "'record'",
            taking.asked.name,
            digest=record_digest(values),
            request="request",
            where=renamed,
        ),
        _rows(values, "'alike'", taken, digest=_loose_digest(values), where="kind = 'record'"),
        _rows(values, "'entity'", taking.keys.name, digest=key, request="request"),
        _rows(values, "'former'", "former_keys", digest=key, **runs),
    ]
    if taking.upstream:
        is_new = f"run_id not in ({digests_of(values, 'followed')})"
        found.append(_rows(values, "'followed'", taking.upstream.name, digest="run_id", where=is_new))
    return found


def _migration(values: Values) -> list[str]:
    """Format 1 left ids in clear, and let people back while `erasures` was out. It is purged once more."""
    log, ids = erased_log(values), own_log(values.warehouse, values.entity.model("ids"), ID_COLUMNS)
    is_format_1 = call("survivorship.has_older_format", values.entity.model("erased"), FORMAT_VERSION)
    return [
        _rows(values, "kind", log, digest="digest", where=f"kind = 'entity' and {is_format_1}"),
        _rows(
            values,
            "'alike'",
            ids,
            digest=_loose_digest(values),
            where=f"{is_format_1} and {was_erased(values)}",
        ),
    ]


def _former_keys(values: Values, taking: Taking) -> list[Cte]:
    """The other entities that a taken record was part of. Their versions of that time may hold its values."""
    next_run = f"{run_reached(values.warehouse, values.entity.model('journal'))} + 1"
    taken, known = taking.taken.name, taking.known
    of_taken = f"join {taken} on {same_record(taken, 'logged')}"
    in_journal = ["logged.entity_key", "joined_in_run", f"coalesce(left_in_run, {next_run}) as left_in_run"]
    earlier = [select(in_journal, f"{known.memberships.name} as logged", of_taken)]
    # Keys that the journal lacks have no versions, but a golden table that was left behind may have them.
    earlier.append(select(["old_key", next_run, next_run], taken, where="was_present"))
    if known.stays:
        earlier.append(
            select(["logged.entity_key", next_run, next_run], f"{known.stays.name} as logged", of_taken)
        )
    is_other = f"entity_key is not null and entity_key not in (select entity_key from {taking.keys.name})"
    return [
        Cte("earlier_keys", union_all(earlier)),
        Cte("former_keys", select(["*"], "earlier_keys", where=is_other)),
    ]


def _outcomes(values: Values, taking: Taking) -> list[str]:
    is_found = f"(is_erased or was_named or request in (select request from {taking.named.name}))"
    kind = case([(is_found, "'named'")], "'unmatched'")
    cells = {"digest": record_digest(values), "request": "request", "source": "source"}
    return [_rows(values, kind, taking.asked.name, where=f"{is_found} or not was_unmatched", **cells)]


def _doubts(values: Values, taking: Taking) -> list[str]:
    """What only a person can settle. The brakes stop on these."""
    resembles_erased = any_of(
        [
            is_listed(values, digests_of(values, "alike"), record_id=loose_id(values, "record_id")),
            # Format 1 kept no loose form.
            *(is_erased(values, record_id=f"{change}(record_id)") for change in ("lower", "upper")),
        ]
    )
    is_taken = f"{record_digest(values)} in (select {record_digest(values)} from {taking.taken.name})"
    arrived = "(select * from placements where is_present and not was_present and old_key is null) as arrived"
    is_lookalike = all_of([resembles_erased, f"not {is_true(is_taken)}", f"not {was_released(values)}"])
    is_left_out = f"entity_key not in (select entity_key from {taking.keys.name})"
    return [
        _rows(values, "'lookalike'", arrived, key="new_key", where=is_lookalike),
        _rows(values, "'late'", taking.named.name, key="entity_key", where="is_late"),
        _rows(values, "'parted'", taking.partings.name, key="entity_key", where=is_left_out),
    ]


def erased_model(values: Values, models: Sequence[Model]) -> Model:
    first, *others = (column.name for column in ERASED_COLUMNS)
    kinds = ", ".join(f"'{kind}'" for kind in ENTRY_KINDS)
    is_current = f"after_run = (select coalesce(max(run_number), 0) from {THIS})"
    added = select([f"distinct {first}", *others], "erasing", where=f"kind in ({kinds}) and {is_current}")
    return stored_model(
        values.warehouse,
        "erased",
        "Stored: digests of the erased records and entities, which keep them out. It cannot be rebuilt.",
        ERASED_COLUMNS,
        query([imported("erasing", ref(values.entity.model("erasing")))], added),
        config={"post_hook": [purge_hook(values, models), *erasing_hooks(values)]},
    )
