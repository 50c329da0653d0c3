"""`<entity>__erasures`: what became of each request and release."""

from typing import Final

from survivorship.plan.erasure.digests import erased_entries
from survivorship.plan.erasure.requests import read_releases, read_requests
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import Cte, aliased, case, over, query, select, union_all
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT, TIMESTAMP

_COUNTED: Final = ("record", "named", "unmatched", "released", "refused", "not_erased")
_OUTCOMES: Final = (
    ("named_rows > 0 and record_rows = 0", "already_erased"),
    ("named_rows > 0 or format_version = 1", "erased"),
    ("record_rows > 0 and request is null", "erased_upstream"),
    ("record_rows > 0", "erased_under_key"),
    ("unmatched_rows > 0", "matched_nothing"),
    ("released_rows > 0", "released"),
    ("refused_rows > 0", "release_refused"),
    ("not_erased_rows > 0", "release_matched_nothing"),
)
_FAILURES: Final = "('matched_nothing', 'release_refused', 'release_matched_nothing')"


def outcomes_model(values: Values) -> Model:
    warehouse, log = values.warehouse, erased_entries(values)
    run = ["request", "format_version", "run_number", "run_id", "run_at"]
    counts = (f"count(case when kind = '{kind}' then 1 end) as {kind}_rows" for kind in _COUNTED)
    kinds = ", ".join(f"'{kind}'" for kind in _COUNTED)
    events = select(
        [*run, "max(source) as source", *counts], log.name, where=f"kind in ({kinds})", group_by=run
    )
    outcome = warehouse.cast(case((condition, f"'{name}'") for condition, name in _OUTCOMES), TEXT)
    is_last = f"run_number = max(run_number) {over(['request'])} as is_last"
    listed = select(
        ["request as listed_request", "min(record_id) as record_id", "min(reference) as reference"],
        "all_listed",
        group_by=["request"],
    )
    columns = {
        ModelColumn(
            "request", TEXT, "For a request, the MD5 of its `source || '|' || record_id`."
        ): "request",
        ModelColumn("reference", TEXT, "From the column of that name, while the row is listed."): "reference",
        ModelColumn("source", TEXT, "The source that it named."): "source",
        ModelColumn("record_id", TEXT, "Shown only where the record is not erased."): case(
            [("outcome in ('matched_nothing', 'release_matched_nothing')", "record_id")]
        ),
        ModelColumn("outcome", TEXT, ", ".join(f"`{name}`" for _, name in _OUTCOMES) + "."): "outcome",
        ModelColumn("records", INTEGER, "How many records were erased or released."): warehouse.cast(
            case([("outcome = 'released'", "1")], "record_rows"), INTEGER
        ),
        ModelColumn("run_id", TEXT, "dbt's invocation id."): "run_id",
        ModelColumn("run_at", TIMESTAMP, "The start of that run, in UTC."): warehouse.cast(
            "run_at", TIMESTAMP
        ),
    }
    ctes = [
        log,
        *read_requests(values),
        *read_releases(values),
        Cte("all_listed", union_all(select(["*"], name) for name in ("listed_requests", "listed_releases"))),
        Cte("listed", listed),
        Cte("events", events),
        Cte("outcomes", select(["*", aliased(outcome, "outcome"), is_last], "events")),
    ]
    final = select(
        (aliased(sql, column.name) for column, sql in columns.items()),
        "outcomes",
        "left join listed on listed_request = request",
        where=f"outcome not in {_FAILURES} or (is_last and listed_request is not null)",
    )
    return Model(
        role="erasures",
        description="One row per request or release, and per run in which an erased key took new records.",
        columns=list(columns),
        sql=query(ctes, final),
        tests={"no_surprising_erasure": "warn"},
    )
