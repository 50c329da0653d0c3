"""History, changes and ids come through dbt's flags, edited fields, dead runs and other targets."""

import shutil

import pytest

from tests.watching.scenario import COLUMNS, PEOPLE, RULES, changes, edited, replayed, run

WATCHED = RULES + "incremental: true\nhistory: true\nmonitor: {sources: [sheet], on_new_drift: error}\n"
LATER = edited(PEOPLE, "admin", "1", seats=9)
UPDATE = [("ann", "updated", "seats", "1", "9")]


@pytest.fixture
def watched(project):
    project.rules("person", WATCHED)
    run(project, PEOPLE)
    return project


def stored(project):
    return [sorted(project.rows(f"person__{name}"), key=str) for name in ("history", "changes", "journal")]


def test_no_change_a_full_refresh_and_empty_leave_it_as_it_is(watched):
    before = stored(watched)
    for flags in (
        ["--full-refresh"],
        ["--empty", "--select", "person__golden"],
        ["--select", "person__journal+"],
    ):
        watched.run(*flags)
        assert stored(watched) == before, flags
    watched.run("--empty")
    for model in ("person__volumes", "person__journal"):
        assert "last built with --empty" in watched.failures("--select", f"{model}+")[model]
    watched.run()
    assert stored(watched) == before
    assert len(watched.golden("person")) == 3


def test_fields_can_be_dropped_added_and_retyped(watched):
    watched.rules(
        "person", WATCHED.replace("name: text, ", "").replace("seats: integer", "seats: text, id: text")
    )
    watched.run()
    assert {change[1:3] for change in changes(watched)[1]} == {("updated", "name"), ("updated", "id")}
    watched.rules("person", WATCHED)
    watched.run()
    versions = sorted(
        (row for row in watched.rows("person__history") if row["entity_id"] == "bo"),
        key=lambda row: row["valid_from"],
    )
    assert [(row["name"], row["seats"]) for row in versions] == [("Bo", 2), (None, 2), ("Bo", 2)]


def test_a_run_killed_after_any_model_is_caught_up_with(watched):
    for seats, last in enumerate(["records", "golden", "lineage", "journal"], start=10):
        run(watched, edited(PEOPLE, "admin", "1", seats=seats), "--select", f"+person__{last}")
        watched.run()
        assert (
            watched.lineage("person")["ann", "seats"]["value"]
            == replayed(watched)["ann"]["seats"]
            == str(seats)
        )
    assert [len(each) for each in changes(watched)[1:]] == [1] * 4


def test_a_run_killed_inside_a_model_is_caught_up_with(watched):
    """What a warehouse with no transactions is left with: half an update, and a log between two names."""
    schema = watched.schema
    watched.query(f"create table {schema}.person__golden__touched as select 'bo' as entity_key")
    watched.query(f"delete from {schema}.person__golden where entity_id = 'bo'")
    watched.query(f"alter table {schema}.person__journal rename to person__journal__next")
    run(watched, LATER)
    assert sorted(watched.golden("person")) == ["ann", "bo", "cy"]
    assert changes(watched)[1:] == [UPDATE]


def test_switching_incremental_off_and_on_leaves_nothing_stale(watched):
    watched.rules("person", WATCHED.replace("incremental: true", ""))
    run(watched, LATER)
    watched.rules("person", WATCHED)
    run(watched, PEOPLE)
    assert watched.golden("person")["ann"]["seats"] == 1


def test_a_ci_run_under_defer_writes_only_to_its_own_target(watched, tmp_path):
    before = stored(watched)
    watched.cli("run", "--select", "people")
    state = shutil.copytree(watched.root / "target", tmp_path / "state")
    watched.dbt("clone", "--state", str(state), "--target", "ci", "--select", "person__journal")
    run(
        watched,
        LATER,
        "--target",
        "ci",
        "--defer",
        "--state",
        str(state),
        "--select",
        "people",
        "person__records+",
    )
    assert stored(watched) == before
    in_ci = watched.query(f"select change from {watched.schema}_ci.person__changes where change <> 'created'")
    assert in_ci == [{"change": "updated"}]


@pytest.mark.parametrize(
    ("edit", "message"),
    [("recorded_at = '9999'", "Another run wrote"), ("format_version = 3", "newer survivorship")],
)
def test_an_overlapping_run_or_a_newer_format_is_not_written_over(watched, edit, message):
    watched.query(f"update {watched.schema}.person__journal set {edit}")
    watched.table("people", COLUMNS, LATER)
    assert message in watched.failures()["person__journal"]
    assert len(changes(watched)) == 1


def test_an_empty_source_stops_the_run_until_it_is_allowed(watched):
    watched.table("people", COLUMNS, [row for row in PEOPLE if row[0] == "admin"])
    message = watched.failures()["person__volumes"]
    assert "Source sheet is empty" in message
    assert len(watched.golden("person")) == 3
    watched.run("--vars", "survivorship_allow_empty: person")
    assert changes(watched)[1] == [("cy", "removed", None, None, None)]


def test_new_drift_fails_one_build(watched):
    watched.table("people", COLUMNS, LATER)
    assert list(watched.failures(command="build")) == ["no_new_drift_person"]
    assert watched.failures(command="build") == {}


def test_a_retyped_field_retypes_the_incremental_table(watched):
    watched.rules("person", WATCHED.replace("seats: integer", "seats: text"))
    watched.run()
    assert watched.golden("person")["ann"]["seats"] == "1"
    assert len(changes(watched)) == 1
