"""A new name for a source, an entity, a schema or an id either stops, or carries everything over."""

import pytest

from survivorship.errors import UserError
from tests.nights.schedule import MATCHED, Schedule, crowd

PEOPLE = [*crowd(6), *crowd(3, "web", start=5)]
CORRECTION = dict.fromkeys(["source", "record_id", "field", "action", "value", "made_at", "expires"], "text")


@pytest.fixture
def nights(project):
    """Name001 is erased, and the request has been deleted."""
    schedule = Schedule(project)
    schedule.requests = [("crm", "c001")]
    schedule.run(PEOPLE).requests = []
    return schedule


def test_a_renamed_source(nights):
    ids, project = nights.ids, nights.project
    project.rules("person", MATCHED.replace("  crm:", "  erp:"))
    message = nights.stop()
    assert (
        "Source crm is empty, and had 5 records. If it has another name now, give it `renamed_from`"
        in message
    )

    project.table("fixes", CORRECTION, [("crm", "c000", "name", "set", "Fixed", None, None)])
    project.rules(
        "person", MATCHED.replace("  crm: {", "  erp: {renamed_from: crm, ") + "corrections: {ref: fixes}"
    )
    assert nights.run().ids == ids
    assert "Fixed" in nights.names
    assert {row["change"] for row in nights.rows("changes")} == {"created", "updated"}
    nights.requests = [("crm", "c002"), ("erp", "c003")]
    assert nights.run().tables_holding("Name001", "Name002", "Name003", "c002", "c003") == []

    project.rules("person", MATCHED.replace("  crm:", "  erp:"))
    nights.requests = []
    assert "is stopped" in nights.stop()


def test_a_source_that_the_data_renames(project):
    rules = "records: {ref: people, source_column: source, id: id%s}\n" + MATCHED[MATCHED.index("fields") :]
    nights = Schedule(project, rules % "")
    nights.requests = [("crm", "c001")]
    ids = nights.run(PEOPLE).ids
    assert "Source crm is empty" in nights.stop(
        [r._replace(source=r.source.replace("crm", "erp")) for r in PEOPLE]
    )
    project.rules("person", rules % ", renamed_from: {erp: crm}")
    assert nights.run().ids == ids


@pytest.mark.parametrize("form", ["lower(id)", "upper(id)"])
def test_ids_in_another_form(nights, form):
    ids = nights.ids
    message = nights.stop([r._replace(id=r.id.upper()) if r.source == "crm" else r for r in PEOPLE])
    assert "In source crm, 5 ids are spelled in another way" in message
    assert "1 new records have the id of an erased one" in message
    nights.project.rules("person", MATCHED.replace("  crm: {", f"  crm: {{id_form: {form}, "))
    nights.requests = [("crm", "C002")]
    assert {record.lower(): key for record, key in nights.run().ids.items()} | {"c002": ids["c002"]} == ids
    assert nights.tables_holding("Name001", "Name002") == []


def test_ids_that_differ_by_case_alone_are_usual_in_some_sources(project):
    people = [r._replace(id=name) for r, name in zip(crowd(4), ["a0R", "a0r", "a0S", "a0s"], strict=True)]
    web = crowd(1, "web")
    assert len(Schedule(project).run([*people[:3], *web]).run([*people[:2], people[3], *web]).names) == 3


def test_an_erasure_reaches_the_past_under_an_old_spelling(nights):
    respelled = [r._replace(id="C002") if r.id == "c002" else r for r in PEOPLE]
    nights.accept(nights.stop(respelled))
    nights.requests = [("crm", "C002")]
    assert nights.run().tables_holding("Name002") == []


def test_a_renamed_entity(nights):
    project, ids, changes = nights.project, nights.ids, nights.rows("changes")
    (project.root / "rules/person.yml").unlink()
    project.rules("human", MATCHED)
    with pytest.raises(
        UserError, match=r"person has no rule file any more(?s:.*)renamed_from: \{entity: person\}"
    ):
        project.compile()
    project.rules("human", MATCHED + "renamed_from: {entity: person}")
    nights.entity = "human"
    assert nights.run(None, "--empty").run().ids == ids
    assert sorted(map(str, nights.rows("changes"))) == sorted(map(str, changes))
    assert project.cli("rollback", "human", "--stage", "golden", "--to", "1").exit_code == 0

    project.rules("human", MATCHED)
    nights.requests = [("crm", "c002")]
    assert nights.run().tables_holding("Name001", "Name002", "c002") == []
    assert "person__golden" in nights.tables_holding("Name003")

    (project.root / "rules/human.yml").unlink()
    project.rules("person", MATCHED)
    assert project.cli("compile", "--forget", "human").exit_code == 0
    nights.entity = "person"
    assert "were moved to human" in nights.stop()
    project.rules("person", MATCHED + "renamed_from: human")
    assert nights.run().ids | {"c002": ids["c002"]} == ids


@pytest.mark.parametrize("written_in", ["rules", "project"])
def test_another_schema(nights, written_in):
    project, ids, config = nights.project, nights.ids, "config: {schema: mdm}\n"
    if written_in == "project":
        settings = (project.root / "dbt_project.yml").read_text()
        project.write("dbt_project.yml", settings + "models: {scratch: {survivorship: {+schema: mdm}}}")
        config = ""
    project.rules("person", MATCHED + config)
    with pytest.raises(UserError, match=r'renamed_from: \{schema: ""\}'):
        project.compile()
    project.rules("person", MATCHED + config + 'renamed_from: {schema: ""}')
    nights.schema, nights.requests = f"{project.schema}_mdm", [("crm", "c002")]
    assert nights.run().ids | {"c002": ids["c002"]} == ids
    for schema in (project.schema, nights.schema):
        assert nights.tables_holding("Name001", "Name002", schema=schema) == []


def test_nothing_is_moved_over_stored_data(nights):
    project = nights.project
    (project.root / "rules/person.yml").unlink()
    project.rules("human", MATCHED)
    project.cli("compile", "--forget", "person")
    nights.run()
    project.rules("human", MATCHED + "renamed_from: person")
    assert "hold stored data, so nothing was moved" in nights.stop()


def test_an_erasure_reaches_the_tables_of_earlier_aliases(nights):
    for alias in ("dim_person", "people_now", "dim_human"):
        nights.project.rules("person", MATCHED + f"config: {{golden: {{alias: {alias}}}}}")
        nights.run()
    assert {"person__golden", "person__golden__1", "dim_person__2"} < set(nights.tables_holding("Name002"))
    # A table that is now somebody's own model is not ours to purge.
    nights.project.table("people_now", {"key": "text"}, [(nights.ids["c002"],)])
    nights.requests = [("crm", "c002")]
    assert (
        nights.run(None, "--select", "people_now")
        .run(None, "--exclude", "people_now")
        .tables_holding("Name002")
        == []
    )
    assert len(nights.project.rows("people_now")) == 1


def test_an_id_form_that_changes_stored_ids_brings_nobody_back(nights):
    ids, prefixed = nights.ids, [r._replace(id=f"CRM-{r.id}") if r.source == "crm" else r for r in PEOPLE]
    to_new, to_old = "\"'CRM-' || replace(id, 'CRM-', '')\"", "\"replace(id, 'CRM-', '')\""
    nights.project.rules("person", MATCHED.replace("  crm: {", f"  crm: {{id_form: {to_new}, "))
    message = nights.stop(prefixed)
    assert "The `id_form` changes 5 stored ids of source crm" in message
    nights.project.rules("person", MATCHED.replace("  crm: {", f"  crm: {{id_form: {to_old}, "))
    assert nights.run().ids == ids

    nights.project.rules("person", MATCHED.replace("  crm: {", f"  crm: {{id_form: {to_new}, "))
    nights.requests = [("crm", "c001")]
    assert nights.accept(nights.stop()).run().tables_holding("Name001") == []


def test_an_id_form_keeps_out_a_record_that_was_erased_as_it_is_written(project):
    nights = Schedule(project)
    nights.requests = [("crm", "Ann@Ex.com")]
    nights.run([*PEOPLE, crowd(1, start=9)[0]._replace(id="Ann@Ex.com")]).requests = []
    project.rules("person", MATCHED.replace("  crm: {", "  crm: {id_form: lower(id), "))
    assert nights.run().tables_holding("Name009", "ann@ex.com") == []


def test_an_erasure_reaches_an_old_table_that_has_the_person_under_a_retired_id(project):
    bare = MATCHED.partition("history")[0]
    nights = Schedule(project, bare).run(PEOPLE)
    project.rules("person", bare + "config: {golden: {alias: dim_person}}")
    nights.run([r._replace(email="p000@ex.com") if r.id == "c002" else r for r in PEOPLE])
    project.rules("person", MATCHED + "config: {golden: {alias: dim_person}}")
    nights.requests = [("crm", "c002")]
    assert nights.run().tables_holding("Name002") == []
