"""A rule's pool, candidates and steps as SQL over each record."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from survivorship.plan.deciding.grouping import Grouping
from survivorship.plan.layers import Layers, Lookup
from survivorship.plan.sql import all_of, any_of, case, over
from survivorship.plan.trust import WEIGHT, decayed
from survivorship.plan.values import Resolver, Values
from survivorship.rules.rule import Rule
from survivorship.rules.spec import RECORD_ID, SOURCE, Column, Sql
from survivorship.rules.terms import Agreement, Behind, Key, Length, Place, Populated, Step, Votes
from survivorship.rules.types import BOOLEAN, INTEGER, TEXT, TIMESTAMP
from survivorship.warehouses.base import Sort


@dataclass(frozen=True)
class Contest:
    """Some candidates, of which the first by the steps wins."""

    label: str
    rule: Rule
    candidate: str
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class RankedStep:
    name: str
    sorts: tuple[Sort, ...]
    stands: str
    """False on a record whose win would leave the value null."""


@dataclass(frozen=True)
class Context:
    """What a scan's rows hold beside the records' own columns."""

    resolve: Resolver
    weight: Callable[[Column], str]
    is_heeded: Callable[[Column], str]


class Ranker:
    def __init__(self, values: Values, grouping: Grouping, context: Context) -> None:
        self._values = values
        self._grouping = grouping
        self._context = context
        self._add = grouping.layers.add

    def passes_where(self, rule: Rule) -> str:
        return self._values.condition(rule.where, self._context.resolve)

    def pool(self, rule: Rule) -> str:
        return self._values.pool(rule, self._context.resolve)

    def has_value(self, fields: Sequence[Column]) -> str:
        return any_of(f"{self._values.column(field)} is not null" for field in fields)

    def candidate(self, rule: Rule, label: str, gap: Column | None = None) -> str:
        """With `gap`, the candidates that could fill it."""
        if gap or not rule.keep_missing:
            eligible = self.has_value([gap] if gap else rule.fields)
        else:
            eligible = any_of(
                all_of([self._values.source_has(f), self._context.is_heeded(f)]) for f in rule.fields
            )
        return self._grouping.flag(all_of([self.pool(rule), eligible]), label, "is_candidate")

    def steps(self, contest: Contest) -> list[RankedStep]:
        """A sort that an earlier one makes pointless is left out."""
        earlier: list[Sort] = []
        settled = {"source"} if len(self._values.entity.source_names or "..") == 1 else set()
        ranked = []
        for step in contest.steps:
            start = len(earlier)
            for key in step.keys:
                earlier += [sort for sort in self.sorts(key, contest, earlier) if sort.sql not in settled]
                settled.update(sort.sql for sort in earlier)
                settled.update(["source"] if self._tells_sources_apart(key) else [])
            ranked.append(RankedStep(step.name, tuple(earlier[start:]), self._stands(step, contest, earlier)))
        return ranked

    def sorts(self, key: Key, contest: Contest, earlier: Sequence[Sort] = ()) -> list[Sort]:
        values, term = self._values, key.term
        match term:
            case Column() if term in (SOURCE, RECORD_ID):
                return [Sort(term.name, TEXT, key.descending, is_never_null=True)]
            case Column():
                return values.sorts(term, values.column(term), key.descending)
            case Sql():
                score = self._add(values.expression(term, self._context.resolve), contest.label, "score")
                return [Sort(score, term.type, key.descending)]
            case Length(columns):
                sql = " + ".join(values.length(column.type, values.column(column)) for column in columns)
                sql = sql if len(columns) == 1 else self._add(sql, contest.label, "length")
            case Populated(columns):
                counts = (case([(self.has_value([column]), "1")], "0") for column in columns)
                sql = self._add("\n+ ".join(counts), contest.label, "populated")
            case Place(column, tiers):
                places = (
                    (values.is_among(column, values.column(column), tier), str(n))
                    for n, tier in enumerate(tiers, 1)
                )
                sql = self._add(case(places, str(len(tiers) + 1)), column.name, "place")
            case Behind(keys):
                sorts = [sort for each in keys for sort in self.sorts(each, contest)]
                rank = self._grouping.rank("rank", sorts, self.pool(contest.rule))
                sql = self._add(case([(f"{rank} = 1", "0")], "1"), contest.rule.strategy, "is_behind")
            case Votes():
                votes = self._votes(term, contest, earlier)
                return [Sort(votes, WEIGHT if term.trusted else INTEGER, key.descending)]
        return [Sort(sql, INTEGER, key.descending, is_never_null=True)]

    def tally(self, votes: Votes, contest: Contest, earlier: Sequence[Sort], layers: Layers) -> str:
        """An aggregate over the remaining candidates that hold one value. It adds its columns to `layers`."""
        value = self._values.column(votes.column)
        if not votes.trusted:
            return f"count({value})"
        newest_first = self._values.warehouse.order_by([Sort("updated_at", TIMESTAMP, descending=True)])
        turn = (
            f"row_number() {over([*self._holders(votes.column, contest, earlier), 'source'], newest_first)}"
        )
        ballot = case([(f"{value} is not null and {turn} = 1", self._weight(votes.column))])
        return f"sum({layers.add(ballot, votes.column.name, 'ballot')})"

    def _weight(self, column: Column) -> str:
        return decayed(self._values, self._grouping.layers, self._context.weight(column))

    def _votes(self, votes: Votes, contest: Contest, earlier: Sequence[Sort]) -> str:
        """The column that holds the tally of each record's value."""
        grouping, label = self._grouping, votes.column.name
        holders = self._holders(votes.column, contest, earlier)
        tally = partial(self.tally, votes, contest, tuple(earlier))
        if not grouping.tallies_by_grouping:
            return self._add(f"{tally(grouping.layers)} {over(holders)}", label, "votes")

        def look_up(rows: str) -> Lookup:
            found = grouping.lookup(rows, holders, tally, self.has_value([votes.column]), label)
            return found if votes.trusted else replace(found, sql=f"coalesce({found.sql}, 0)")

        weight = [self._weight(votes.column)] if votes.trusted else []
        uses = [*holders, self._values.column(votes.column), *weight]
        return grouping.layers.looked_up(uses, look_up, label, "votes")

    def _tied(self, earlier: Sequence[Sort]) -> list[str]:
        """Candidates remain together exactly when they tie on every earlier sort."""
        return [self._values.key, *(self._values.warehouse.groupable(s.sql, s.type) for s in earlier)]

    def _holders(self, column: Column, contest: Contest, earlier: Sequence[Sort]) -> list[str]:
        candidate = [] if contest.candidate in ("true", self.has_value([column])) else [contest.candidate]
        form = self._values.comparable(column, self._values.column(column))
        return list(dict.fromkeys([*self._tied(earlier), *candidate, self._add(form, column.name, "form")]))

    def _stands(self, step: Step, contest: Contest, earlier: Sequence[Sort]) -> str:
        if not isinstance(step.demands, Agreement):
            return self._values.condition(step.demands, self._context.resolve)
        agreed = all_of(self._agreement(step.demands, contest, over(self._tied(earlier))))
        return self._add(agreed, contest.label, "is_agreed")

    def _agreement(self, agreement: Agreement, contest: Contest, window: str) -> Iterator[str]:
        """The window holds all records, not just the candidates, so that every field can share its sort."""
        for column in agreement.columns:
            form = self._values.compare_form(column, self._values.column(column))
            has_no_min = form.type and (form.type.element or form.type == BOOLEAN)
            sql = self._values.warehouse.to_text(form.sql, form.type or TEXT) if has_no_min else form.sql
            sql = sql if contest.candidate == self.has_value([column]) else case([(contest.candidate, sql)])
            yield f"coalesce(min({sql}) {window} = max({sql}) {window}, true)"
            if contest.rule.keep_missing:
                yield f"count({sql}) {window} in (0, count({case([(contest.candidate, '1')])}) {window})"

    def _tells_sources_apart(self, key: Key) -> bool:
        known = self._values.entity.source_names
        if not (known and isinstance(key.term, Place) and key.term.column == SOURCE):
            return False
        return all(len(tier) == 1 for tier in key.term.tiers) and len(key.term.tiers) >= len(known) - 1
