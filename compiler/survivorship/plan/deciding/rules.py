"""From a field's rules to its contests, and from their outcomes to one."""

from collections.abc import Sequence
from dataclasses import replace

from survivorship.plan.deciding.aggregates import aggregate_outcome
from survivorship.plan.deciding.grouping import Wanted
from survivorship.plan.deciding.outcome import Outcome, choose
from survivorship.plan.deciding.ranking import Contest
from survivorship.plan.deciding.scan import Scan
from survivorship.plan.deciding.winners import contest_outcomes
from survivorship.plan.sql import all_of, any_of, case, is_true
from survivorship.plan.values import Resolver
from survivorship.rules.rule import Rule
from survivorship.rules.spec import Column
from survivorship.rules.survivorship import Decision
from survivorship.rules.terms import Behind, Key, Votes

Alternatives = list[tuple[str, Contest]]
"""The first contest whose condition holds for an entity is the one that counts there."""


class RulePlanner:
    def __init__(self, scan: Scan, fields: Sequence[Column], golden: Resolver) -> None:
        """`fields` are those that this scan decides. `golden` finds a value decided so far."""
        self._scan = scan
        self._fields = fields
        self._golden = golden
        self._outcomes: dict[tuple[Contest, tuple[Column, ...]], dict[Column, Outcome]] = {}

    def outcome(self, decision: Decision) -> Outcome:
        field = decision.field.column
        alternatives = []
        for follows, rule in self.tried(decision):
            outcome = self.rule_outcome(rule, field)
            if rule.result_type(field) != decision.type:
                outcome = {
                    **outcome,
                    "value": self._scan.values.warehouse.cast(outcome["value"], decision.type),
                }
            # The last rule needs no test, since with no candidate it gives null anyway.
            decides = "true" if rule is decision.all_rules[-1] else self.decides(rule)
            alternatives.append((all_of([follows, decides]), outcome))
        return choose(alternatives)

    def tried(self, decision: Decision) -> list[tuple[str, Rule]]:
        """Each rule in order, with the condition on golden values under which it is tried."""
        whens = [self._scan.values.condition(rule.when, self._golden) for rule in decision.all_rules]
        if decision.default and not decision.rules[-1].otherwise_default:
            whens[-1] = all_of([f"not {is_true(whens[-2])}", whens[-1]])
        return list(zip(whens, decision.all_rules, strict=True))

    def decides(self, rule: Rule) -> str:
        ranker, label = self._scan.ranker, _label(rule)
        needed = ranker.passes_where(rule) if rule.always_decides else ranker.candidate(rule, label)
        return "true" if needed == "true" else f"{self._scan.picks.count(needed, label, 'candidates')} > 0"

    def has_newer_candidate(self, decision: Decision, moment: str) -> str:
        """Whether a rule that is tried has a candidate for the field which is newer than the moment."""
        field, picks, newer = decision.field.column, self._scan.picks, []
        for follows, rule in self.tried(decision):
            candidate = self._scan.ranker.candidate(replace(rule, fields=(field,)), field.name)
            newest = picks.aggregate(f"max({case([(candidate, 'updated_at')])})", field.name, "newest")
            newer.append(all_of([follows, f"{newest} > {moment}"]))
        return any_of(newer)

    def contests(self, rule: Rule, gap: Column | None = None) -> Alternatives:
        """For the rule's own winner or, with `gap`, for the record that fills it."""
        ranker, label = self._scan.ranker, gap.name if gap else _label(rule)
        whole = Contest(label, rule, ranker.candidate(rule, label, gap), rule.steps)
        if not rule.passes_over:
            return [("true", whole)]
        if self._shares_a_ranking(rule):
            # Where none of the best has a value, all candidates are behind, and the fallback decides.
            first = replace(rule.steps[0], keys=(Key(Behind(rule.steps[0].keys)),))
            return [("true", replace(whole, steps=(first, *rule.steps[1:])))]
        fallback = replace(whole, label=f"{label} fallback", steps=rule.steps[1:])
        return [(self._best_have_value(whole, [gap] if gap else rule.fields), whole), ("true", fallback)]

    def rule_outcome(self, rule: Rule, field: Column) -> Outcome:
        self._scan.picks.explain_next(_summary(rule))
        if rule.function:
            return aggregate_outcome(self._scan, self.contests(rule)[0][1])
        together = tuple(each for each in rule.fields if each in self._fields)
        if not rule.fill or len(rule.fields) == 1:
            return self.won(self.contests(rule), field, together)
        filled = self.won(self.contests(rule, field), field, (field,))
        if not any(step.demands or any(isinstance(k.term, Votes) for k in step.keys) for step in rule.steps):
            # The order does not depend on who takes part, so a winner with the field also wins its gap.
            return filled
        own = self.won(self.contests(rule), field, together)
        return choose([(f"{own['value']} is not null", own), ("true", filled)])

    def won(self, alternatives: Alternatives, field: Column, together: tuple[Column, ...]) -> Outcome:
        for _, contest in alternatives:
            if (contest, together) not in self._outcomes:
                self._outcomes[contest, together] = contest_outcomes(self._scan, contest, together)
        return choose([(holds, self._outcomes[contest, together][field]) for holds, contest in alternatives])

    def _shares_a_ranking(self, rule: Rule) -> bool:
        """Whether ranking the pool once beats holding two contests for each field."""

        def ranking(each: Rule) -> object:
            return each.passes_over, each.steps[0], each.where, each.sources

        rules = (each for decision in self._scan.values.entity.decisions for each in decision.all_rules)
        alike = sum(ranking(each) == ranking(rule) for each in rules)
        return not rule.keep_missing and self._scan.picks.sort_pays(alike)

    def _best_have_value(self, contest: Contest, fields: Sequence[Column]) -> str:
        """Whether the best of the pool by the strategy are no better than the best that have a value."""
        ranker, warehouse, label = self._scan.ranker, self._scan.values.warehouse, contest.label
        sorts = ranker.steps(replace(contest, steps=contest.steps[:1]))[0].sorts
        pool = ranker.pool(contest.rule)
        pools = {"best_in_pool": pool, "best_with_value": all_of([pool, ranker.has_value(fields)])}
        if not sorts:
            return "true"
        best, best_with_value = (
            self._scan.picks.first([Wanted(s.sql, s.type, (label, role)) for s in sorts], sorts, where, label)
            for role, where in pools.items()
        )
        level = [
            f"not ({warehouse.differs(*(warehouse.groupable(side, sort.type) for side in sides))})"
            for sort, *sides in zip(sorts, best, best_with_value, strict=True)
        ]
        if contest.rule.keep_missing:
            level.append(f"{self._scan.picks.count(pools['best_with_value'], label, 'with_value')} > 0")
        return self._scan.per_entity.add(case([(all_of(level), "true")], "false"), label, "strategy_holds")


def _label(rule: Rule) -> str:
    return rule.fields[0].name + (" group" if len(rule.fields) > 1 else "")


def _summary(rule: Rule) -> str:
    steps = [rule.function] if rule.function else [step.name for step in rule.steps[:-1]]
    subject = ", ".join(field.name for field in rule.fields[:4]) + (", ..." if len(rule.fields) > 4 else "")
    return f"{subject}: {', then '.join(steps)}"
