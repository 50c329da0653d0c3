"""Which records and keys this run erases: by a request, under an erased key, or after another entity."""

from dataclasses import dataclass

from survivorship.plan.erasure.arrivals import arrivals_step, newcomers
from survivorship.plan.erasure.digests import erased_entries, is_erased
from survivorship.plan.erasure.following import is_upstream_key, upstream_step
from survivorship.plan.erasure.known import (
    KNOWN_COLUMNS,
    Known,
    has_given_keys,
    own_journal,
    own_name,
    plan_known,
)
from survivorship.plan.erasure.partings import partings_step
from survivorship.plan.erasure.requests import read_requests
from survivorship.plan.identity.ids import RECORD
from survivorship.plan.identity.matching import same_record
from survivorship.plan.renames import loose_id
from survivorship.plan.slots import call
from survivorship.plan.sql import Cte, aliased, case, is_true, select, union_all
from survivorship.plan.steps import Steps
from survivorship.plan.values import Values
from survivorship.rules.spec import SOURCE
from survivorship.rules.types import TEXT


@dataclass(frozen=True)
class Taking:
    """Each `Cte` reads a working table. `named` and `taken` have the columns of the known records."""

    known: Known
    asked: Cte
    """The requests that are not carried out yet."""
    named: Cte
    """Those of them that name a known record."""
    partings: Cte
    upstream: Cte | None
    keys: Cte
    """The keys that are erased, by request."""
    taken: Cte
    """The records that are erased, by request. One whose `kind` is `past` leaves only the saved copies."""


def plan_taking(values: Values, steps: Steps) -> Taking:
    asked = _asked(values, steps)
    arrivals = arrivals_step(values, steps) if has_given_keys(values) else None
    upstream = upstream_step(values, steps) if values.entity.watching.followed else None
    # Most runs erase nobody, and then read neither the journal nor the ids.
    has_work = call("survivorship.any_step_has_rows", [c.name for c in (asked, arrivals, upstream) if c])
    known = plan_known(values, steps, has_work)
    named = _named(values, steps, asked, known.records)
    partings = partings_step(values, steps, named, known)
    keys = _with_respelled(values, steps, _keys(steps, named, partings), known)

    def taken(table: str, *joins: str, request: str = "request", kind: str = "'record'") -> str:
        columns = [aliased(request, "request"), aliased(values.warehouse.cast(kind, TEXT), "kind")]
        return select([*columns, *(f"{table}.{name}" for name in KNOWN_COLUMNS)], table, *joins)

    records = known.records.name
    ctes = [named, known.records, keys]
    found = [
        taken(named.name),
        taken(records, f"join {keys.name} on {keys.name}.entity_key = {records}.entity_key"),
    ]
    if arrivals:
        ctes += [arrivals, known.memberships, newcomers(values, arrivals, keys, known.memberships)]
        found.append(taken(records, f"join newcomers on {same_record('newcomers', records)}"))
    if upstream:
        ctes.append(upstream)
        kind = case([("upstream.kind = 'entity' and not is_present", "'record'")], "'past'")
        join = f"join upstream on {is_upstream_key(values, records)}"
        found.append(taken(records, join, request=values.warehouse.null(TEXT), kind=kind))
    all_taken = steps.add("taken", [*ctes, Cte("found", union_all(found))], select(["distinct *"], "found"))
    return Taking(known, asked, named, partings, upstream, keys, all_taken)


def _asked(values: Values, steps: Steps) -> Cte:
    """A request that was carried out is asked again if a new `id_form` gives its record another name."""
    log = erased_entries(values)
    flags = {"is_erased": is_erased(values)} | {
        f"was_{kind}": f"request in (select request from {log.name} where kind = '{kind}')"
        for kind in ("named", "unmatched")
    }
    flagged = select(
        ["request", *RECORD, *(aliased(is_true(sql), name) for name, sql in flags.items())], "listed_requests"
    )
    ctes = [log, *read_requests(values), Cte("flagged", flagged)]
    return steps.add("asked", ctes, select(["distinct *"], "flagged", where="not (was_named and is_erased)"))


def _named(values: Values, steps: Steps, asked: Cte, known: Cte) -> Cte:
    ctes, joins, key = [asked, known], [], "entity_key"
    if has_given_keys(values):
        is_own = "old_key = entity_key"
        holders = select(
            ["entity_key as usurped_key"],
            known.name,
            where="is_present and was_present",
            group_by=["entity_key"],
        )
        note = "After a renumbering, the key of a record that has left may be a stranger's."
        ctes.append(Cte("usurped", f"{holders}\nhaving count(case when {is_own} then 1 end) = 0", note))
        joins = ["left join usurped on usurped_key = entity_key"]
        key = case([("usurped_key is not null and not is_present", own_name(known.name))], key)
    columns = [
        aliased(_unless_unkeepable(values, known.name, "request"), "request"),
        "was_unmatched and not was_named as is_late",
        *(f"{known.name}.{name}" for name in RECORD),
        aliased(key, "entity_key"),
        *KNOWN_COLUMNS[3:],
    ]
    final = select(columns, asked.name, f"join {known.name} on {same_record(known.name, asked.name)}", *joins)
    return steps.add("named", ctes, final)


def _unless_unkeepable(values: Values, table: str, sql: str) -> str:
    without_id = [each.name for each in values.entity.sources if not each.id]
    if not without_id:
        return sql
    lacks_id = values.is_among(SOURCE, f"{table}.source", without_id) if values.entity.sources[1:] else "true"
    remedy = values.warehouse.literal(
        " has neither an id nor an entity id, so any edit would bring it back."
        " Give it one, or delete it from its source and withdraw the request."
    )
    is_unkeepable = f"{lacks_id} and is_present and entity_key = {own_name(table)}"
    return values.warehouse.require_null(
        case([(is_unkeepable, f"'The record ' || entity_key || {remedy}")]), sql
    )


def _keys(steps: Steps, named: Cte, partings: Cte) -> Cte:
    """Where it is unclear which part a missing record belongs to, that record alone is erased."""
    is_unclear = is_true(f"request in (select request from {partings.name} where not is_clear)")
    own = select(["request", "entity_key"], named.name, where=f"is_present or not {is_unclear}")
    parts = select(["request", "entity_key"], partings.name, where="is_clear")
    return steps.add("own_keys", [named, partings], union_all([own, parts]))


def _with_respelled(values: Values, steps: Steps, keys: Cte, known: Known) -> Cte:
    """Adds the entities that ended when a taken record came, and held its id in another spelling."""
    journal, records = own_journal(values), known.records.name
    spelled = select(["*", aliased(loose_id(values, "record_id"), "loose_id")], records)
    came = select([*RECORD, "min(joined_in_run) as came_in"], known.memberships.name, group_by=RECORD)
    ended = select(
        ["entity_key", "max(run_number) as ended_in"],
        journal[-1].name,
        where=f"kind = 'version' and {known.has_work}",
        group_by=["entity_key"],
    )
    respelled = select(
        ["request", "other.entity_key"],
        keys.name,
        f"join spelled as taken on taken.entity_key = {keys.name}.entity_key",
        "join spelled as other on other.source = taken.source and other.loose_id = taken.loose_id",
        f"left join came on {same_record('came', 'taken')}",
        "left join ended on ended.entity_key = other.entity_key",
        "left join living on living.entity_key = other.entity_key",
        where="living.entity_key is null and coalesce(ended_in <= came_in, true)",
    )
    ctes = [
        *journal,
        keys,
        known.records,
        known.memberships,
        Cte("spelled", spelled),
        Cte("came", came),
        Cte("ended", ended),
        Cte("living", select(["distinct entity_key"], records, where="is_present")),
        Cte("found", union_all([select(["*"], keys.name), respelled])),
    ]
    return steps.add("all_keys", ctes, select(["distinct *"], "found"))
