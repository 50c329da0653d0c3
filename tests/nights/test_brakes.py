"""What stops a run, what does not, and how a stop is accepted."""

import re

import pytest

from tests.nights.schedule import KEYED, MATCHED, Record, Schedule, crowd, edited, without

PEOPLE = [*crowd(100), *crowd(60, "web", start=70)]
TWINS = [Record("crm", "t1", "Tam", "twins@ex.com"), Record("web", "t2", "Tim", "twins@ex.com")]
PARTIAL = [*crowd(10), *crowd(60, "web", start=70)]


def test_ordinary_nights_and_growth_pass(project):
    nights = Schedule(project).run(PEOPLE)
    churned = [*without(PEOPLE, *(f"c00{n}" for n in range(9))), *crowd(300, start=200)]
    for number in range(10, 15):
        churned = edited(churned, f"c0{number}", email=f"p0{number + 10}@ex.com")
    nights.run(churned).run(PEOPLE[:-8] + crowd(300, start=200))
    assert nights.rows("brakes") == []


def test_small_data_trips_no_limit(project):
    nights = Schedule(project).run([*crowd(19), *crowd(1, "web")])
    assert len(nights.run([*crowd(1), *crowd(1, "web")]).names) == 1


def test_an_acceptance_holds_for_one_run_and_the_ids_come_back(project):
    nights = Schedule(project).run(PEOPLE)
    ids, message = nights.ids, nights.stop(PARTIAL)
    assert "Source crm lacks 90 of its 100 records, and now has 10. The limit is 20%." in message
    assert "60 of 130 entities would be removed. The limit is 10%." in message
    for selection in ("person__golden+", "person__crosswalk", "person__ids+", "person__journal"):
        assert "is stopped" in nights.stop(None, "--select", selection)

    acceptance = re.search("--vars '(.*)'", message)[1]
    welded = [record._replace(phone="1") if record.id < "w100" else record for record in PARTIAL]
    project.rules("person", MATCHED.replace("{same: phone}", "{same: phone, max_names: unlimited}"))
    assert "person/1/lost+merged+source'" in nights.stop(welded, "--vars", acceptance)
    assert len(nights.run(PARTIAL, "--vars", acceptance).names) == 70
    nights.run(None, "--select", "person__golden+")
    assert {row["name"] for row in nights.rows("marks") if row["kind"] == "accepted"} == {"lost", "source"}
    assert nights.run(PEOPLE).ids == ids
    assert "is stopped" in nights.stop(PARTIAL, "--vars", acceptance)


def test_a_rule_that_merges_everybody_stops_and_can_be_undone(project):
    people = [record._replace(phone=f"city {n % 17}") for n, record in enumerate(crowd(150))]
    careful = MATCHED.replace(", {same: phone}", "")
    nights = Schedule(project, careful).run([*people, *crowd(1, "web")])
    ids = nights.ids
    project.rules("person", MATCHED)
    message = nights.stop()
    assert "133 of 150 entities would lose their key" in message
    assert len(nights.accept(message).names) == 17
    project.rules("person", careful)
    message = nights.stop()
    assert "133 parts would be split off" in message
    assert (nights.accept(message).ids, nights.redirects) == (ids, {})


def test_limits_can_be_moved_and_trial_runs_and_development_targets_pass(project):
    nights = Schedule(project).run(PEOPLE)
    stored = nights.snapshot()["ids"]
    nights.run(PARTIAL, "--sample", "3 days").run(PARTIAL, "--empty")
    assert nights.snapshot()["ids"] == stored
    project.rules("person", MATCHED + "brakes: {least_count: 1, max_lost_percent: 0, off_in: ci}")
    assert "1 of 130 entities" in nights.run(PEOPLE).stop(PEOPLE[1:])
    project.rules("person", MATCHED + "brakes: {max_lost_percent: 50, max_source_loss_percent: 90}")
    nights.run(PARTIAL).run(PEOPLE)
    project.rules("person", MATCHED + "brakes: {off_in: dev}")
    assert len(nights.run(crowd(1)).names) == 1


@pytest.mark.parametrize("keys", ["incremental: true", "brakes: {}"])
def test_entities_with_given_keys_have_brakes_too(project, keys):
    nights = Schedule(project, KEYED.partition("history")[0] + keys).run(PEOPLE)
    assert "the keys p010@ex.com, p069@ex.com." in nights.stop(PARTIAL)
    renumbered = [record._replace(email=f"x{record.email}") for record in PEOPLE]
    assert "130 of 130 entities would lose their key" in nights.stop(renumbered)
    # Nothing that is stored depends on these ids.
    nights.run([record._replace(id=f"load2-{record.id}") for record in PEOPLE])


def test_turning_stable_ids_off_stops_the_run(project):
    nights = Schedule(project).run(PEOPLE)
    project.rules("person", MATCHED.replace("  decisions:", "  stable_ids: false\n  decisions:"))
    message = nights.stop()
    assert "all 130 entities would get other keys" in message
    assert nights.accept(message).run().ids["c001"] == "crm:c001"


def test_a_decision_that_goes_missing_stops_the_run_unless_it_was_taken_back(project):
    nights = Schedule(project)
    nights.decisions = [("web", "t2", "crm", "t1", "distinct"), ("crm", "c000", "crm", "c001", "match")]
    nights.run([*TWINS, *crowd(2)])
    rulings, nights.decisions = nights.decisions, []
    assert "2 of a steward's decisions" in nights.stop()
    project.rules("person", MATCHED.replace("  decisions: {ref: decisions}\n", ""))
    assert "2 of a steward's decisions" in nights.stop()
    project.rules("person", MATCHED)
    nights.decisions = [("crm", "t1", "web", "t2", None), rulings[1]]
    assert nights.run().ids["t1"] == nights.ids["t2"]
    nights.decisions = []
    nights.accept(nights.stop())
    assert nights.run().ids["c000"] != nights.ids["c001"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("drop table {}__ids", 'person__ids" is missing'),
        ("delete from {}__ids where run_number > 1", 'person__ids" has lost rows'),
        ("drop table {}__journal", 'person__journal" is missing'),
        ("delete from {}__journal", 'person__journal" has lost rows'),
        ("drop table {}__erased", 'person__erased" is missing'),
        ("drop table {}__runs", 'person__runs" is missing'),
    ],
)
def test_a_stored_table_that_is_lost_stops_the_run(project, damage, message):
    nights = Schedule(project)
    nights.requests = [("crm", "c000")]
    nights.run([*crowd(3, start=5), *crowd(1), *crowd(1, "web", start=9)])
    ids = nights.run([*crowd(8), *crowd(1, "web", start=9)]).run().ids
    project.query(damage.format(f"{project.schema}.person"))
    stop = nights.stop(None, "--full-refresh")
    assert message in stop
    assert nights.accept(stop).run().ids == ids
    assert nights.tables_holding("Name000") == []
