"""Which fields are taken to name the entity, and which keys are judged by them."""

import pytest

from survivorship.plan.identity.naming import MAX_STAND_INS, judged_keys
from survivorship.rules.document import Document
from survivorship.rules.entity import read_entity
from survivorship.warehouses import dialects


def judged(fields, identity="match: [{same: email}]", entity="customer"):
    """For each judged key, its names: `/` stands between ways to give one, and `+` between parts."""
    declared = ", ".join(f"{name}: text" for name in ["email", *fields.split()])
    text = f"records: {{ref: a, id: id}}\nfields: {{{declared}, born: date}}\nidentity: {{{identity}}}"
    read = read_entity(Document(text, f"{entity}.yml"), dialects())
    return [
        " ".join("/".join("+".join(c.name for c in parts) for parts in name) for name in key.names)
        for key in judged_keys(read, read.identity)
    ]


@pytest.mark.parametrize(
    ("entity", "fields", "name"),
    [
        ("customer", "company name phone", "name"),
        ("customer", "company FirstName LAST_NAME", "FirstName+LAST_NAME"),
        ("customer", "given_name surname full_name", "full_name/given_name+surname"),
        ("customer", "name surname", "name+surname"),
        ("customer", "first_name city", "first_name"),
        ("customer", "contact_name company phone note", "company"),
        ("customer", "contact_name city", "contact_name"),
        ("dim_products", "name product_name", "product_name"),
        ("dim_companies", "name company first_name last_name", "company"),
        ("businesses", "name first_name last_name", "name"),
        ("account", "contact_name name phone", "name"),
        ("vendor", "label contact_name phone notes", "label phone"),
        ("customer", "nombre ciudad comment", "nombre ciudad"),
        ("customer", "contact", "contact"),
    ],
)
def test_the_evident_name_or_else_the_other_text_fields(entity, fields, name):
    assert judged(fields, entity=entity) == [name]


def test_the_rule_file_can_say():
    assert judged("name vor nach", "match: [{same: email}], named_by: [vor, nach]") == ["vor+nach"]


def test_stand_ins_are_bounded_and_leave_out_what_the_signal_tests():
    fields = [f"f{n}" for n in range(40)]
    found = judged(" ".join(fields), "match: [{same: email, compare: f0}]")
    assert found == [" ".join(fields[1 : MAX_STAND_INS + 1])]


@pytest.mark.parametrize(
    "identity",
    [
        "match: [{same: [name, born]}]",
        "match: [{same: [first_name, surname]}]",
        "match: [{same: born, compare: {field: name, max_edits: 2}}]",
        "match: [{same: surname, compare: {field: first_name, nicknames: true}}]",
        "match: [{same: email, max_names: unlimited}]",
        "match: [{same: email}], max_names: unlimited",
        "match: [{same: email}], max_key_size: 10",
        "crosswalk: {ref: theirs}, stable_ids: true",
    ],
)
def test_keys_that_are_not_judged(identity):
    assert judged("name first_name surname", identity) == []


@pytest.mark.parametrize(
    "identity",
    [
        "match: [{same: [surname, born]}]",
        "match: [{same: email, compare: surname}]",
        "match: [{same_any: [email, [first_name, surname]]}]",
        "match: [{same: email, max_names: 3}], max_names: unlimited",
    ],
)
def test_keys_that_are_judged(identity):
    assert judged("first_name surname", identity) == ["first_name+surname"]


def test_with_no_other_text_field_nothing_is_judged():
    assert judged("") == []
