"""The golden model beside the hand-written queries."""

from collections.abc import Iterable, Iterator

from benchmarks import by_hand
from benchmarks.customers import FIELDS, customers_sql, rule_file
from benchmarks.scratch import Scratch
from benchmarks.table import Row, Settings, Timing

CHECKED_LIMIT = "no rules, with our cleaning and guards"
BASELINES = {
    "one_scan": ("a `row_number` per field, one select", by_hand.one_scan_query()),
    "row_numbers": ("a `row_number` per field, joined CTEs", by_hand.row_number_query()),
    "expert": ("an expert's one `group by`", by_hand.expert_query()),
    "no_rules": ("the limit: `group by`, no rules", by_hand.no_rules_query()),
}


def checked_limit(scratch: Scratch, fields: Iterable[str]) -> Timing:
    """Grouping our cleaned records by key, which any rule needs."""
    scratch.model("checked_limit", by_hand.any_values(fields, "{{ ref('customer__records') }}"))
    return scratch.time("+checked_limit", repeats=3)


def rows(settings: Settings) -> Iterator[Row]:
    inputs = {f"{n:,} entities": customers_sql(n) for n in (settings.entities, settings.entities // 10)}
    in_order = f"from ({customers_sql(settings.entities)}) order by entity_id"
    inputs[f"{settings.entities:,} entities, stored in key order"] = in_order
    for number, (size, customers) in enumerate(inputs.items()):
        scratch = Scratch(settings.folder / str(number))
        scratch.table("customers", customers)
        scratch.rules("customer", rule_file())
        for name, (_, sql) in BASELINES.items():
            scratch.model(name, sql)
        ours = scratch.time("+customer__golden", repeats=3)
        for name, (label, _) in BASELINES.items():
            theirs = scratch.time(name, repeats=3)
            if name != "no_rules":
                scratch.check_equal("customer__golden", name)
            yield Row("golden, 9 fields", size, ours, label, theirs)
        yield Row("golden, 9 fields", size, ours, CHECKED_LIMIT, checked_limit(scratch, FIELDS))
