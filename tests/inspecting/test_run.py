"""`run` shows a result that can be read, and dbt's failures as a cause and a remedy."""

import json
import subprocess
import sys
from datetime import date

import pytest

RULES = """
sources:
  crm: {ref: people, id: id, entity_id: id}
fields: {name: text, born: date, tags: list, score: double}
"""


@pytest.fixture
def people(project):
    columns = {"id": "text", "name": "text", "born": "date", "tags": "list", "score": "double"}
    project.table("people", columns, [["1", "[bold]Ann", date(2001, 2, 3), ["a", "b"], 0.5]])
    project.rules("person", RULES)
    return project


def test_dbt_documents_the_generated_models(people):
    people.run()
    people.dbt("docs", "generate")
    catalog = json.loads((people.root / "target/catalog.json").read_text(encoding="utf-8"))
    assert "born" in catalog["nodes"]["model.scratch.person__golden"]["columns"]


def failure(project, *arguments):
    result = project.cli(*arguments)
    assert result.exit_code == 1 and "Traceback" not in result.output
    return result.output


def test_the_first_rows(people):
    lines = [line.split() for line in people.cli("run").stdout.splitlines()]
    assert ["name", "[bold]Ann"] in lines and ["tags", "a,", "b"] in lines
    (row,) = json.loads(people.cli("run", "--json").stdout)["entities"][0]["first_rows"]
    assert row == {
        "entity_id": "1",
        "name": "[bold]Ann",
        "born": "2001-02-03",
        "tags": ["a", "b"],
        "score": 0.5,
    }


def test_variables_and_ephemeral_sources_reach_every_query(people):
    people.write(
        "models/people.sql",
        "{{ config(materialized='ephemeral') }} select 1 as id, '{{ var('who') }}' as name",
    )
    people.rules("person", RULES.replace(", born: date, tags: list, score: double", ""))
    assert "Ann" in people.cli("run", "--vars", "{who: Ann}").stdout
    assert "--vars '{who: VALUE}'" in failure(people, "diff", "person")
    found = json.loads(people.cli("diff", "person", "--vars", "{who: Bo}", "--json").stdout)
    assert found["fields"][0]["samples"] == [{"key": "1", "old": "Ann", "new": "Bo"}]


def test_a_macros_warning_is_shown_once_whatever_the_outcome(people):
    warn = "{% do exceptions.warn('No record is from `strpie`.') %} select 1 as one"
    people.write("models/first.sql", warn)
    people.write("models/second.sql", warn)
    assert people.cli("run").stdout.count("Warning: No record is from `strpie`.") == 1
    assert json.loads(people.cli("run", "--json").stdout)["warnings"] == ["No record is from `strpie`."]
    people.write("models/second.sql", "select no_such_column")
    assert failure(people, "run").count("Warning: No record is from `strpie`.") == 1


def test_every_missing_column_is_named_once(people):
    people.rules("person", RULES.replace("name:", "names:").replace("entity_id: id", "entity_id: person"))
    output = failure(people, "run")
    assert output.count("source `crm`, field `names`: Unknown column `names`. Did you mean `name`?") == 1
    assert "source `crm`, `entity_id`: Unknown column `person`. Choose from: id, name" in output


def test_a_missing_model(people):
    people.rules("person", RULES.replace("people", "folk"))
    assert "correct its `ref` or `source` there" in failure(people, "run")


@pytest.mark.parametrize(
    ("profile", "remedy"),
    [
        ("other: {target: a, outputs: {a: {type: duckdb}}}", "pass --profiles-dir"),
        ("scratch: {target: a, outputs: {a: {type: nosuch}}}", "pip install dbt-nosuch"),
        ("scratch: {target: a, outputs: {a: {type: \"{{ env_var('NOT_SET') }}\"}}}", "Set NOT_SET"),
    ],
)
def test_a_faulty_profile(people, profile, remedy):
    people.write("profiles.yml", profile)
    assert remedy in failure(people, "run")


def test_packages_that_are_not_installed(people):
    people.compile()
    (people.root / "dbt_packages").rename(people.root / "elsewhere")
    people.write("packages.yml", "packages: [{local: elsewhere/survivorship}]")
    assert "Run `dbt deps`, or `survivorship run`" in failure(people, "explain", "person", "1")


def test_a_database_that_another_program_holds(people):
    people.compile()
    hold = "import duckdb, sys; held = duckdb.connect(sys.argv[1]); print(flush=True); sys.stdin.read()"
    command = [sys.executable, "-c", hold, people.output["path"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        assert "Close the other one" in failure(people, "report", "person")
