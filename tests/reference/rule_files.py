"""Random `fields` and `survivorship` blocks, drawn from the whole language."""

from tests.reference.samples import SAMPLES, SOURCES, TIMES, Sample

_BUILT_IN = {
    "source": Sample("text", SOURCES, conditions=("{} <> 'erp'", "{} in ('crm', 'Web')")),
    "updated_at": Sample("timestamp", TIMES),
}
_FOR_ANY_FIELDS = (
    "source_priority", "source_priority", "most_recent", "most_recent", "oldest", "most_complete", "longest",
    "most_common", "most_frequent", "most_populated", "total_length", "score", "value_priority", "authority",
    "unanimous", "trust",
)  # fmt: skip
_FOR_ONE_FIELD = ("shortest", "max", "min", "trust")


class RuleDrawer:
    def __init__(self, rng, names):
        self.rng, self.names = rng, names
        self.decided = []
        """The fields whose golden values the next rule may look at."""

    def chance(self, share):
        return self.rng.random() < share

    def some(self, items, least=1, most=3):
        return self.rng.sample(list(items), self.rng.randint(least, min(most, len(items))))

    def field(self, name):
        sample, field = SAMPLES[name], {"type": SAMPLES[name].type}
        if sample.compares and self.chance(0.4):
            field["compare"] = self.rng.choice(sample.compares).format(name)
        if sample.type in ("text", "list") and self.chance(0.2):
            field["null_values"] = ["AB"]
        if self.chance(0.15):
            field["valid"] = self.condition([name, name, self.rng.choice(self.names), "source"], depth=1)
        if name != self.names[-1] and self.chance(0.1):
            field["output"] = False
        return field if len(field) > 1 else sample.type

    def survivorship(self):
        block = {"default": self.rule(None), "overrides": []}
        if self.chance(0.6):
            block["source_ranking"] = self.ranking()
        weights = {source: self.rng.choice((0.1, 0.2, 0.3, 0.5, 1)) for source in self.some(SOURCES, 1, 4)}
        block["trust"] = {"weights": weights} | ({"half_life_days": 10} if self.chance(0.5) else {})
        # The tuned plan changes where many fields fall back from one strategy.
        overridden = 0.85
        if self.chance(0.2):
            overridden = 0.1
            strategy = self.rng.choice(("source_priority", "most_recent", "oldest", "most_populated"))
            fallback = [self.step(None) for _ in range(self.rng.choice((1, 2)))]
            block["default"] = {"strategy": strategy, "fallback": fallback} | self.filters(0.3)
        left = list(self.names)
        while left:
            size = len(left) if self.chance(0.04) else self.rng.choice((1, 1, 1, 1, 2, 2, 3))
            size = size if self.chance(overridden) else 1
            group, left = left[:size], left[size:]
            chain = self.chain(group) if len(group) > 1 or self.chance(overridden) else []
            block["overrides"] += chain
            if not any(rule["strategy"] == "aggregate" for rule in chain):
                self.decided += group
        return block

    def chain(self, group):
        covers = {"field": group[0]} if len(group) == 1 else {"fields": self.some(group, len(group), 99)}
        covers = {"fields": "all"} if group == self.names else covers
        if len(group) == 1 and self.chance(0.25):
            return [covers | rule for rule in self.aggregates(group[0])]
        count = self.rng.choice((1, 1, 1, 2, 3))
        chain = [covers | self.rule(group, filtered=0.3 if count == 1 else 0.6) for _ in range(count)]
        if self.chance(0.25):
            chain[-1]["otherwise"] = "default"
        return chain

    def aggregates(self, name):
        sample = SAMPLES[name]
        functions = ["max", "min"] + (["sum", "avg", "median"] * 2 if sample.is_number else [])
        if sample.is_list or sample.type == "text":
            functions += ["union", "intersection"] * 2
        rule = {"strategy": "aggregate", "function": self.rng.choice(functions)}
        if rule["function"] in ("union", "intersection") and self.chance(0.4):
            rule["order"] = "sorted"
        # An aggregate may change the field's type, so the default must not follow it.
        last = rule | self.filters(0.3)
        last.pop("when", None)
        return [rule | self.filters(0.7), last] if self.chance(0.25) else [last]

    def rule(self, group, filtered=0.1):
        """With no group, a default: one that fits every field."""
        rule = self.step(group) | self.filters(filtered)
        for key in ("fallback", "tie_breakers"):
            if self.chance(0.35):
                steps = [self.step(group) for _ in range(self.rng.choice((1, 1, 2)))]
                rule[key] = [step if len(step) > 1 else step["strategy"] for step in steps]
        if group and len(group) > 1 and self.chance(0.5):
            rule["fill"] = True
        if self.chance(0.1 if "fill" in rule else 0.2):
            rule["keep_missing"] = True
        return rule

    def filters(self, share):
        filters = {}
        if self.chance(share):
            golden = [f"golden.{name}" for name in self.decided]
            filters["where"] = self.condition([*self.names, *_BUILT_IN, *golden])
        if self.decided and self.chance(share):
            filters["when"] = self.condition(self.decided)
        if self.chance(share / 2):
            filters["sources"] = self.some(SOURCES)
        return filters

    def step(self, group):
        is_single = group is None or len(group) == 1
        step = {"strategy": self.rng.choice(_FOR_ANY_FIELDS + (_FOR_ONE_FIELD if is_single else ()))}
        column = self.rng.choice([name for name in self.names if not SAMPLES[name].is_list])
        times = [name for name in self.names if SAMPLES[name].type in ("date", "timestamp")]
        match step["strategy"]:
            case "authority":
                step["source"] = self.rng.choice(SOURCES)
            case "source_priority" if self.chance(0.5):
                step["priority"] = self.ranking()
            case "most_recent" | "oldest" if times and self.chance(0.3):
                step["column"] = self.rng.choice(times)
            case "score":
                step["column"] = self.rng.choice(("{}", *SAMPLES[column].scores)).format(column)
                step |= {"lowest_first": True} if self.chance(0.4) else {}
            case "value_priority":
                if group and is_single and not SAMPLES[group[0]].is_list and self.chance(0.6):
                    column = group[0]
                else:
                    step["column"] = column
                step["values"] = self.some(SAMPLES[column].values, 1, 4)
        return step

    def ranking(self):
        first, second, *rest = self.some(SOURCES, 2, 4)
        return [[first, second], *rest] if self.chance(0.4) else [first, second, *rest]

    def condition(self, columns, depth=2):
        if depth and self.chance(0.3):
            parts = [self.condition(columns, depth - 1) for _ in range(2)]
            return self.rng.choice(({"all": parts}, {"any": parts}, {"not": parts[0]}))
        column = self.rng.choice(columns)
        name = column.removeprefix("golden.")
        sample = (SAMPLES | _BUILT_IN)[name]
        if name != column and name in columns and not sample.is_list and self.chance(0.6):
            return f"{name} = {column}"
        if self.chance(0.35):
            return self.rng.choice(sample.conditions).replace("{}", column)
        return {"field": column} | self.test(sample)

    def test(self, sample):
        value, values = self.rng.choice(sample.elements), self.some(sample.elements, 2, 3)
        tests = {"is_missing": None, "is_present": None}
        if sample.is_list:
            tests |= {"contains": value, "not_contains": value}
        else:
            tests |= {"equals": value, "not_equals": value, "in": values, "not_in": values}
        if not sample.is_list and sample.type != "boolean":
            tests |= dict.fromkeys(("greater_than", "at_least", "less_than", "at_most"), value)
            tests["between"] = sorted(values[:2])
        if sample.type == "text":
            tests |= {"contains": value[1], "not_contains": value[1]}
            tests |= {"starts_with": value[:2], "ends_with": value[-1]}
        operator, given = self.rng.choice(list(tests.items()))
        return {"operator": operator} | ({} if given is None else {"value": given})
