"""An incremental run beside a full build, and what history and drift add to it."""

from collections.abc import Iterator

from benchmarks.customers import customers_sql, rule_file
from benchmarks.scratch import Scratch
from benchmarks.table import Row, Settings, Timing

EDIT = (
    "update customers set name = name || '{0}', email = 'x' || email where hash(entity_id, '{0}') % 100 = 0"
)


def rows(settings: Settings) -> Iterator[Row]:
    scratch, size = Scratch(settings.folder), f"1% of {settings.entities:,} entities changed"
    scratch.table("customers", customers_sql(settings.entities))
    scratch.rules("rebuilt", rule_file())
    scratch.rules("updated", rule_file() | {"incremental": True})
    scratch.time("+updated__lineage", repeats=1)
    scratch.execute(EDIT.format("a"))
    update, full = (scratch.time(f"+{entity}__lineage", repeats=1) for entity in ("updated", "rebuilt"))
    for role in ("golden", "lineage"):
        scratch.check_equal(f"updated__{role}", f"rebuilt__{role}")
    yield Row("incremental golden and lineage, with brakes", size, update, "ours, full build", full)

    watched = {"incremental": True, "history": True, "monitor": {"sources": ["crm", "billing"]}}
    scratch.rules("updated", rule_file() | watched)
    selection = "+updated__runs updated__history updated__changes updated__drift"
    scratch.time(selection, repeats=1)
    scratch.execute(EDIT.format("b"))
    (seconds,), _ = scratch.runs(selection)
    parts = {
        "brakes, with `__records` as a table": ["placements", "brakes", "volumes", "marks"],
        "history and changes": ["journal", "history", "changes"],
        "saved copies, with `__records` as a table": ["records", "runs"],
        "drift of two sources": ["drift"],
    }
    for feature, roles in parts.items():
        yield Row(
            feature,
            size,
            Timing(sum(seconds[f"updated__{role}"] for role in roles)),
            "ours, full build",
            full,
        )
