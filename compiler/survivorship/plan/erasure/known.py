"""Every record that an erasure could take, with the entity that it counts toward and those it was part of."""

from dataclasses import dataclass
from typing import Final

from survivorship.plan.brakes.placements import placed_records
from survivorship.plan.erasure.digests import is_kept
from survivorship.plan.identity.ids import IN_ORDER, RECORD, logged_ids
from survivorship.plan.identity.matching import same_record
from survivorship.plan.sql import Cte, Names, aliased, all_of, case, over, select, union_all
from survivorship.plan.steps import Steps
from survivorship.plan.stored import named_rows, own_log, stored_rows
from survivorship.plan.values import Values
from survivorship.plan.watching.journal import JOURNAL_COLUMNS
from survivorship.rules.types import INTEGER

KNOWN_COLUMNS: Final = (*RECORD, "entity_key", "old_key", "was_present", "is_present")


@dataclass(frozen=True)
class Known:
    """Working tables, which are empty unless `has_work`."""

    has_work: str
    records: Cte
    memberships: Cte
    """Each key that the journal has for a record, from `joined_in_run` until `left_in_run`."""
    stays: Cte | None
    """Each stable id that a record has held, as `entity_key`, from `run_number` until `replaced_in`."""


def own_name(table: str) -> str:
    """The key of a record that belongs to no entity."""
    return f"{table}.source || ':' || {table}.record_id"


def has_given_keys(values: Values) -> bool:
    """Whether the golden keys come from outside, and so may be used again."""
    identity = values.entity.identity
    return identity is None or (identity.given is not None and not identity.stable_ids)


def own_journal(values: Values) -> list[Cte]:
    log = own_log(values.warehouse, values.entity.model("journal"), JOURNAL_COLUMNS)
    return stored_rows(Names(()), "journal", log, inline=values.warehouse.reuses_ctes)


def plan_known(values: Values, steps: Steps, has_work: str) -> Known:
    memberships = _memberships(values, steps, has_work)
    stays = _stays(values, steps, has_work) if values.entity.has_stable_ids else None
    return Known(has_work, _records(values, steps, memberships, has_work), memberships, stays)


def _memberships(values: Values, steps: Steps, has_work: str) -> Cte:
    journal = own_journal(values)
    named = named_rows(values, journal[-1], ["entity_key", "kind", "run_number"])
    left = f"lead(run_number) {over(RECORD, 'run_number')} as left_in_run"
    columns = [*RECORD, "entity_key", "run_number as joined_in_run", left]
    final = select(columns, named.name, where=f"kind = 'member' and {has_work}")
    return steps.add("memberships", [*journal, named], final)


def _stays(values: Values, steps: Steps, has_work: str) -> Cte:
    log, replaced = logged_ids(values), f"lead(run_number) {over(RECORD, IN_ORDER)} as replaced_in"
    lives = Cte("lives", select(["*", replaced], log[-1].name, where=has_work))
    key = aliased(values.warehouse.to_text("stable_id", INTEGER), "entity_key")
    final = select([*RECORD, key, "run_number", "replaced_in"], lives.name, where="is_present")
    return steps.add("stays", [*log, lives], final)


def _records(values: Values, steps: Steps, memberships: Cte, has_work: str) -> Cte:
    """This run's placements, and the records that only the journal remembers. An erased one has no source."""
    placements, identity = placed_records(values), values.entity.identity
    last_logged = select([*RECORD, "entity_key as logged_key"], memberships.name, where="left_in_run is null")
    ctes = [
        placements,
        memberships,
        Cte("placed", select(["*"], placements.name, where=f"source <> '' and {has_work}")),
        Cte("last_logged", last_logged),
    ]
    key, joins = "new_key", []
    if identity and identity.link:
        # A record whose master has gone counts toward that entity. One that left a living master does not.
        last_key = "coalesce(old_key, logged_key)"
        ctes.append(Cte("living", select(["distinct new_key as living_key"], "placed", where="is_present")))
        joins = [
            f"left join last_logged on {same_record('last_logged', 'placed')}",
            f"left join living on living_key = {last_key}",
        ]
        orphaned = case([("living_key is null or not is_present", last_key)])
        key = f"coalesce(new_key, {orphaned}, {own_name('placed')})"
    names = [f"placed.{name}" for name in RECORD]
    placed = select([*names, aliased(key, "entity_key"), *KNOWN_COLUMNS[3:]], "placed", *joins)
    remembered = select(
        [*(f"last_logged.{name}" for name in RECORD), "logged_key", "logged_key", "false", "false"],
        "last_logged",
        f"left join placed on {same_record('placed', 'last_logged')}",
        where=all_of(
            ["placed.source is null", is_kept(values, "last_logged.source", "last_logged.record_id")]
        ),
    )
    return steps.add("known", ctes, union_all([placed, remembered]))
