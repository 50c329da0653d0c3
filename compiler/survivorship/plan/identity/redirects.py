"""`<entity>__redirects`: where each retired id leads.

When an id retires, the records that held it move to another, also those that have left the sources.
So an id is retired if it is no record's latest.
"""

from survivorship.plan.identity.ids import RECORD, assignments
from survivorship.plan.identity.matching import Matching, same_record
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import Cte, case, over, query, select
from survivorship.rules.types import INTEGER, TEXT
from survivorship.warehouses.base import Sort


def redirects_model(matching: Matching) -> Model:
    warehouse, key = matching.warehouse, matching.entity.key
    by_id = over(["stable_id"])
    tenures = select(
        [
            "*",
            f"max(replaced_in) {by_id} as retired_in",
            f"count(case when replaced_in is null then 1 end) {by_id} as holder_count",
        ],
        "assignments",
        where=matching.is_master("source"),
    )
    standing = select(
        [*RECORD, "stable_id", "is_present", f"count(case when is_present then 1 end) {by_id} as size"],
        "latest",
        where=matching.is_master("source"),
    )
    members = select(
        [
            "tenures.stable_id as retired_id",
            "tenures.source",
            "tenures.record_id",
            f"{case([('standing.size > 0', 'standing.stable_id')])} as current_id",
            f"{case([('tenures.is_present and standing.is_present', '1')], '0')} as vote",
        ],
        "tenures",
        f"join standing on {same_record('standing', 'tenures')}",
        where="tenures.holder_count = 0 and tenures.replaced_in = tenures.retired_in",
    )
    counted = select(["*", f"sum(vote) {over(['retired_id', 'current_id'])} as votes"], "last_members")
    order = warehouse.order_by(
        [
            Sort("votes", INTEGER, descending=True),
            Sort("vote", INTEGER, descending=True),
            Sort(case([("current_id is null", "1")], "0"), INTEGER),
            *(Sort(name, TEXT) for name in RECORD),
        ]
    )
    ranked = select(
        ["retired_id", "current_id", f"row_number() {over(['retired_id'], order)} as place"], "counted"
    )
    ctes = [
        *assignments(matching.values, matching.ref("ids")),
        Cte("tenures", tenures),
        Cte("standing", standing),
        Cte("last_members", members, "The records that held each retired id when it retired."),
        Cte("counted", counted),
        Cte("ranked", ranked),
    ]
    columns = [
        f"{warehouse.cast('retired_id', key.type)} as retired_id",
        f"{warehouse.cast('current_id', key.type)} as {matching.values.key}",
    ]
    return Model(
        role="redirects",
        description="One row per retired id, with the entity that holds most of its records now.",
        columns=[
            ModelColumn(
                "retired_id", key.type, "An id that was merged away. It returns if the merge comes undone."
            ),
            ModelColumn(
                key.name, key.type, "The key that it resolves to. Null once that entity is gone too."
            ),
        ],
        sql=query(ctes, select(columns, "ranked", where="place = 1")),
        grain=["retired_id"],
    )
