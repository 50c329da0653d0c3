"""The readers under dbt itself, as a rule file's sources."""

from datetime import date
from decimal import Decimal

import duckdb
import pytest

from tests.files.workbooks import workbook

FILES = {
    "title.csv": b"Kunden\r\n\r\nKunden-Nr;Name;Total;Since\r\n007;O'Neil {{ 1 }};1,234;2026-02-01\r\n",
    "nested.json": b'{"data": [{"kundenNr": "007", "who": {"name": "O\'Neil {{ 1 }}"},'
    b' "total": 1.234, "since": "2026-02-01"}]}',
    "{{ it's }}.xlsx": workbook(
        notes=[["Read me"]],
        data=[
            ["Kunden"],
            ["Kunden Nr", "Name", "Total", "Since"],
            [(7, "000"), "O'Neil {{ 1 }}", 1.234, date(2026, 2, 1)],
        ],
    ),
    "fixes.xlsx": workbook(
        fixes=[
            ["source", "record_id", "field", "action", "value", "made_at", "expires"],
            ["Sheet 1", "007", "name", "set", "Neil"],
        ]
    ),
    "short.csv": b"id,name\n1,Al\n2\n",
}
RULES = """
sources:
  csv: {file: title.csv, id: kunden_nr, entity_id: kunden_nr, decimal_mark: ","}
  json:
    file: nested.json
    path: data
    id: kunden_nr
    entity_id: kunden_nr
    decimal_mark: ","
    columns: {name: who.name, total: total, since: since}
  Sheet 1: {file: "{{ it's }}.xlsx", id: kunden_nr, entity_id: kunden_nr, decimal_mark: ","}
  parquet: {file: typed.parquet, id: kunden_nr, entity_id: kunden_nr, decimal_mark: ",", where: total > 1}
fields: {name: text, total: "decimal(9,3)", since: date}
corrections: {file: fixes.xlsx}
"""


@pytest.fixture(scope="module")
def failures(shared_project):
    for name, content in FILES.items():
        (shared_project.root / name).write_bytes(content)
    row = """'007' as "Kunden Nr", 'O''Neil {{ 1 }}' as name, 1.234 as total, date '2026-02-01' as since"""
    duckdb.connect().execute(f"copy (select {row}) to '{shared_project.root}/typed.parquet'")
    shared_project.rules("client", RULES)
    shared_project.rules("short", {"records": {"file": "short.csv", "id": "id"}, "fields": {"name": "text"}})
    return shared_project.failures()


def test_a_sheet_that_is_not_read_is_not_kept(shared_project, failures):
    assert {row["sheet"] for row in shared_project.rows("client__source_3_sheet")} == {"data"}


def test_each_kind_of_file_gives_the_same_record(shared_project, failures):
    assert not [message for name, message in failures.items() if name.startswith("client")]
    rows = shared_project.rows("client__records")
    found = [(row["record_id"], row["name"], row["total"], row["since"]) for row in rows]
    assert found == [("007", "O'Neil {{ 1 }}", Decimal("1.234"), date(2026, 2, 1))] * 4
    assert shared_project.golden("client")["007"]["name"] == "Neil"


def test_a_refusal_stops_the_run(failures):
    assert "short.csv: line 3 [2] has 1 value, where 2 are expected" in failures["short__records"]


def test_an_empty_run_finds_the_headers(shared_project, failures):
    shared_project.run("--empty", "--target", "ci", "--select", "+client__records")
    assert shared_project.query(f"select * from {shared_project.schema}_ci.client__records") == []


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"file": "a.xls"}, "must end in one of"),
        ({"file": "a.parquet.gz"}, "must end in one of"),
        ({"file": "a.csv", "sheet": "x"}, "`sheet` applies to .xlsx files only"),
        ({"file": "a.csv", "delimiter": ";;"}, "one punctuation mark"),
        ({"ref": "a", "header_row": 2}, "`header_row` applies to a `file` only"),
    ],
)
def test_keys_that_do_not_fit_are_mistakes(project, keys, message):
    project.rules("a", {"records": keys, "fields": {"name": "text"}})
    assert message in project.cli("compile").output
