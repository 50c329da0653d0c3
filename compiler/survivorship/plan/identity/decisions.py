"""A steward's `match` and `distinct` pairs."""

from collections.abc import Callable

from survivorship.plan.identity.matching import PAIR, Matching
from survivorship.plan.relations import relation_sql
from survivorship.plan.renames import name_now
from survivorship.plan.sql import Cte, case, imported, select
from survivorship.plan.values import Values
from survivorship.rules.relations import Relation


def pair_now(values: Values, cell: Callable[[str], str] = str) -> list[str]:
    """The columns of `PAIR`, with both records named as they are today."""
    cells = [cell(name) for name in PAIR]
    return [*name_now(values, *cells[:2]), *name_now(values, *cells[2:])]


def read_decisions(matching: Matching, relation: Relation) -> list[Cte]:
    """Reads `match_records`. In the CTE `decisions`, an unknown record has a null node."""
    cells = [
        f"{sql} as {name}" for sql, name in zip(pair_now(matching.values, matching.cell), PAIR, strict=True)
    ]
    word = f"lower({matching.cell('decision')}) as decision"
    pair = " || ".join(
        f"{before} || coalesce({name}, '?')"
        for before, name in zip(("'The decision on '", "':'", "' and '", "':'"), PAIR, strict=True)
    )
    message = f"{pair} || ' is [' || decision || ']. Write match or distinct, or leave it empty.'"
    problem = case([("decision not in ('match', 'distinct')", message)])
    decided = select(
        [
            *PAIR,
            f"{matching.warehouse.require_null(problem, 'decision')} as decision",
            "left_end.node as left_node",
            "right_end.node as right_node",
            "left_end.numbering",
        ],
        "decision_cells",
        *(
            f"left join match_records as {side}_end"
            f" on {side}_end.source = {side}_source and {side}_end.record_id = {side}_record_id"
            for side in ("left", "right")
        ),
        where="decision is not null",
    )
    return [
        imported("decision_rows", relation_sql(matching.warehouse, relation)),
        Cte("decision_cells", select([*cells, word], "decision_rows")),
        Cte("decisions", decided, "identity.decisions: a row with no decision is still open."),
    ]
