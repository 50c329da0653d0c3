"""Source columns of each engine's own types, and the shape of Spark's plan."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from tests.harness import ENGINE

pytestmark = pytest.mark.engines

# In the second 01:30 of that night, in the zone of the servers' sessions.
INSTANT = "'2026-11-01 05:00:00.000001+00:00'"
ZONED = {
    "spark": f"cast({INSTANT} as timestamp)",
    "trino": f"cast({INSTANT} as timestamp(6) with time zone)",
    "bigquery": f"timestamp {INSTANT}",
    "snowflake": f"cast({INSTANT} as timestamp_tz)",
}.get(ENGINE, f"cast({INSTANT} as timestamptz)")
MANY = [f'"{number}' for number in range(3000)]
TYPED = """
records: {ref: typed, id: id, entity_id: id, timezone: Asia/Tokyo, columns: {
  at: zoned, day: day, zero: zero, whole: whole, many: many, select: select, flag: flag}}
fields:
  at: timestamp
  day: {type: date, format: "%Y-%d-%m"}
  zero: integer
  whole: decimal(14,2)
  many: list
  select: list(integer)
  flag: boolean
"""


@pytest.fixture(scope="module")
def built(shared_project):
    columns = {"id": "integer", "day": "date", "zero": "decimal(38,18)", "whole": "double", "many": "text"}
    columns |= {"select": "list(integer)", "flag": "boolean"}
    shared_project.table(
        "plain", columns, [[1, date(2026, 1, 2), 0, 123456789012.0, json.dumps(MANY), [3, -1], False]]
    )
    shared_project.write("models/typed.sql", f"select *, {ZONED} as zoned from {{{{ ref('plain') }}}}")
    shared_project.rules("typed", TYPED)
    shared_project.run("--select", "+typed__golden")
    return shared_project


def test_typed_columns_keep_their_values(built):
    assert built.golden("typed")["1"] == {
        "at": datetime(2026, 11, 1, 5, 0, 0, 1),
        "day": date(2026, 1, 2),
        "zero": 0,
        "whole": Decimal(123456789012),
        "many": MANY,
        "select": [3, -1],
        "flag": False,
    }


def test_a_list_column_keeps_its_elements_whole(project):
    kept = {"1": ["a, b", "null", '["c"]'], "2": ["d\x1fe", "f"]}
    rows = [*map(list, kept.items()), ["3", [" g ", ""]], ["4", [""]], ["5", []], ["6", None]]
    project.table("tagged", {"id": "text", "tags": "list"}, rows)
    records = {"ref": "tagged", "id": "id", "entity_id": "id"}
    project.rules("item", {"records": records, "fields": {"tags": "list"}})
    project.run("--select", "+item__golden")
    found = {key: row["tags"] for key, row in project.golden("item").items()}
    assert found == kept | {"3": ["g"], "4": None, "5": None, "6": None}


NESTED = {"duckdb": "[['a'], ['b']]", "spark": "array(array('a'), array('b'))"}


@pytest.mark.skipif(ENGINE not in NESTED, reason="builds an array of arrays")
def test_a_nested_array_is_a_bad_value_for_a_list(project):
    project.write("models/nested.sql", f"select 1 as id, {NESTED[ENGINE]} as tags")
    records = {"ref": "nested", "id": "id", "entity_id": "id"}
    project.rules("item", {"records": records, "fields": {"tags": "list"}})
    (message,) = project.failures("--select", "+item__golden").values()
    assert 'tags value [[["a"],["b"]]] cannot be read as list' in message


IGNORING_CASE = {"duckdb": "nocase", "spark": "utf8_lcase", "postgres": "public.nocase"}
NOCASE_ON_POSTGRES = """{{ config(pre_hook="create collation if not exists public.nocase
    (provider = icu, locale = 'und-u-ks-level2', deterministic = false)") }}"""


@pytest.mark.skipif(ENGINE not in IGNORING_CASE, reason="has no collation that ignores case")
def test_a_source_columns_collation_changes_nothing(project):
    names = ["id", "key", "name", "tags"]
    rows = [["r", "a", "ann", "x"], ["R", "a", "Bob", "X"], ["s", "A", "cy", None]]
    project.table("plain", dict.fromkeys(names, "text"), rows)
    collated = ", ".join(f"{name} collate {IGNORING_CASE[ENGINE]} as {name}" for name in names)
    setup = NOCASE_ON_POSTGRES * (ENGINE == "postgres")
    project.write("models/collated.sql", f"{setup} select {collated} from {{{{ ref('plain') }}}}")
    overrides = [{"field": "name", "strategy": "min"}, {"field": "tags", "strategy": "aggregate"}]
    rules = {
        "records": {"ref": "collated", "id": "id", "entity_id": "key"},
        "fields": {"name": "text", "tags": "list"},
        "survivorship": {"overrides": overrides},
    }
    project.rules("person", rules)
    project.run("--select", "+person__golden")
    assert project.golden("person") == {
        "a": {"name": "Bob", "tags": ["X", "x"]},
        "A": {"name": "cy", "tags": None},
    }


@pytest.mark.skipif(ENGINE != "duckdb", reason="builds a DuckDB list")
def test_the_collation_of_a_lists_elements_changes_nothing(project):
    project.write("models/collated.sql", "select 1 as id, ['x' collate nocase, 'X' collate nocase] as tags")
    rules = {
        "records": {"ref": "collated", "id": "id", "entity_id": "id"},
        "fields": {"tags": "list"},
        "survivorship": {"overrides": [{"field": "tags", "strategy": "aggregate"}]},
    }
    project.rules("person", rules)
    project.run("--select", "+person__golden")
    assert project.golden("person") == {"1": {"tags": ["x", "X"]}}


@pytest.mark.skipif(ENGINE == "bigquery", reason="needs dbt's tests")
def test_the_key_tests_find_a_key_with_a_reserved_name(project):
    project.table("logins", {"id": "text", "name": "text"}, [["1", "Ann"]])
    records = {"ref": "logins", "id": "id", "entity_id": "id"}
    project.rules("login", {"key": "order", "records": records, "fields": {"name": "text"}})
    project.run(command="build")
    assert project.golden("login", key="order") == {"1": {"name": "Ann"}}


@pytest.mark.skipif(ENGINE != "spark", reason="reads a Spark plan")
def test_spark_shuffles_the_records_once_for_any_number_of_fields(project):
    steps = ["source_priority", "most_recent", "longest", "max", "most_populated", "aggregate"]
    fields = {f"f{number}": "text" for number in range(4 * len(steps))}
    overrides = [{"field": name, "strategy": step} for name, step in zip(fields, steps * 4, strict=True)]
    columns = {"id": "text", "key": "text", "at": "timestamp"} | fields
    project.table("wide_rows", columns, [["1", "e", None, *fields]])
    records = {"ref": "wide_rows", "id": "id", "entity_id": "key", "updated_at": "at"}
    project.rules("wide", {"records": records, "fields": fields, "survivorship": {"overrides": overrides}})
    project.compile()
    sql = project.dbt("run", "--select", "+wide__golden")["wide__golden"].node.compiled_code
    (explained,) = project.query(f"explain {sql}")
    assert explained["plan"].count("Exchange") == 1
