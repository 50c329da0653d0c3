"""One entity through a run of bad nights, on every warehouse. Each test starts where the one before ended."""

import pytest

from tests.nights.schedule import KEYED, MATCHED, Record, Schedule, crowd, edited, without

pytestmark = pytest.mark.engines

ACME = [Record("crm", f"acme{n}", "Acme", "acme@ex.com", "111") for n in range(4)]
BOLT = [Record("crm", f"bolt{n}", "Bolt", "bolt@ex.com", "222") for n in range(8)]
TWINS = [Record("crm", "twin1", "Tam", "twins@ex.com"), Record("web", "twin2", "Tim", "twins@ex.com")]
SECRET = [
    Record("web", "sue@secret.example", "Sue Secret", "s@ex.com"),
    Record("crm", "s1", "Sue S.", "s@ex.com"),
]
USUAL = [*ACME, *BOLT, *TWINS, *SECRET, *crowd(30), *crowd(30, "web", start=5)]
BRIDGE = Record("web", "bridge", "Acme", "acme@ex.com", "222")
RULING = ("crm", "twin1", "web", "twin2", "distinct")


@pytest.fixture(scope="module")
def nights(shared_project):
    schedule = Schedule(shared_project)
    schedule.decisions = [RULING, ("web", "sue@secret.example", "crm", "c000", "distinct")]
    schedule.first_ids = schedule.run(USUAL).ids
    return schedule


def test_a_partial_load_and_lost_decisions_stop_the_run(nights):
    decisions, nights.decisions = nights.decisions, []
    message = nights.stop([r for r in USUAL if not r.id.startswith(("c01", "c02", "w01", "w02"))])
    nights.decisions = decisions
    assert "Source crm lacks 20 of its 44 records" in message
    assert "20 of 40 entities would be removed" in message
    assert "1 of a steward's decisions are no longer listed" in message
    assert f"the keys {nights.first_ids['c010']}, {nights.first_ids['c029']}." in message
    assert "survivorship_accept: person/1/lost+rulings+source'" in message
    assert "Name0" not in message


def test_a_request_that_would_take_a_false_merge_stops_the_run(nights):
    nights.requests = [("crm", "acme0")]
    assert "One request would erase 13 records" in nights.stop([*USUAL, BRIDGE])
    nights.requests = []


def test_a_merge_that_comes_undone_gives_each_part_its_id_back(nights):
    acme, bolt = nights.first_ids["acme0"], nights.first_ids["bolt0"]
    assert nights.run([*USUAL, BRIDGE]).redirects == {bolt: acme}
    assert nights.run(USUAL).ids == nights.first_ids
    assert nights.redirects == {}


def test_an_erasure_leaves_no_value_and_no_id_and_shows_its_outcome(nights):
    nights.requests = [("crm", "s1", "ticket 1"), ("crm", "C001", "ticket 2")]
    nights.run()
    assert nights.tables_holding("Sue", "secret.example", "'s@ex.com") == []
    assert nights.outcomes == [("erased", 2, "ticket 1", None), ("matched_nothing", 0, "ticket 2", "C001")]
    assert nights.ids == {
        r: key for r, key in nights.first_ids.items() if r not in ("s1", "sue@secret.example")
    }


def test_a_lost_log_stops_the_run_and_accepting_it_keeps_the_ids(nights):
    ids = nights.ids
    nights.project.execute(f"drop table {nights.schema}.person__redirects")
    nights.project.execute(f"drop table {nights.schema}.person__ids")
    message = nights.stop([*USUAL, *crowd(1, start=90)])
    assert "person__ids" in message
    assert "is missing" in message
    after = nights.accept(message).ids
    assert after.pop("c090") > max(nights.first_ids.values())
    assert after == ids


def test_everything_is_renamed_and_an_unnamed_record_is_released(nights):
    ids, versions = nights.ids, len(nights.rows("history"))
    (nights.project.root / "rules" / "person.yml").unlink()
    renamed = MATCHED.replace("  crm: {", "  erp: {renamed_from: crm, id_form: lower(id), ")
    nights.project.rules("human", renamed + "renamed_from: person")
    nights.requests = []
    nights.entity, nights.releases = "human", [("web", "sue@secret.example"), ("erp", "s1")]
    after = nights.run(
        [r._replace(id=r.id.upper()) if r.source == "crm" else r for r in nights.records[:-1]]
    ).ids
    assert after.pop("sue@secret.example") > ids.pop("c090")
    assert after == ids
    assert len(nights.rows("history")) == versions + 1
    assert nights.tables_holding("Sue S.") == []


def test_entities_that_come_with_their_keys(project):
    people = [*SECRET, *crowd(25)]
    nights = Schedule(project, KEYED).run(people)
    assert "22 of 26 entities would be removed" in nights.stop(people[:5])
    nights.requests = [("crm", "s1")]
    nights.run(without(edited(people, "c001", name="Changed"), "s1"))
    nights.run([*people, Record("web", "new", "Sue Again", "s@ex.com")])
    assert nights.tables_holding("Sue", "secret.example", "'s@ex.com") == []
    assert nights.outcomes == [("erased", 2, None, None), ("erased_under_key", 1, None, None)]
