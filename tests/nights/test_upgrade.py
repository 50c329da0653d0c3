"""Tables that format 1 stored, as tools/record_stored_tables.py recorded them, open whole."""

import json
from pathlib import Path

import pytest

from tests.harness.connection import rows_sql
from tests.nights.released import BEFORE, ENTITIES, MERGED
from tests.nights.schedule import Schedule

pytestmark = pytest.mark.engines

RECORDED = json.loads(Path(__file__).with_name("format_1.json").read_text(encoding="utf-8"))


def upgraded(project, kind):
    nights = Schedule(project, ENTITIES[kind])
    nights.run(MERGED, "--select", "people")
    for role, table in RECORDED[kind].items():
        if role not in ("history", "changes"):
            rows = rows_sql(project.warehouse, table["columns"], table["rows"])
            project.execute(f"create table {project.schema}.person__{role} as {rows}")
    return nights


def as_text(rows):
    return sorted(tuple(map(str, row)) for row in rows)


@pytest.mark.parametrize("kind", RECORDED)
def test_format_1_opens_whole_and_its_erasure_is_completed(project, kind):
    recorded, nights = RECORDED[kind], upgraded(project, kind)
    (sue,) = (row[0] for row in recorded["golden"]["rows"] if "Sue" in str(row))
    nights.run()
    for role in {"golden", "crosswalk", "redirects", "history", "changes"} & recorded.keys():
        expected = [row for row in recorded[role]["rows"] if sue not in row]
        assert expected
        assert as_text(row.values() for row in nights.rows(role)) == as_text(expected), role
    assert nights.tables_holding("Sue", "secret.example") == []
    assert nights.outcomes == [("erased", 2, None, None)]

    if kind == "matched":
        ((retired, _),) = recorded["redirects"]["rows"]
        assert (nights.run(BEFORE).ids["c002"], nights.redirects) == (retired, {})
