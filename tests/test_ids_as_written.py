"""Ids and source names that would silently weld strangers, or let the wrong values win."""

import json

import pytest

from tests.identity.support import clusters, text_columns

RECORDS = """
records: {ref: %s, source_column: source, id: id, entity_id: %s}
fields: {name: text}
null_values: [N/A]
"""
COLUMNS = text_columns("source id person region name")
PEOPLE = [
    ("stripe", "1", "N/A", "eu", "Ann"),
    ("stripe", "2", " n/a", "eu", "Bo"),
    ("crm", "3", "12e345", "eu", "Cy"),
    ("stripe", "1.5", "12e345", "eu", "Cyrus"),
]
ROUNDED = [
    ("crm", "1", "2.21E+16", "eu", "Ann"),
    ("crm", "2,21E+16", "7", "eu", "Bo"),
    ("crm", "N/A", "8", "eu", "Cy"),
]
MATCHES = "records: {ref: %s, source_column: source, id: id}\nfields: {name: text}\nnull_values: N/A\n"
THEIRS = "identity: {crosswalk: {ref: %s, source_column: source, id: id, entity_id: person}}"


@pytest.fixture(scope="module")
def failures(shared_project):
    project = shared_project
    project.table("people", COLUMNS, PEOPLE)
    project.table("rounded", COLUMNS, ROUNDED)
    project.table("one_rounded", COLUMNS, ROUNDED[:1])
    people = RECORDS % ("people", "person")
    rules = {
        "plain": people,
        "joined": RECORDS % ("people", "[region, person]"),
        "given": MATCHES % "people" + THEIRS % "people",
        "stopped": RECORDS % ("one_rounded", "person"),
        "numeric": RECORDS % ("one_rounded", "person") + "key: {type: integer}",
        "skipped": RECORDS % ("rounded", "[region, person]") + "on_bad_value: skip",
        "theirs": MATCHES % "one_rounded" + THEIRS % "one_rounded",
        "ranked": people + "survivorship: {source_ranking: [strpie, crm]}",
        "ruled": people + "survivorship: [{field: name, strategy: authority, source: Stripe}]",
        "both": people + "survivorship: {source_ranking: [strpie, stripe]}",
    }
    for name, text in rules.items():
        project.rules(name, text)
    return project.failures("--select", *(f"+{name}__golden" for name in rules), "skipped__rejects")


@pytest.mark.engines
def test_a_missing_spelling_is_no_entity_id(shared_project, failures):
    assert set(shared_project.golden("plain")) == {"stripe:1", "stripe:2", "12e345"}
    assert set(shared_project.golden("joined")) == {"stripe:1", "stripe:2", "eu|12e345"}
    assert clusters(shared_project, "given") == set(map(frozenset, [["1"], ["2"], ["3", "1.5"]]))


@pytest.mark.engines
def test_an_id_in_exponent_form_is_a_bad_value(shared_project, failures):
    for model in ("stopped__records", "numeric__records"):
        found = failures.get(model) or failures[model.replace("records", "golden")]
        assert "entity_id value [2.21E+16] is in exponent form" in found
    assert "the id 2.21E+16, which is in exponent form" in failures["theirs__match_records"]
    assert shared_project.golden("skipped") == {}
    assert {
        (row["field"], row["value"], row["reason"]) for row in shared_project.rows("skipped__rejects")
    } == {
        ("entity_id", "eu|2.21E+16", "is in exponent form"),
        ("record_id", "2,21E+16", "is in exponent form"),
        ("record_id", None, "is missing"),
    }


@pytest.mark.engines
def test_a_misspelt_source_stops_the_run(failures):
    assert (
        "names the source `strpie`, which no record has. Did you mean `stripe`?"
        in failures["ranked__records"]
    )
    assert "Did you mean `stripe`?" in failures["ruled__records"]
    assert "both__records" not in failures


def test_a_source_that_no_record_has_or_resembles_is_a_warning(project):
    project.table("people", COLUMNS, [*PEOPLE, ("shop1", "9", "9", "eu", "Di")])
    project.rules(
        "person", RECORDS % ("people", "person") + "survivorship: {source_ranking: [erp, shop2, crm]}"
    )
    result = project.cli("run", "--json")
    assert result.exit_code == 0
    assert [warning.split("`")[1] for warning in json.loads(result.stdout)["warnings"]] == ["erp", "shop2"]
