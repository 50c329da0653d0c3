"""`<entity>__releasing`: what each new release will do. The records read it, and `__erased` then logs it."""

from survivorship.plan.erasure.digests import (
    ERASED_COLUMNS,
    digests_of,
    entry,
    erased_entries,
    is_erased,
    is_listed,
    record_digest,
)
from survivorship.plan.erasure.requests import read_releases, read_requests
from survivorship.plan.model import Model
from survivorship.plan.renames import every_name
from survivorship.plan.sql import Cte, aliased, any_of, case, query, select, unpivot
from survivorship.plan.steps import Steps
from survivorship.plan.values import Values


def releasing_model(values: Values) -> Model:
    steps, log = Steps("releasing"), erased_entries(values)
    # A record may have been erased as it is written, before there was an `id_form`.
    ids = ["record_id", *(["written_id"] if any(each.id_form for each in values.entity.sources) else [])]
    is_named = any_of(
        [
            *(is_listed(values, digests_of(values, "named"), record_id=each) for each in ids),
            f"{record_digest(values)} in (select {record_digest(values)} from listed_requests)",
        ]
    )
    is_out = any_of(is_erased(values, record_id=each) for each in ids)
    outcome = case([(is_named, "'refused'"), (is_out, "'released'")], "'not_erased'")
    judged = steps.add(
        "judged",
        [log, *read_requests(values), *read_releases(values)],
        select(
            ["request", "source", *ids, aliased(outcome, "outcome")],
            "listed_releases",
            where=f"request not in (select request from {log.name} where request is not null)",
        ),
    )
    cells = {name: name for name in ("request", "source", "outcome")}
    under_each_name = [
        ("true", cells | {"digest": record_digest(values, *name)})
        for each in ids
        for name in every_name(values, record_id=each)
    ]
    digests = Cte("digests", unpivot(values.warehouse, judged.name, under_each_name))
    first, *others = entry(values, "outcome", digest="digest", request="request", source="source")
    return Model(
        role="releasing",
        description="A step of erasure: the releases that are not logged yet.",
        columns=ERASED_COLUMNS,
        sql=query([judged, digests], select([f"distinct {first}", *others], digests.name)),
        config=steps.config,
        is_fixed=True,
    )
