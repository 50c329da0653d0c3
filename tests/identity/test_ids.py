"""Stable ids and redirects, over several runs."""

import random
from collections import Counter

import pytest

from tests.harness import Project
from tests.identity.promises import Nights
from tests.identity.support import grouped, keys, text_columns

RULES = """
records: {ref: people, id: id}
fields: {email: text}
identity: {match: [{same: email}]}
"""


def load(project, emails, *options):
    """Runs on records with these emails. Gives each record's id, and the redirects."""
    project.table("people", text_columns("id email"), list(emails.items()))
    project.run("--select", "+person__crosswalk", "person__redirects", *options)
    redirects = {row["retired_id"]: row["entity_id"] for row in project.rows("person__redirects")}
    return keys(project, "person"), redirects


def most_of(members, place_of):
    """Where most of the members are, then where the lowest is."""
    places = Counter(place_of[member] for member in sorted(members) if member in place_of)
    return max(places, key=places.get, default=None)


@pytest.mark.engines
def test_ids_follow_random_merges_and_splits(project):
    choose, emails, nights, retired = random.Random(3), {}, Nights(), {}
    project.rules("person", RULES + "brakes: {off_in: dev}")
    loads = []
    for run in range(3):
        emails = emails | {f"r{choose.randrange(100)}_{run}": None for _ in range(20 if run else 120)}
        emails = {
            r: email if email and choose.random() < 0.6 else f"e{choose.randrange(60)}"
            for r, email in emails.items()
        }
        loads.append(emails)
    for emails in [*loads, loads[1]]:
        before = nights.past[-1] if nights.past else {}
        ids, redirects = load(project, emails)
        assert grouped(ids) == grouped(emails)
        nights.add(ids)
        retired |= {before[min(members)]: members for members in grouped(before) if members & ids.keys()}
        retired = {old: members for old, members in retired.items() if old not in ids.values()}
        if len(nights.past) <= len(loads):
            assert redirects == {old: most_of(members, ids) for old, members in retired.items()}
        assert not redirects.keys() & set(ids.values())
    assert len(retired) > 10
    assert nights.undone > 10


def test_records_that_leave_and_return(project):
    project.rules("person", RULES)
    first, _ = load(project, {"a": "1", "b": "2", "c": "3", "d": "4", "x": "5", "y": "5", "z": "6"})
    ids, redirects = load(project, {"a": "1", "b": "2", "c": "2", "y": "5", "new": "7"})
    assert redirects == {first["c"]: first["b"]}
    assert ids["new"] not in first.values()

    # The duplicate c is deleted, and its survivor is merged in turn. x comes back, no longer like y.
    ids, redirects = load(project, {"a": "1", "b": "1", "d": "4", "x": "8", "y": "5"})
    assert redirects == {first["c"]: first["a"], first["b"]: first["a"]}
    assert (ids["d"], ids["y"]) == (first["d"], first["y"])
    assert ids["x"] not in first.values()

    ids, redirects = load(project, {"y": "5", "z": "5"})
    assert ids == {"y": first["y"], "z": first["y"]}
    assert redirects == {first["c"]: None, first["b"]: None, first["z"]: first["y"]}


def test_ids_outlast_refreshes_trial_runs_failures_and_new_rules(tmp_path):
    project, emails = Project(tmp_path), {"m": "1", "n": "2", "o": "2"}
    project.rules("person", RULES)
    first, _ = load(project, emails)
    emails |= {"a": "3"}
    assert load(project, emails, "--empty") == ({}, {})
    assert load(project, emails, "--sample", "3 days")[0] == first | {"a": "-1"}

    project.run("--select", "+person__ids")  # and dies before the crosswalk
    log = project.rows("person__ids")
    ids, _ = load(project, emails, "--full-refresh")
    assert ids == first | {"a": "1000000003"}
    assert project.rows("person__ids") == log

    project.rules(
        "person",
        RULES.replace("{same: email}", "{name: address, same: email}") + "key: {name: nr, type: integer}",
    )
    project.run(command="build")
    assert keys(project, "person", "nr") == {record: int(key) for record, key in ids.items()}
