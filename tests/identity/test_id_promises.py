"""Many random histories at once, through the SQL that issues ids. Without dbt, a night takes moments."""

import os
import random
from types import SimpleNamespace

import duckdb
import jinja2
import pytest

from survivorship.emit.jinja import standalone
from survivorship.plan.models import plan_models
from survivorship.rules.document import Document
from survivorship.rules.entity import read_entity
from survivorship.warehouses import dialects, warehouses
from tests.identity.promises import Nights
from tests.identity.support import grouped

RULES = "records: {ref: people, id: id}\nfields: {email: text}\nidentity: {match: [{same: email}]}"
SEEDS = range(*map(int, os.environ.get("SURVIVORSHIP_SEEDS", "0:2").split(":")))


class Issuer:
    """Takes clusters as given, and runs the placements and the log of ids."""

    def __init__(self):
        entity = read_entity(Document(RULES, "person.yml"), dialects())
        self.models = {model.role: model for model in plan_models(entity, warehouses()["duckdb"])}
        self.database, self.runs = duckdb.connect(), 0
        columns = ", ".join(
            f"{n} {t}" for n, t in self.models["ids"].config["meta"]["survivorship"]["columns"].items()
        )
        self.database.execute(f"create table person__ids ({columns})")
        package = SimpleNamespace(
            own_or=lambda name, otherwise: name if name == "person__ids" else otherwise,
            scratch_name=lambda suffix: f"step{suffix}",
            fill_step=lambda name, sql: self.create(f"step_{name}", sql),
            run_reached=lambda _: self.runs,
            require_stored_tables=lambda *_: "",
        )
        self.context = {"survivorship": package, "ref": str, "this": "person__ids"}
        self.steps = [
            jinja2.Template(standalone(hook)) for hook in self.models["placements"].config["pre_hook"]
        ]

    def create(self, table, sql, *parameters):
        self.database.execute(f"create or replace table {table} as {sql}", parameters)

    def sql(self, role):
        return jinja2.Template(standalone(self.models[role].sql)).render(self.context)

    def ids(self, person_of):
        self.create(
            "person__match_records",
            "select *, 'records' as source, row_number() over (order by record_id) as node, 1 as numbering"
            " from (select unnest(?::text[]) as record_id, unnest(?::text[]) as person)",
            list(person_of),
            list(person_of.values()),
        )
        first = "min(node) over (partition by person)"
        self.create(
            "person__clusters", f"select node, numbering, {first} as cluster_id from person__match_records"
        )
        for step in self.steps:
            step.render(self.context)
        self.create("person__placements", self.sql("placements"))
        added = f"insert into person__ids by name select *, {self.runs + 1} as run_number, '' as run_id"
        self.runs += self.database.execute(f"{added} from ({self.sql('ids')})").fetchone()[0] > 0
        return dict(
            self.database.execute(f"select record_id, entity_id from ({self.sql('crosswalk')})").fetchall()
        )


class World:
    """A few records, each with the person that matching takes it for."""

    def __init__(self, name, rng):
        self.name, self.rng, self.nights, self.states = name, rng, Nights(), []
        self.records = [f"{name}.{number}" for number in range(9)]
        self.person_of = {record: self.person() for record in rng.sample(self.records, 6)}

    def person(self):
        return f"{self.name}:{self.rng.randrange(6)}"

    def advance(self):
        rng, state = self.rng, dict(self.person_of)
        self.states.append(self.person_of)
        for _ in range(rng.randrange(1, 3)):
            one, other, record = self.person(), self.person(), rng.choice(self.records)
            state = rng.choice(
                [
                    state | {record: one},
                    {r: p for r, p in state.items() if r != record},
                    {r: p for r, p in state.items() if rng.random() < 0.5},
                    {r: one if p == other else p for r, p in state.items()},
                    {r: self.person() if p == other else p for r, p in state.items()},
                    {r: self.person() for r in state},
                ]
            )
        self.person_of = rng.choice(self.states) if rng.random() < 0.4 else state


@pytest.mark.parametrize("seed", SEEDS)
def test_undoing_restores_ids_and_none_passes_to_a_stranger(seed):
    rng, issuer, owners = random.Random(seed), Issuer(), {}
    worlds = [World(number, rng) for number in range(150)]
    for _ in range(12):
        ids = issuer.ids({record: person for world in worlds for record, person in world.person_of.items()})
        for world in worlds:
            own = {record: ids[record] for record in world.person_of}
            assert grouped(own) == grouped(world.person_of)
            assert all(owners.setdefault(key, world) is world for key in own.values())
            world.nights.add(own)
            world.advance()
    assert sum(world.nights.undone for world in worlds) > 100


def history(*nights):
    """Each night is words of one-letter records. Gives the last night's ids, as the first night's words."""
    issuer = Issuer()
    found = [issuer.ids({record: word for word in night.split() for record in word}) for night in nights]
    first_names = {found[0][word[0]]: word for word in nights[0].split()}
    return " ".join(first_names.get(found[-1][word[0]], "new") for word in nights[-1].split())


@pytest.mark.parametrize(
    ("nights", "expected"),
    [
        (["ab cde", "abcdez", "ab cde"], "ab cde"),
        (["a bc", "abc", "abcxyz", "abcxyz q", "a bcxyz"], "a bc"),
        (["a b cd", "a bcd", "abcd", "a bcd", "a b cd"], "a b cd"),
        (["a bc", "abc", "a c"], "a bc"),
        (["a bc", "abc", "bc", "a bc"], "new a"),
        (["a bc", "abc", "ab", "a b", "bc"], "bc"),
        (["abc", "a bc"], "new abc"),
        (["ab", "a b"], "ab new"),
        (["a", "axyz", "a xyz"], "a new"),
        (["a", "axy", "axy p", "axy p q", "axy p q r", "a xy"], "new a"),
        (["ab", "n", "abn"], "ab"),
        (["ab", "b", "a b"], "new ab"),
    ],
    ids=[
        "a bridge goes",
        "the merged entity grew",
        "merges come undone in turn",
        "the bridge was an old record",
        "another carried the id on",
        "a record was away when the merge came undone",
        "most records keep the id",
        "then the first record",
        "newcomers of one night take no id away",
        "records that came long ago do",
        "a record came during a partial load",
        "one that returns alone",
    ],
)
def test_who_has_the_id(nights, expected):
    assert history(*nights) == expected
