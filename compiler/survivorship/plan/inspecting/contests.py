"""The models' own plan, with a note of which contest counted for each entity and field."""

from collections.abc import Sequence

from survivorship.plan.deciding.outcome import Outcome
from survivorship.plan.deciding.ranking import Contest
from survivorship.plan.deciding.rules import Alternatives, RulePlanner
from survivorship.plan.deciding.scan import Scan
from survivorship.plan.deciding.stages import decide
from survivorship.plan.inspecting.built import flag
from survivorship.plan.sql import Names, case
from survivorship.plan.values import Resolver, Values
from survivorship.rules.rule import Rule
from survivorship.rules.spec import Column


class Contests:
    """Each outcome gains `contest`, a place in `numbered`, and `is_contested`, 1 where it has a candidate."""

    def __init__(self, values: Values, names: Names, records: str, *, traces: bool) -> None:
        self.numbered: dict[Contest, int] = {}
        self.scans: dict[Contest, Scan] = {}
        self.planners: dict[str, RulePlanner] = {}
        self.decided = decide(values, names, records, traces=traces, planner_type=self._planner)

    def parts(self, scan: Scan, alternatives: Alternatives) -> Outcome:
        numbers, contested = [], []
        for holds, contest in alternatives:
            self.scans[contest] = scan
            candidates = scan.picks.count(contest.candidate, contest.label, "candidates")
            numbers.append((holds, str(self.numbered.setdefault(contest, len(self.numbered)))))
            contested.append((holds, flag(f"{candidates} > 0")))
        return {"contest": case(numbers), "is_contested": case(contested)}

    def _planner(self, scan: Scan, fields: Sequence[Column], golden: Resolver) -> RulePlanner:
        planner = _NotingPlanner(scan, fields, golden, self)
        self.planners |= {field.name: planner for field in fields}
        return planner


class _NotingPlanner(RulePlanner):
    def __init__(self, scan: Scan, fields: Sequence[Column], golden: Resolver, contests: Contests) -> None:
        super().__init__(scan, fields, golden)
        self._contests = contests

    def rule_outcome(self, rule: Rule, field: Column) -> Outcome:
        outcome = super().rule_outcome(rule, field)
        return (
            {**outcome, **self._contests.parts(self._scan, self.contests(rule))} if rule.function else outcome
        )

    def _shares_a_ranking(self, rule: Rule) -> bool:
        # A trace shows what the strategy sorts by, and a shared ranking hides that.
        return not self._scan.traces and super()._shares_a_ranking(rule)

    def won(self, alternatives: Alternatives, field: Column, together: tuple[Column, ...]) -> Outcome:
        return {
            **super().won(alternatives, field, together),
            **self._contests.parts(self._scan, alternatives),
        }
