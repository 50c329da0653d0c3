"""What the brakes count, as working tables over the placements."""

from survivorship.plan.brakes.marks import ID_FORMS, id_forms_number, last_mark
from survivorship.plan.brakes.placements import own_members, placed_records
from survivorship.plan.brakes.volumes import source_sizes
from survivorship.plan.erasure.digests import standing_digests
from survivorship.plan.identity.ids import ID_COLUMNS
from survivorship.plan.renames import loose_id, name_now
from survivorship.plan.slots import call
from survivorship.plan.sql import Cte, aliased, all_of, case, select
from survivorship.plan.steps import Steps
from survivorship.plan.stored import own_log
from survivorship.plan.values import Values
from survivorship.rules.spec import SOURCE
from survivorship.rules.types import TEXT

_IS_GONE = "was_present and not is_present"


def _count(condition: str, counted: str = "1") -> str:
    return f"count({case([(condition, counted)])})"


def totals(values: Values, steps: Steps) -> Cte:
    columns = [
        "count(distinct case when was_present then old_key end) as entities_before",
        "count(distinct case when is_present then new_key end) as entities_now",
        f"{_count('is_present')} as records_now",
    ]
    return steps.add("totals", [placed_records(values)], select(columns, "placements"))


def source_changes(values: Values, steps: Steps) -> Cte:
    """By source: its size before and now, and how many of its records are missing."""
    gone_key = case([(_IS_GONE, "old_key")])
    counted = select(
        [
            "source",
            f"{_count('was_present')} as placed_before",
            f"{_count('is_present')} as placed_now",
            f"{_count(_IS_GONE)} as gone",
            f"min({gone_key}) as first_key",
            f"max({gone_key}) as last_key",
        ],
        "placements",
        group_by=["source"],
    )
    sized = select(
        [
            "source",
            "coalesce(nullif(placed_before, 0), records, 0) as size_before",
            "coalesce(placed_now, 0) as size_now",
            "coalesce(gone, 0) as gone",
            "first_key",
            "last_key",
        ],
        "counted",
        "full join source_sizes using (source)",
    )
    missing = f"greatest(size_before - size_now, {case([(_names_matter(values), 'gone')], '0')})"
    ctes = [placed_records(values), *source_sizes(values), Cte("counted", counted), Cte("sized", sized)]
    return steps.add("sources", ctes, select(["*", aliased(missing, "missing")], "sized"))


def _names_matter(values: Values) -> str:
    """Whether it is a loss when new records take the place of a source's old ones."""
    entity = values.entity
    with_ids = [source.name for source in entity.sources if source.id]
    if not (with_ids and (entity.has_stable_ids or entity.watching.erases)):
        return "false"
    return "true" if len(with_ids) == len(entity.sources) else values.is_among(SOURCE, "source", with_ids)


def entity_fates(values: Values, steps: Steps) -> Cte:
    """One row per entity of the last run that has lost a record, to another key or altogether."""
    has_left = f"was_present and (not is_present or {values.warehouse.differs('old_key', 'new_key')})"
    touched = select(
        ["distinct old_key as entity_key"], "placements", where=f"old_key is not null and {has_left}"
    )
    destinations = select(
        [
            "entity_key",
            "count(distinct case when is_present then new_key end) as parts",
            f"{_count('is_present and new_key = old_key')} as stayed",
        ],
        "placements",
        "join touched on entity_key = old_key",
        where="was_present",
        group_by=["entity_key"],
    )
    held = select(
        ["distinct new_key as held_key"],
        "placements",
        "join touched on entity_key = new_key",
        where="is_present",
    )
    final = select(
        [
            "entity_key",
            "parts",
            "parts = 0 and held_key is null as is_lost",
            "parts > 0 and stayed = 0 as is_merged",
        ],
        "destinations",
        "left join held on held_key = entity_key",
    )
    ctes = [
        placed_records(values),
        Cte("touched", touched),
        Cte("destinations", destinations),
        Cte("held", held),
    ]
    return steps.add("fates", ctes, final)


def respelled_records(values: Values, steps: Steps) -> Cte:
    """Records that left in the run in which one with nearly the same id came."""
    placements = placed_records(values)

    def spelled(name: str, where: str) -> Cte:
        columns = ["source", "old_key", aliased(loose_id(values, "record_id"), "loose_id")]
        return Cte(name, select(columns, placements.name, where=where))

    suspects = steps.add(
        "suspects",
        [placements, spelled("gone", _IS_GONE), spelled("arrived", "is_present and not was_present")],
        select(["source", "gone.old_key as entity_key"], "gone", "join arrived using (source, loose_id)"),
    )
    earlier = spelled("earlier", f"was_present and {call('survivorship.any_step_has_rows', [suspects.name])}")
    strict = f"{select(['source'], earlier.name, group_by=['source', 'loose_id'])}\nhaving count(*) > 1"
    note = "Some systems tell ids apart by their letter case alone."
    final = select(["*"], suspects.name, where="source not in (select source from strict_sources)")
    return steps.add("respelled", [placements, suspects, earlier, Cte("strict_sources", strict, note)], final)


def reformed_ids(values: Values, steps: Steps) -> Cte:
    """Stored ids that a new `id_form` changes by more than their spelling, while anybody is erased.

    The ids of the erased are digests, to which the form cannot be applied.
    """
    entity = values.entity
    stored = (
        own_log(values.warehouse, entity.model("ids"), ID_COLUMNS)
        if entity.has_stable_ids
        else own_members(values)
    )
    conditions = [
        f"coalesce({last_mark(values, ID_FORMS)}, 0) <> {id_forms_number(values)}",
        f"(select count(*) from ({standing_digests(values)}) as erased) > 0",
        f"source <> '' and {loose_id(values, name_now(values)[1])} <> {loose_id(values, 'record_id')}",
    ]
    columns = ["distinct source", "record_id", aliased(values.warehouse.null(TEXT), "entity_key")]
    return steps.add("reformed", [], select(columns, stored, where=all_of(conditions)))
