"""The generated models as dbt sees them: tests, docs, configs, flags and guards."""

import pytest

from survivorship.errors import UserError
from tests.harness import Project

TRICK = "{{ exceptions.raise_compiler_error('ran') }} {% endmacro %} {# '\"\\"
RULES = {
    "description": TRICK,
    "key": "order",
    "sources": {
        "crm": {"source": ["app", "people"], "id": "id", "entity_id": "person", "columns": {"name": "name"}},
        TRICK: {"ref": "people", "id": "id", "entity_id": "person", "columns": {TRICK: "name || '{{ x }}'"}},
    },
    "fields": {"name": "text", TRICK: {"type": "text", "description": TRICK, "null_values": [TRICK]}},
    "config": {
        "tags": ["mdm"],
        "meta": {"owner": TRICK},
        "access": "public",
        "lineage": {"materialized": "view"},
    },
}
CONTRACTED = """
records: {ref: people, id: id, entity_id: person, columns: {Full Name: name, seats: id, tags: name}}
fields: {Full Name: text, seats: integer, tags: text}
survivorship:
  - {field: seats, strategy: aggregate, function: avg}
  - {field: tags, strategy: aggregate}
config: {contract: {enforced: true}, schema: mdm}
"""
UNIT_TEST = """
unit_tests:
  - name: seats_are_averaged
    model: contracted__golden
    given:
      - input: ref('contracted__records')
        rows:
          - {entity_id: a, source: records, record_id: x, seats: 1}
          - {entity_id: a, source: records, record_id: y, seats: 2}
    expect: {rows: [{entity_id: a, seats: 1.5}]}
"""


@pytest.fixture(scope="module")
def results(shared_project):
    project = shared_project
    project.table("people", {"id": "integer", "person": "text", "name": "text"}, [(1, "e1", "Ann")])
    project.write(
        "models/sources.yml",
        f"sources: [{{name: app, schema: {project.schema}, tables: [{{name: people}}]}}]",
    )
    project.write("models/unit_tests.yml", UNIT_TEST)
    project.rules("person", RULES)
    project.rules("contracted", CONTRACTED)
    project.run("--select", "people")
    return project.dbt("build")


def test_contracts_key_tests_and_a_users_unit_test_pass(results):
    assert {
        name: each.message for name, each in results.items() if each.status not in ("success", "pass")
    } == {}
    expected = {
        "seats_are_averaged",
        "unique_person__golden__order_",
        "not_null_person__golden__order_",
        "unique_person__lineage",
    }
    assert expected <= results.keys()


def test_names_and_values_stay_text(shared_project, results):
    assert shared_project.golden("person", key="order") == {"e1": {"name": "Ann", TRICK: "Ann{{ x }}"}}
    node = results["person__golden"].node
    assert node.description == node.columns[TRICK].description == node.config.meta["owner"] == TRICK


def test_configs_reach_the_models(results):
    golden, lineage, records = (results[f"person__{role}"].node for role in ("golden", "lineage", "records"))
    assert (golden.config.materialized, lineage.config.materialized) == ("table", "view")
    assert (golden.access, records.access) == ("public", "protected")
    assert records.tags == ["mdm"]
    assert results["contracted__golden"].node.schema.endswith("_mdm")


def test_empty_builds_golden_without_lineage(shared_project, results):
    built = shared_project.dbt("run", "--empty", "--select", "+person__golden")
    assert {name: each.status for name, each in built.items()} == dict.fromkeys(
        ["people", "person__records", "person__golden"], "success"
    )
    assert shared_project.rows("person__golden") == []


@pytest.mark.parametrize(
    ("written", "instead", "remedy"),
    [
        ("require(2,", "require(3,", "dbt deps"),
        ("['duckdb']", "['postgres']", r"warehouses: \[postgres, duckdb\]"),
    ],
)
def test_dbt_stops_on_a_package_or_warehouse_that_does_not_fit(tmp_path, written, instead, remedy):
    project = Project(tmp_path)
    project.rules("contracted", CONTRACTED)
    project.compile()
    for path in tmp_path.glob("models/survivorship/*/*.sql"):
        path.write_text(path.read_text().replace(written, instead))
    with pytest.raises(UserError, match=remedy):
        project.dbt("parse")
