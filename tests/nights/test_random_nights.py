"""Random nights through real dbt, some of them killed, beside a plain model of who is who and who is erased.

People live in households, and only members of one household are ever linked. So each household has a history
of its own, in which nights are often undone.
"""

import os
import random
import signal
import subprocess
import sys
from collections import Counter

import pytest

from tests.harness import ENGINE, REPOSITORY
from tests.harness.connection import release_database
from tests.identity.promises import Nights
from tests.identity.support import grouped, sharing, union_find
from tests.nights.schedule import MATCHED, Record, Schedule

SEEDS = range(
    *map(int, os.environ.get("SURVIVORSHIP_SEEDS", "0:2" if ENGINE == "duckdb" else "0:1").split(":"))
)
EVENTS = ["edits", "erasure", "killed erasure", "killed edits", "rule change", "partial load", "undo", "undo"]
if ENGINE in ("spark", "trino"):
    # A night takes half a minute there.
    EVENTS = ["killed erasure", "rule change"]
LATER_ROLES = ["placements", "ids", "marks", "crosswalk", "golden", "lineage"]
HOUSEHOLDS = 25
CAREFUL = MATCHED + "incremental: true\n"
# Everybody in a household has its city.
CARELESS = CAREFUL.replace("{same: phone}", "{same: phone}, {same: city}").replace(
    "{ref: people,", "{ref: people, columns: {name: name, email: email, phone: phone, city: 'left(id, 3)'},"
)
CARELESS = CARELESS.replace("left(id, 3)", "substring(id, 1, 3)").replace(
    "phone: text", "phone: text, city: text"
)


def household(record_id):
    return record_id[:3]


class Year:
    def __init__(self, project, seed):
        self.rng, self.schedule = random.Random(seed), Schedule(project, CAREFUL)
        self.histories = {f"h{number:02}": Nights() for number in range(HOUSEHOLDS)}
        self.rules, self.erased, self.seen, self.issued = CAREFUL, set(), Counter(), 0
        self.records = [self.new_record(home) for home in self.histories for _ in range(6)]
        self.states, self.ids = [], {}

    def new_record(self, home, phone=None):
        self.issued += 1
        source = self.rng.choice(["crm", "web"])
        return Record(source, f"{home}r{self.issued:03}", f"Name{self.issued:03}", self.email(home), phone)

    def email(self, home):
        return f"{home}p{self.rng.randrange(4)}@ex.com"

    def edits(self):
        """An ordinary night: typos, deletions, new records, and a phone number that bridges two people."""
        records = {record.id: record for record in self.records}
        for record in self.rng.sample(self.records, 8):
            home = household(record.id)
            records[record.id] = self.rng.choice([None, record._replace(email=self.email(home))])
            if self.rng.random() < 0.5:
                bridge = self.new_record(home, phone=home)
                records |= {record.id: record._replace(phone=home), bridge.id: bridge}
        self.records = list(filter(None, records.values()))

    def entities(self):
        kept = [record for record in self.records if record.id not in self.erased]
        keys = [
            lambda r: r.email,
            lambda r: r.phone,
            lambda r: household(r.id) if self.rules == CARELESS else None,
        ]
        links = [link for key in keys for link in sharing((record.id, key(record)) for record in kept)]
        return union_find([record.id for record in kept], links)

    def request(self):
        named = self.rng.choice([record for record in self.records if record.id in self.ids])
        self.schedule.requests = [(named.source, named.id)]
        self.erased |= next(members for members in self.entities() if named.id in members)

    def night(self, event):
        self.states.append((self.records, self.rules))
        if "edits" in event:
            self.edits()
        elif "erasure" in event:
            self.request()
        elif event == "rule change":
            self.rules = CARELESS if self.rules == CAREFUL else CAREFUL
        elif event == "partial load":
            self.records = [r for r in self.records if r.source == "web" or self.rng.random() < 0.2]
        else:
            self.records, self.rules = self.rng.choice(self.states[-3:-1] or self.states)
        self.schedule.project.rules("person", self.rules)
        self.schedule.load(self.records)
        if "killed" in event:
            self.kill()
        self.finish(event)
        self.schedule.requests = []

    def kill(self):
        """Spark runs inside the process of the tests, so there is none to kill."""
        self.schedule.project.compile()
        release_database()
        for role in [] if ENGINE == "spark" else ["erased", self.rng.choice(LATER_ROLES)]:
            place = [self.schedule.project.root, f"person__{role}", str(self.rng.randrange(25))]
            command = [sys.executable, "-m", "tests.nights.killing", *place]
            assert subprocess.run(command, cwd=REPOSITORY, check=False).returncode == -signal.SIGKILL

    def finish(self, event):
        golden = self.seen["nights"] and "killed" not in event and self.schedule.snapshot()
        if failures := self.schedule.project.failures():
            assert event in ("rule change", "partial load", "undo"), failures
            assert self.schedule.snapshot() == golden
            self.seen["stopped"] += 1
            self.schedule.accept("\n".join(failures.values()))
        self.seen["nights"] += 1
        self.check()

    def check(self):
        ids = self.schedule.ids
        # A record that was away is erased with the entity that it was last part of.
        away = {r.id for r in self.records} - ids.keys() - self.erased
        for record in away:
            earlier = self.histories[household(record)].past
            assert any(night.get(record, 0) == night.get(other) for night in earlier for other in self.erased)
        self.erased |= away
        assert grouped(ids) == self.entities()
        assert set(self.schedule.project.golden("person")) == set(ids.values())
        for home, history in self.histories.items():
            history.erased = self.erased
            history.add({record: key for record, key in ids.items() if household(record) == home})
        if self.erased:
            assert self.schedule.tables_holding(*self.erased, *(f"Name{r[-3:]}" for r in self.erased)) == []
        self.ids = ids


@pytest.mark.engines
@pytest.mark.parametrize("seed", SEEDS)
def test_no_night_does_lasting_damage(project, seed):
    year = Year(project, seed)
    for event in ["edits", *year.rng.sample(EVENTS, len(EVENTS))]:
        year.night(event)
    year.records, year.rules, year.states = *year.states[1], []
    year.night("undo")
    assert year.seen["stopped"]
    assert sum(history.undone for history in year.histories.values())
