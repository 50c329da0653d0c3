"""One `group by`, with the columns that its aggregates need on each row first."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from survivorship.plan.layers import Layers, Lookup, Stage
from survivorship.plan.sql import Cte, Names, aliased, all_of, case, comment, is_true, over, select
from survivorship.plan.values import Values
from survivorship.rules.types import BOOLEAN, INTEGER, Type
from survivorship.warehouses.base import Order, Sort

CANDIDATES = Stage(1, "candidates", "What the rules sort each record by.")
RANKED = Stage(2, "ranked", "The order of the candidates under each rule.")

_PICKS_WORTH_A_SORT = 4


@dataclass(frozen=True)
class Wanted:
    """Something to take from the winning row."""

    sql: str
    type: Type | None
    hint: tuple[str, ...]


def enough_for(columns: Sequence[str], sorts: Sequence[Sort]) -> list[Sort]:
    """Once the columns have each been sorted by, later sorts only choose among equal values."""
    names = [sort.sql for sort in sorts]
    return list(sorts[: max(map(names.index, columns)) + 1] if set(columns) <= set(names) else sorts)


class Grouping:
    def __init__(self, values: Values, names: Names, by: Sequence[str]) -> None:
        self.layers = Layers(names, CANDIDATES)
        self.by = list(by)
        self._values = values
        self._names = names
        self._aggregates: dict[str, str] = {}
        self._notes: dict[str, str] = {}
        self._pending_note = ""
        self._uses: Counter[Order] = Counter()
        self._is_sorted = False

    def explain_next(self, note: str) -> None:
        self._pending_note = note

    def aggregate(self, sql: str, *hint: str) -> str:
        if sql not in self._aggregates:
            self._aggregates[sql] = self._names.new(*hint)
            self._notes[sql], self._pending_note = self._pending_note, ""
        return self._aggregates[sql]

    def count(self, where: str, *hint: str) -> str:
        return self.aggregate("count(*)" if where == "true" else f"count({case([(where, '1')])})", *hint)

    def order(self, sorts: Sequence[Sort], label: str) -> Order | None:
        """None where the engine, or the portable plan, ranks with `row_number`."""
        warehouse = self._values.warehouse
        if not (self._values.entity.tuned and warehouse.can_pick(sorts)):
            return None
        key = warehouse.sort_key(sorts)
        order = Order(tuple(sorts), key and self.layers.add(key, label, "order", stage=RANKED))
        self._uses[order] += 1
        return order

    def rank(self, function: str, sorts: Sequence[Sort], where: str = "true") -> str:
        """A ranking function over each group. The rows that pass come first."""
        self._is_sorted = True
        passing_first = [] if where == "true" else [Sort(case([(where, "0")], "1"), INTEGER)]
        return f"{function}() {over(self.by, self._values.warehouse.order_by([*passing_first, *sorts]))}"

    @property
    def tallies_by_grouping(self) -> bool:
        return self._values.entity.tuned and self._values.warehouse.counts_votes_by_grouping

    def lookup(
        self, rows: str, by: Sequence[str], aggregate: Callable[[Layers], str], where: str, label: str
    ) -> Lookup:
        """An aggregate over the rows that pass and agree with a row in `by`. Null where there are none."""
        new, layers = self._names.new, Layers(self._names, CANDIDATES)
        total, parts = new(label, "tally"), {new(label, "part"): sql for sql in by}
        columns = [*(aliased(sql, name) for name, sql in parts.items()), aliased(aggregate(layers), total)]
        ctes, source = layers.ctes(rows, label)
        tallies = Cte(new(label, "tallies"), select(columns, source, where=where, group_by=[*parts]))
        agree = all_of(f"{name} is not distinct from ({sql})" for name, sql in parts.items())
        return Lookup([*ctes, tallies], f"left join {tallies.name} on {agree}", total)

    def sort_pays(self, picks: int) -> bool:
        """Whether so many picks gain more from one sort of the rows than it costs."""
        values = self._values
        return values.entity.tuned and values.warehouse.ranks_busiest_order and picks >= _PICKS_WORTH_A_SORT

    def rank_busiest_order(self) -> None:
        """Call once all picks are made."""
        if self.sort_pays(self._uses.total()) and not self._is_sorted:
            ((order, _),) = self._uses.most_common(1)
            if order.key:
                self.layers.redefine(order.key, self.rank("row_number", order.sorts))

    def first(self, wanted: Sequence[Wanted], sorts: Sequence[Sort], where: str, label: str) -> list[str]:
        """What is wanted of the first row that passes, as columns of the grouped relation."""
        warehouse = self._values.warehouse
        distinct = list({each.sql: each for each in reversed(wanted)}.values())[::-1]
        if extreme := self._extreme(distinct, sorts, where):
            found = [extreme]
        elif order := self.order(sorts, label):
            found = self._picks(distinct, order, where, label)
        else:
            rank = self.layers.add(self.rank("row_number", sorts, where), label, "rank", stage=RANKED)
            wins = all_of([f"{rank} = 1", where])
            found = [
                self.aggregate(warehouse.only(each.sql, each.type, wins), *each.hint) for each in distinct
            ]
        by_sql = {each.sql: name for each, name in zip(distinct, found, strict=True)}
        return [by_sql[each.sql] for each in wanted]

    def flag(self, condition: str, *hint: str) -> str:
        """A condition as something short, and never null."""
        if condition.endswith(" is not null") and condition.count(" ") == 3:
            return condition
        return self.layers.add(is_true(condition), *hint)

    def ctes(self, rows: str, label: str, role: str, where: str = "true", note: str = "") -> list[Cte]:
        """The columns on each row, then the groups."""
        ctes, source = self.layers.ctes(rows, label, self._values.warehouse.fence)
        return [*ctes, self.grouped(self._names.new(label, role), source, where=where, note=note)]

    def grouped(self, name: str, source: str, *joins: str, where: str = "true", note: str = "") -> Cte:
        columns = [
            (f"{comment(self._notes[sql])}\n" if self._notes[sql] else "") + aliased(sql, alias)
            for sql, alias in self._aggregates.items()
        ]
        return Cte(name, select([*self.by, *columns], source, *joins, where=where, group_by=self.by), note)

    def _extreme(self, wanted: Sequence[Wanted], sorts: Sequence[Sort], where: str) -> str | None:
        """The first value in its own order is `min` or `max`."""
        only = wanted[0]
        is_own_order = len(wanted) == 1 and [sort.sql for sort in sorts] == [only.sql]
        if (
            not (self._values.entity.tuned and is_own_order)
            or not only.type
            or only.type.element
            or only.type == BOOLEAN
        ):
            return None
        value = only.sql if where == f"{only.sql} is not null" else case([(where, only.sql)])
        function = "max" if sorts[0].descending else "min"
        return self.aggregate(self._values.warehouse.extreme(function, value, only.type), *only.hint)

    def _picks(self, wanted: Sequence[Wanted], order: Order, where: str, label: str) -> list[str]:
        warehouse = self._values.warehouse
        names = Names(())
        members = {names.new(*each.hint): each.sql for each in wanted}
        if len(wanted) > 1 and (bundle := warehouse.bundle(members)):
            winner = self.aggregate(warehouse.pick(bundle, None, order, where), label, "winner")
            return [f"{winner}.{member}" for member in members]
        return [
            self.aggregate(warehouse.pick(each.sql, each.type, order, where), *each.hint) for each in wanted
        ]
