"""Which records and keys this run erases: by a request, under an erased key, or after another entity."""

from dataclasses import dataclass

from survivorship.plan.erasure.digests import (
    digests_of,
    erased_entries,
    is_erased,
    is_kept,
    is_listed,
    key_digest,
)
from survivorship.plan.erasure.partings import partings_step
from survivorship.plan.erasure.requests import read_requests
from survivorship.plan.identity.ids import RECORD
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.renames import loose_id
from survivorship.plan.slots import call, ref
from survivorship.plan.sql import (
    Cte,
    Names,
    aliased,
    all_of,
    any_of,
    case,
    imported,
    is_true,
    over,
    select,
    union_all,
)
from survivorship.plan.steps import Steps
from survivorship.plan.stored import named_rows, own_log, stored_rows
from survivorship.plan.values import Values
from survivorship.plan.watching.journal import JOURNAL_COLUMNS
from survivorship.rules.spec import SOURCE
from survivorship.rules.types import TEXT

_KNOWN = (*RECORD, "entity_key", "old_key", "was_present", "is_present")


@dataclass(frozen=True)
class Taking:
    """Each is a working table. `known`, `named` and `taken` have a record's name, keys and presence."""

    asked: Cte
    """The requests that are not carried out yet."""
    named: Cte
    """Those of them that name a record, with that record."""
    memberships: Cte
    """Each key that the journal has for a record, from `joined_in_run` until `left_in_run`."""
    partings: Cte | None
    upstream: Cte | None
    keys: Cte
    """The keys that are erased, by request."""
    taken: Cte
    """The records that are erased, by request. One that is `past` leaves only the saved copies."""


def placed_records(values: Values) -> Cte:
    return imported("placements", ref(values.entity.model("placements")))


def was_released(values: Values) -> str:
    """In an earlier run, or in this one. For a record that is present."""
    released = digests_of(values, "released")
    return is_true(any_of([is_listed(values, released), is_erased(values)]))


def plan_taking(values: Values, steps: Steps) -> Taking:
    identity = values.entity.identity
    asked = _asked(values, steps)
    has_given_keys = identity is None or (identity.given is not None and not identity.stable_ids)
    arrivals = _arrivals(values, steps) if has_given_keys else None
    upstream = _upstream(values, steps) if values.entity.watching.followed else None
    # Most runs erase nobody, and then read neither the journal nor the ids.
    has_work = call("survivorship.any_step_has_rows", [c.name for c in (asked, arrivals, upstream) if c])
    memberships = _memberships(values, steps, has_work)
    known = _known(values, steps, memberships, has_work)
    named = _named(values, steps, asked, known)
    partings = None
    if identity and identity.match:
        partings = partings_step(Matching(values, identity), steps, named, known, has_work)
    keys = _with_respelled(values, steps, _keys(steps, named, partings), known, memberships, has_work)

    def taken(request: str, source: str, *joins: str, kind: str = "'record'", where: str = "true") -> str:
        columns = [aliased(request, "request"), aliased(values.warehouse.cast(kind, TEXT), "kind")]
        return select([*columns, *(f"{source}.{name}" for name in _KNOWN)], source, *joins, where=where)

    ctes = [named, known, keys]
    found = [
        taken("request", named.name),
        taken("request", known.name, f"join {keys.name} on {keys.name}.entity_key = {known.name}.entity_key"),
    ]
    if arrivals:
        ctes += [arrivals, memberships, *_unknown_arrivals(values, arrivals, keys, memberships)]
        found.append(
            taken("request", known.name, f"join newcomers on {same_record('newcomers', known.name)}")
        )
    if upstream:
        ctes.append(upstream)
        is_gone = "upstream.kind = 'entity' and not is_present"
        found.append(
            taken(
                values.warehouse.null(TEXT),
                known.name,
                f"join upstream on {_is_upstream_key(values, known.name)}",
                kind=case([(is_gone, "'record'")], "'past'"),
            )
        )
    ctes.append(Cte("found", union_all(found)))
    all_taken = steps.add("taken", ctes, select(["distinct *"], "found"))
    return Taking(asked, named, memberships, partings, upstream, keys, all_taken)


def _asked(values: Values, steps: Steps) -> Cte:
    log = erased_entries(values)

    def was_logged(kind: str) -> str:
        return is_true(f"request in (select request from {log.name} where kind = '{kind}')")

    flags = [
        aliased(is_true(is_erased(values)), "is_erased"),
        aliased(was_logged("unmatched"), "was_unmatched"),
    ]
    final = select(
        ["distinct request", *RECORD, *flags], "listed_requests", where=f"not {was_logged('named')}"
    )
    return steps.add("asked", [log, *read_requests(values)], final)


def _arrivals(values: Values, steps: Steps) -> Cte:
    """Records that have come to an erased key. A key lives again while a released record has it."""
    log, placements = erased_entries(values), placed_records(values)
    erased_keys = select(
        ["digest", "coalesce(max(request), digest) as request"],
        log.name,
        where="kind = 'entity'",
        group_by=["digest"],
    )
    under_key = select(
        ["request", *RECORD, "new_key", "was_present"],
        placements.name,
        f"join erased_keys on digest = {key_digest(values, 'new_key')}",
        where=f"is_present and (not was_present or {values.warehouse.differs('old_key', 'new_key')})",
    )
    living = select(
        ["new_key"],
        placements.name,
        where=f"new_key in (select new_key from under_key) and is_present and {was_released(values)}",
    )
    ctes = [
        log,
        placements,
        Cte("erased_keys", erased_keys),
        Cte("under_key", under_key),
        Cte("living", living),
    ]
    return steps.add(
        "arrivals", ctes, select(["*"], "under_key", where="new_key not in (select new_key from living)")
    )


def _unknown_arrivals(values: Values, arrivals: Cte, keys: Cte, memberships: Cte) -> list[Cte]:
    """A new record under an erased key is that person's. After renumbering, a known one may not be."""
    doubt = values.warehouse.literal(
        ", which was erased, now holds a record of another entity."
        " If that is the same person, request its erasure."
        " If entity ids are reused, set `identity: {stable_ids: true}`."
    )
    problem = case([("was_present or logged.source is not null", f"'The entity ' || new_key || {doubt}")])
    checked = values.warehouse.require_null(problem, f"{arrivals.name}.record_id")
    newcomers = select(
        ["request", f"{arrivals.name}.source", aliased(checked, "record_id")],
        arrivals.name,
        f"left join {memberships.name} as logged on {same_record('logged', arrivals.name)}",
        where=f"new_key not in (select entity_key from {keys.name})",
    )
    return [Cte("newcomers", newcomers)]


def _upstream(values: Values, steps: Steps) -> Cte:
    """Keys that other entities have erased: the new ones, and any whose record has only now left."""
    entity, placements = values.entity, placed_records(values)
    logs = (
        select(
            [
                aliased(values.warehouse.cast(values.warehouse.literal(source), TEXT), "source"),
                "kind",
                "digest",
                "run_id",
            ],
            call("survivorship.whole", ref(f"{other}__erased")),
            where="kind in ('entity', 'former')",
        )
        for source, other in entity.watching.followed
    )
    leaving = select(
        [key_digest(values, "record_id")], placements.name, where="was_present and not is_present"
    )
    followed = digests_of(values, "followed")
    is_new = f"not {is_true(f'run_id in ({followed})')}"
    final = select(["*"], "erased_upstream", where=f"{is_new} or (kind = 'entity' and digest in ({leaving}))")
    return steps.add("upstream", [placements, Cte("erased_upstream", union_all(logs))], final)


def _is_upstream_key(values: Values, records: str) -> str:
    same_source = "true" if values.entity.source_names is None else f"upstream.source = {records}.source"
    return all_of([f"upstream.digest = {key_digest(values, f'{records}.record_id')}", same_source])


def _journal(values: Values) -> list[Cte]:
    log = own_log(values.warehouse, values.entity.model("journal"), JOURNAL_COLUMNS)
    return stored_rows(Names(()), "journal", log, inline=values.warehouse.reuses_ctes)


def _memberships(values: Values, steps: Steps, has_work: str) -> Cte:
    journal = _journal(values)
    named = named_rows(values, journal[-1], ["entity_key", "kind", "run_number"])
    left = f"lead(run_number) {over(RECORD, 'run_number')} as left_in_run"
    columns = [*RECORD, "entity_key", "run_number as joined_in_run", left]
    final = select(columns, named.name, where=f"kind = 'member' and {has_work}")
    return steps.add("memberships", [*journal, named], final)


def _known(values: Values, steps: Steps, memberships: Cte, has_work: str) -> Cte:
    """This run's placements, and the records that only the journal remembers. An erased one has no source."""
    placements = placed_records(values)
    placed = select(
        [*RECORD, "new_key as entity_key", "old_key", "was_present", "is_present"],
        placements.name,
        where=f"source <> '' and {has_work}",
    )
    remembered = select(
        [*(f"logged.{name}" for name in (*RECORD, "entity_key")), "logged.entity_key", "false", "false"],
        f"{memberships.name} as logged",
        f"left join placed on {same_record('placed', 'logged')}",
        where=all_of(
            [
                "left_in_run is null and placed.source is null",
                is_kept(values, "logged.source", "logged.record_id"),
            ]
        ),
    )
    ctes = [placements, memberships, Cte("placed", placed)]
    return steps.add("known", ctes, union_all([select(["*"], "placed"), remembered]))


def _named(values: Values, steps: Steps, asked: Cte, known: Cte) -> Cte:
    sources = values.entity.sources
    without_id = [each.name for each in sources if not each.id]
    lacks_id = values.is_among(SOURCE, "source", without_id) if without_id else "false"
    lacks_id = "true" if len(without_id) == len(sources) else lacks_id
    remedy = values.warehouse.literal(
        " has neither an id nor an entity id, so any edit would bring it back."
        " Give it one, or delete it from its source and withdraw the request."
    )
    is_unkeepable = all_of([lacks_id, "is_present and entity_key = source || ':' || record_id"])
    problem = case([(is_unkeepable, f"'The record ' || entity_key || {remedy}")])
    request = "request" if problem == "null" else values.warehouse.require_null(problem, "request")
    final = select(
        [aliased(request, "request"), "was_unmatched", *_KNOWN],
        asked.name,
        f"join {known.name} using (source, record_id)",
    )
    return steps.add("named", [asked, known], final)


def _keys(steps: Steps, named: Cte, partings: Cte | None) -> Cte:
    """Where it is unclear which part a missing record belongs to, that record alone is erased."""
    own = select(["request", "entity_key"], named.name, where="entity_key is not null")
    if partings is None:
        return steps.add("own_keys", [named], own)
    unclear = f"select request from {partings.name} where not is_clear"
    parts = select(["request", "entity_key"], partings.name, where="is_clear")
    own += f" and (is_present or not {is_true(f'request in ({unclear})')})"
    return steps.add("own_keys", [named, partings], union_all([own, parts]))


def _with_respelled(
    values: Values, steps: Steps, keys: Cte, known: Cte, memberships: Cte, has_work: str
) -> Cte:
    """Adds the entities that ended when a taken record came, and held its id in another spelling."""
    journal = _journal(values)
    spelled = select(["*", aliased(loose_id(values, "record_id"), "loose_id")], known.name)
    came = select([*RECORD, "min(joined_in_run) as came_in"], memberships.name, group_by=RECORD)
    ended = select(
        ["entity_key", "max(run_number) as ended_in"],
        journal[-1].name,
        where=f"kind = 'version' and {has_work}",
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
        where="other.entity_key is not null and living.entity_key is null\n"
        "and coalesce(ended_in <= came_in, true)",
    )
    ctes = [
        *journal,
        keys,
        known,
        memberships,
        Cte("spelled", spelled),
        Cte("came", came),
        Cte("ended", ended),
        Cte("living", select(["distinct entity_key"], known.name, where="is_present")),
        Cte("found", union_all([select(["*"], keys.name), respelled])),
    ]
    return steps.add("all_keys", ctes, select(["distinct *"], "found"))
