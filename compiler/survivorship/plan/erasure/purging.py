"""What a new erasure takes from the tables that outlive a run, or were built before it was known.

Each purge names a model's role and a condition. It deletes the rows, or with `set` overwrites their columns.
Tables that the rule file no longer asks for are purged too, where they still exist.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from survivorship.plan.carrying import former_homes, former_workbook_roles
from survivorship.plan.erasure.digests import (
    erased_log,
    is_listed,
    key_digest,
    record_digest,
    standing_digests,
    was_erased,
)
from survivorship.plan.model import Model
from survivorship.plan.renames import name_now
from survivorship.plan.slots import THIS, call, ref, shared
from survivorship.plan.sql import any_of
from survivorship.plan.stored import own_log
from survivorship.plan.values import Values
from survivorship.plan.watching.journal import JOURNAL_COLUMNS
from survivorship.rules.types import INTEGER, TEXT

Purge = dict[str, Any]

# The macro puts each table's first column here, since a saved copy may have the key under an older name.
_FIRST_COLUMN = "__first_column__"
_NODES = ("node", "left_node", "right_node")
_STEPS_WITH_NODES = ("match_keys", "pairs", "master_clusters", "clusters")


def purge_hook(values: Values, models: Sequence[Model]) -> str:
    purges = [*_of_nodes(values, models), *_of_records(values), *_of_entities(values)]
    return shared(
        "purge", call("survivorship.purge", values.entity.name, THIS, purges, former_homes(values.entity))
    )


def _unpurged(values: Values, *kinds: str, columns: str = "digest") -> str:
    listed = ", ".join(f"'{kind}'" for kind in kinds)
    done = call("survivorship.purged_up_to", THIS)
    return f"select {columns} from {erased_log(values)} where run_number > {done} and kind in ({listed})"


def _of_nodes(values: Values, models: Sequence[Model]) -> Iterator[Purge]:
    """These go first, while `match_records` can still say whose the nodes are."""
    if not values.entity.identity:
        return
    nodes = f"(select node from {ref(values.entity.model('match_records'))} where {was_erased(values)})"
    for model in models:
        if model.role in _STEPS_WITH_NODES:
            columns = (column.name for column in model.columns if column.name in _NODES)
            yield {"role": model.role, "where": any_of(f"{name} in {nodes}" for name in columns)}


def _of_records(values: Values) -> Iterator[Purge]:
    is_erased = was_erased(values)
    in_copies = any_of([is_erased, is_listed(values, _unpurged(values, "past"), *name_now(values))])
    yield {"role": "records", "where": is_erased, "in_copies": in_copies}
    for role in ("match_records", "crosswalk", "rejects", "corrections", "members", "drift", "drift__open"):
        yield {"role": role, "where": is_erased}
    either_end = any_of(
        was_erased(values, f"{side}_source", f"{side}_record_id") for side in ("left", "right")
    )
    for role in ("matches", "review", "rulings"):
        yield {"role": role, "where": either_end}

    # These rows stay, without the record's name, so that its ids are never issued again and still redirect.
    nameless = {"source": "''", "record_id": record_digest(values, *name_now(values)), "is_present": "false"}
    yield {"role": "ids", "where": is_erased, "set": nameless}
    yield {"role": "placements", "where": is_erased, "set": nameless | {"was_present": "false"}}
    if not values.entity.has_stable_ids:
        yield {"role": "placements", "where": "source = ''"}
    for role in former_workbook_roles(values.entity):
        yield {"role": role, "where": "1 = 1"}
    # A key may be personal too.
    yield {"role": "erasing", "where": "1 = 1"}
    yield {"role": "brakes", "where": "1 = 1", "set": {"examples": values.warehouse.null(TEXT)}}


def _of_entities(values: Values) -> Iterator[Purge]:
    entity, warehouse = values.entity, values.warehouse
    by_key = (
        f"{key_digest(values, warehouse.as_text(_FIRST_COLUMN))} in ({_unpurged(values, 'entity', 'former')})"
    )
    for role in ("golden", "lineage", "drift", "drift__open"):
        yield {"role": role, "where": by_key}
    if entity.identity and entity.identity.link:
        # The drift of a record that is not attached has no key, and names it as `source:id`.
        name = warehouse.md5("coalesce(replace(value, ':', '|'), '')")
        is_named = f"value like '%:%:%' or {name} in ({standing_digests(values)})"
        for role in ("drift", "drift__open"):
            yield {"role": role, "where": f"{_FIRST_COLUMN} is null and ({is_named})"}
    if not entity.watching.history:
        # Where these are tables, no run would rebuild them.
        yield {"role": "history", "where": by_key}
        yield {"role": "changes", "where": "1 = 1"}

    journal = own_log(warehouse, entity.model("journal"), JOURNAL_COLUMNS)
    key, erased_keys = key_digest(values, "entity_key"), _unpurged(values, "entity")
    version = f"entity_key || '|' || {warehouse.to_text('run_number', INTEGER)}"
    versions = (
        f"select entity_key, run_number, digest is null as is_end from {journal} where kind = 'version'"
    )
    stays = _unpurged(values, "former", columns="digest, joined_in_run, left_in_run")
    tainted = (
        f"select {version} from ({versions}) as logged join ({stays}) as former on former.digest = {key} "
        "where run_number >= coalesce(joined_in_run, 0) "
        "and (run_number < left_in_run or (run_number = left_in_run and is_end))"
    )
    in_journal = [
        f"kind <> 'member' and {key} in ({erased_keys})",
        f"kind = 'member' and {was_erased(values)}",
        f"kind <> 'member' and {version} in ({tainted})",
    ]
    yield {"role": "journal", "where": any_of(in_journal)}
    names_erased_key = f"kind = 'version' and {key_digest(values, 'value')} in ({erased_keys})"
    yield {"role": "journal", "where": names_erased_key, "set": {"value": warehouse.null(TEXT)}}
