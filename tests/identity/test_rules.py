"""Mistakes in the `identity` block, and the examples of docs/identity.md."""

import re

import pytest
import sqlglot

from survivorship.errors import MistakesError
from survivorship.plan.models import plan_models
from survivorship.plan.slots import MARK
from survivorship.rules.document import Document
from survivorship.rules.entity import read_entity
from survivorship.warehouses import warehouses
from tests.harness import REPOSITORY

TEXT_FIELDS = [
    "email",
    "guardian_email",
    "surname",
    "cohort",
    "first_name",
    "postcode",
    "tax_id",
    "national_id",
]
HEAD = f"""
sources: {{master: {{ref: a, id: id}}, web: {{ref: b, id: id}}}}
fields: {{{", ".join(f"{name}: text" for name in TEXT_FIELDS)}, birth_date: date, paid: double}}
"""
EXAMPLES = re.findall("```yaml\n(.*?)```", (REPOSITORY / "docs/identity.md").read_text("utf-8"), re.DOTALL)


def read(text):
    dialects = {name: warehouse.dialect for name, warehouse in warehouses().items()}
    return read_entity(Document(text, "rules/person.yml"), dialects)


def mistakes(text):
    with pytest.raises(MistakesError) as raised:
        read(text)
    return [mistake.message for mistake in raised.value.mistakes]


@pytest.mark.parametrize(
    ("identity", "message"),
    [
        ("{}", "`match`"),
        ("{match: []}", "at least 1"),
        ("{match: [{same: emial}]}", "`email`"),
        ("{match: [{same: [{any_of: [email, birth_date]}]}]}", "must have one type"),
        ("{match: [{compare: email}]}", "needs `same` or `same_any`"),
        ("{match: [{same: email, compare: tags}]}", "A list cannot be compared"),
        ("{match: [{same: email, compare: {field: paid, max_edits: 1}}]}", "text, integers and dates"),
        ("{match: [{same: email, compare: {field: paid, nicknames: true}}]}", "a single text field"),
        ("{match: [{same: email, compare: {max_edits: 1}}]}", "`field`"),
        ("{match: [{same: email, compare: {field: surname, points: 2}}]}", "needs an `at_least`"),
        ("{match: [{same: email, compare: surname, at_least: 2}]}", "gives at most 1"),
        ("{match: [{same: email, compare: surname, at_least: 1, review_at: 1}]}", "must be below"),
        ("{match: [{same: email, compare: surname, at_least: many}]}", "a whole number"),
        ("{match: [{same: email}, {same: email}]}", "`email` is taken"),
        ("{match: [{name: decision, same: email}]}", "`decision` is taken"),
        ("{match: [{same: [&a {any_of: [email, surname, cohort, tax_id]}, *a, *a, *a]}]}", "limit of 100"),
        ("{match: [{same: email}], never_differ: tags}", "not lists"),
        ("{match: [{same: email}], named_by: tags}", "not lists"),
        ("{match: [{same: email}], named_by: surnme}", "`surname`"),
        ("{match: [{same: email}], named_by: []}", "has no value"),
        ("{match: [{same: email}], max_names: 0}", "from 1 to 1000, or `unlimited`"),
        ("{match: [{same: email, max_names: false}]}", "from 1 to 1000, or `unlimited`"),
        ("{match: [{same: email, max_names: [3]}]}", "from 1 to 1000, or `unlimited`"),
        ("{crosswalk: {ref: c, source_column: s}, named_by: surname}", "not judged by names"),
        ("{match: [{same: email}], nicknames: {ref: n}}", "would go unused"),
        ("{match: [{same: email}], stable_ids: false}\nkey: {type: integer}", "must be text"),
        ("{match: [{same: email}], crosswalk: {ref: c, source_column: s}}", "one or the other"),
        ("{match: [{same: email}], link: {to: master, by: emial}}", "`email`"),
        ("{link: {to: mastr, by: {same: email}}}", "`master`"),
        ("{crosswalk: {ref: c}}", "`source_column`"),
        ("{crosswalk: {ref: c, source_column: s}, never_differ: email}", "add `stable_ids: true`"),
    ],
)
def test_a_mistake_is_reported_once(identity, message):
    (found,) = mistakes(HEAD.replace("paid:", "tags: list, paid:") + f"identity: {identity}")
    assert message in found


def test_an_entity_id_is_not_passed_over_in_silence():
    (found,) = mistakes(
        HEAD.replace("ref: a,", "ref: a, entity_id: e,") + "identity: {match: [{same: email}]}"
    )
    assert "make it a field and match on it" in found


@pytest.mark.parametrize("warehouse", warehouses().values(), ids=list(warehouses()))
def test_the_documented_examples_give_sql_for_each_warehouse(warehouse):
    assert len(EXAMPLES) == 5
    for example in EXAMPLES:
        # Redshift has no edit distance.
        rules = example.replace(", max_edits: 1", "") if warehouse.name == "redshift" else example
        models = {model.role: model for model in plan_models(read(HEAD + rules), warehouse)}
        for role in ("match_keys", "pairs", "clusters", "crosswalk", "matches", "review", "signal_stats"):
            sql = "slot".join(models[role].sql.split(MARK)[::2])
            selected = sqlglot.parse_one(sql, warehouse.dialect).named_selects
            assert [name.lower() for name in selected] == [c.name for c in models[role].columns]
