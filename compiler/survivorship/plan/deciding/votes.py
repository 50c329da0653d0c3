"""The tuned plan for a vote: group by value to count, then by entity to pick."""

from dataclasses import replace

from survivorship.plan.deciding.grouping import Grouping, Wanted, enough_for
from survivorship.plan.deciding.ranking import Contest
from survivorship.plan.deciding.scan import Scan
from survivorship.plan.sql import Cte
from survivorship.rules.terms import Key, Step, Votes
from survivorship.rules.types import INTEGER
from survivorship.warehouses.base import Sort


def winner_by_grouping(scan: Scan, contest: Contest) -> str | None:
    """The winning value's column. None unless the contest is one vote on one field."""
    values, ranker = scan.values, scan.ranker
    keys = [key for step in contest.steps for key in step.keys]
    votes = [(index, key.term) for index, key in enumerate(keys) if isinstance(key.term, Votes)]
    is_simple = len(votes) == len(contest.rule.fields) == 1 and not any(
        step.demands for step in contest.steps
    )
    if not (is_simple and scan.picks.tallies_by_grouping):
        return None
    index, vote = votes[0]
    field, value = vote.column, values.column(vote.column)

    def sorts_of(part: list[Key]) -> list[Sort]:
        return list(ranker.steps(replace(contest, steps=(Step("", tuple(part)),)))[0].sorts)

    before = sorts_of(keys[:index])
    after = enough_for([value], sorts_of(keys[:index] + keys[index + 1 :])[len(before) :])
    before = [replace(sort, sql=scan.picks.layers.add(sort.sql, field.name, "key")) for sort in before]
    form = scan.picks.layers.add(values.comparable(field, value), field.name, "form")

    by_value = Grouping(values, scan.names, list(dict.fromkeys([values.key, *(s.sql for s in before), form])))
    count = Sort(
        by_value.aggregate(ranker.tally(vote, contest, before, by_value.layers), field.name, "votes"),
        None if vote.trusted else INTEGER,
        keys[index].descending,
    )
    # These are the same on every row of a group, so they can wait for the second grouping.
    constant = {*by_value.by, *([values.length(field.type, value)] if form == value else [])}
    varying = [sort for sort in after if sort.sql not in constant]
    best = {}
    # One key is cheaper to carry than several sorts, and other fields may share it.
    if len(varying) > 1 and (order := scan.picks.order(after, contest.label)) and order.key:
        after = varying = [Sort(order.key, None)]
        best[order.key] = by_value.aggregate(f"min({order.key})", field.name, "best")
    wanted = [Wanted(sort.sql, sort.type, (field.name, "best")) for sort in varying if sort.sql not in best]
    wanted += [] if form == value else [Wanted(value, field.type, (field.name, "spelling"))]
    found = by_value.first(wanted, varying, "true", contest.label) if wanted else []
    best |= {each.sql: name for each, name in zip(wanted, found, strict=True)}

    by_entity = Grouping(values, scan.names, [values.key])
    sorts = [*before, count, *(replace(sort, sql=best.get(sort.sql, sort.sql)) for sort in after)]
    winner = Wanted(best.get(value, value), field.type, (field.name, "value"))
    (column,) = by_entity.first([winner], sorts, "true", contest.label)

    def ctes(candidates: str) -> list[Cte]:
        note = f"{field.name}: the votes for each value."
        tallies = by_value.ctes(candidates, field.name, "tallies", contest.candidate, note)
        return [*tallies, *by_entity.ctes(tallies[-1].name, field.name, "elected")]

    scan.add_side(ctes)
    return column
