"""After an erasure, or once `keep_days` have passed, no table that we made holds the values."""

import pytest

from tests.files.workbooks import workbook
from tests.watching.scenario import COLUMNS, PEOPLE, RULES, changes, edited, run

REQUEST = {"source": "text", "record_id": "text"}
MATCHED = """
records: {ref: people, source_column: source, id: id}
fields: {name: text, email: {type: text, valid: "email like '%.example'"}, seats: integer}
identity: {match: [{name: name, same: [name], compare: [{field: name, nicknames: true}]}]}
history: true
erasures: {ref: requests}
monitor: {sources: [admin]}
"""


def tables_holding(project, *values):
    listed = project.query(
        f"select table_name from information_schema.tables where lower(table_schema) = '{project.schema}'"
    )
    ours = [row["table_name"] for row in listed if row["table_name"].startswith("person__")]
    assert ours
    return [name for name in ours if any(value in str(project.rows(name)) for value in values)]


@pytest.mark.parametrize("runs_before", [0, 1])
def test_a_matched_person_is_erased_and_stays_out(project, runs_before):
    people = [*PEOPLE, ("web", "7", None, "Bo", "bo at home", 5)]
    project.rules("person", MATCHED)
    project.table("requests", REQUEST, [])
    for _ in range(runs_before):
        run(project, people)
        assert len(tables_holding(project, "'Bo'", "bo at home")) > 8
    project.table("requests", REQUEST, [("admin", "2")])
    run(project, people)
    assert tables_holding(project, "'Bo'", "stale@b.example", "bo at home") == []
    project.table("requests", REQUEST, [])
    project.run("--full-refresh")
    assert tables_holding(project, "'Bo'", "stale@b.example", "bo at home") == []
    assert sorted(row["name"] for row in project.golden("person").values()) == ["Ann", "Cy"]


@pytest.mark.parametrize("named", [True, False])
def test_an_erased_person_leaves_the_table_that_holds_a_workbook(project, named):
    rows = [["Clients"], ["id", "key", "name"], [1, "ann", "Ann"], [2, "bo", "Bo"], [3, "bo", "Bobby"]]
    rows += [[4, "cy", "Closed"]] if named else []
    (project.root / "people.xlsx").write_bytes(workbook(People=rows, Notes=[["Bobby moved"]]))
    records = {"file": "people.xlsx", "entity_id": "key", "where": "name <> 'Closed'"}
    rules = {"sources": {"crm": records | ({"id": "id"} if named else {})}, "fields": {"name": "text"}}
    project.rules("person", rules | {"erasures": {"ref": "requests"}})
    project.table("requests", REQUEST, [])
    project.run()
    assert "person__source_crm_sheet" in tables_holding(project, "Bobby")
    (bo,) = (row["record_id"] for row in project.rows("person__records") if row["name"] == "Bo")
    project.table("requests", REQUEST, [("crm", bo), ("crm", "4")])
    for selection in ([], [], ["--select", "person__records+"]):
        project.run(*selection)
        assert tables_holding(project, "'Bo'", "Bobby", "Closed") == []
        assert project.golden("person") == {"ann": {"name": "Ann"}}


def test_a_record_that_was_once_taken_for_someone_else_leaves_their_past_too(project):
    project.rules("person", RULES + "history: true\nerasures: {ref: requests}")
    project.table("requests", REQUEST, [])
    run(project, [*PEOPLE, ("admin", "4", "cy", "Secret", None, None)])
    project.table("requests", REQUEST, [("admin", "4")])
    run(project, [*PEOPLE, ("admin", "4", "di", "Secret", None, None)])
    assert tables_holding(project, "Secret") == []
    assert [row["name"] for row in project.rows("person__history") if row["entity_id"] == "cy"] == ["Cy"]
    project.table("requests", REQUEST, [("amdin", "1")])
    assert "source amdin, record 1" in project.failures()["person__erasing"]


def test_keep_days_forgets_old_versions_and_keeps_the_current_ones(project):
    project.rules("person", RULES + "history: {keep_days: 1}")
    run(project, PEOPLE)
    run(project, edited(edited(PEOPLE[:-1], "admin", "1", email="new@a.example"), "sheet", "1", email=None))
    assert tables_holding(project, "ann@a.example", "Cy") != []
    for log in ("journal", "runs"):
        project.query(f"update {project.schema}.person__{log} set run_at = '2000' || substring(run_at, 5)")
    project.run()
    assert tables_holding(project, "ann@a.example", "Cy") == []
    assert sorted(row["entity_id"] for row in project.rows("person__history")) == ["ann", "bo"]
    assert changes(project)[-1] == [("ann", "updated", "email", None, "new@a.example")]


def test_a_later_erasure_spares_what_an_earlier_one_left_and_survives_edited_rules(project):
    watched = RULES + "erasures: {ref: requests}\n"
    project.rules("person", watched + "history: true\nmonitor: {sources: [admin]}")
    project.table("requests", REQUEST, [])
    run(project, [*PEOPLE, ("admin", "4", "cy", "Secret", None, None)])
    project.table("requests", REQUEST, [("admin", "4")])
    run(project, [*PEOPLE, ("admin", "4", "di", "Secret", None, None)])
    project.run()
    assert [(row["entity_id"], row["status"]) for row in project.rows("person__drift")] == [("cy", "ongoing")]

    project.rules("person", watched + "key: person_id")
    project.table("requests", REQUEST, [("admin", "2")])
    project.run()
    assert tables_holding(project, "'Bo'", "stale@b.example") == []
    assert sorted(row["name"] for row in project.rows("person__golden__2")) == ["Ann", "Cy"]
    assert [row["name"] for row in project.rows("person__history") if row["entity_id"] == "cy"] == ["Cy"]


def test_an_erased_key_keeps_new_records_out_but_never_takes_a_stranger_along(project):
    project.rules("person", RULES + "erasures: {ref: requests}")
    project.table("requests", REQUEST, [("admin", "2")])
    run(project, PEOPLE)
    run(project, [*PEOPLE, ("admin", "9", "bo", "Bo", None, None)])
    assert tables_holding(project, "'Bo'") == []
    project.table("people", COLUMNS, edited(PEOPLE, "sheet", "3", person="bo"))
    assert "stable_ids" in project.failures()["person__erasing"]
    run(project, PEOPLE)
    assert sorted(project.golden("person")) == ["ann", "cy"]
