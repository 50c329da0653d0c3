"""`<entity>__rulings`: a steward's decisions as last seen, so that one which goes missing is noticed."""

from typing import Final

from survivorship.plan.identity.decisions import pair_now, read_decisions
from survivorship.plan.identity.matching import BOTH_RECORDS, PAIR, Matching
from survivorship.plan.model import Model, ModelColumn
from survivorship.plan.sql import Cte, Names, aliased, all_of, case, query, select, union_all
from survivorship.plan.stored import latest_rows, no_rows, own_log, stored_model, stored_rows
from survivorship.rules.types import TEXT

_COLUMNS: Final = (
    *BOTH_RECORDS,
    ModelColumn("decision", TEXT, "`match` or `distinct`. Null once taken back."),
)
_SAME_PAIR: Final = f"using ({', '.join(PAIR)})"
_BOTH_ENDS: Final = tuple(
    f"join placements as {side}_end"
    f" on {side}_end.source = {side}_source and {side}_end.record_id = {side}_record_id"
    for side in ("left", "right")
)


def broken_rulings(matching: Matching) -> list[Cte]:
    """Reads `placements`. The last CTE has the rulings that are gone, and that this run would undo."""
    together, were_together = (
        f"coalesce(left_end.{key} = right_end.{key}, false)" for key in ("new_key", "old_key")
    )
    is_undone = case(
        [("ruled = 'distinct'", f"{together} and not {were_together}")], f"{were_together} and not {together}"
    )
    broken = select(
        [*PAIR, "left_end.old_key as entity_key"],
        "standing_rulings",
        f"left join listed_rulings {_SAME_PAIR}",
        *_BOTH_ENDS,
        where=all_of(
            [
                "ruled is not null and is_listed is null",
                "left_end.is_present and right_end.is_present",
                is_undone,
            ]
        ),
    )
    return [*_standing(matching), *_listed(matching), Cte("broken_rulings", broken)]


def rulings_model(matching: Matching) -> Model:
    changed = select(
        [*PAIR, "decision"],
        "listed_rulings",
        f"left join standing_rulings {_SAME_PAIR}",
        *_BOTH_ENDS,
        where=matching.warehouse.differs("decision", "ruled"),
    )
    accepted = select([*PAIR, matching.warehouse.null(TEXT)], "broken_rulings")
    return stored_model(
        matching.warehouse,
        "rulings",
        "Stored: one row per run and pair of known records whose decision changed.",
        _COLUMNS,
        query([matching.imported("placements"), *broken_rulings(matching)], union_all([changed, accepted])),
    )


def _standing(matching: Matching) -> list[Cte]:
    log = own_log(matching.warehouse, matching.entity.model("rulings"), _COLUMNS)
    stored = stored_rows(Names(()), "rulings", log)
    named = select(
        [*map(aliased, pair_now(matching.values), PAIR), "decision", "run_number"], stored[-1].name
    )
    return [
        *stored,
        Cte("rulings_named", named),
        Cte("rulings_ordered", select([*_in_order(matching), "decision", "run_number"], "rulings_named")),
        latest_rows("standing_rulings", "rulings_ordered", PAIR, ["decision as ruled"]),
    ]


def _listed(matching: Matching) -> list[Cte]:
    """Also the rows whose decision is empty, since that is how a steward takes a ruling back."""
    relation = matching.identity.decisions
    if relation:
        ctes = [matching.imported("match_records"), *read_decisions(matching, relation)]
    else:
        ctes = [Cte("decision_cells", select(["*"], no_rows(matching.warehouse, _COLUMNS)))]
    listed = select(
        [*PAIR, "min(decision) as decision", "true as is_listed"], "decisions_ordered", group_by=PAIR
    )
    ordered = select([*_in_order(matching), "decision"], "decision_cells")
    return [*ctes, Cte("decisions_ordered", ordered), Cte("listed_rulings", listed)]


def _in_order(matching: Matching) -> list[str]:
    """The same pair, whichever way round it is written."""
    left, right = (
        matching.warehouse.sortable(f"({side}_source || '|' || {side}_record_id)", TEXT)
        for side in ("left", "right")
    )
    swapped = (*PAIR[2:], *PAIR[:2])
    return [
        aliased(case([(f"{left} <= {right}", name)], other), name)
        for name, other in zip(PAIR, swapped, strict=True)
    ]
