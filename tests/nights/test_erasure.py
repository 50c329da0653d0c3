"""An erasure takes the right person, wholly, and shows what it did."""

import pytest

from survivorship.errors import UserError
from tests.nights.schedule import KEYED, MATCHED, Record, Schedule, crowd, edited, without

OTHERS = [*crowd(3), *crowd(1, "web")]
# The first record is all that links the other two.
CHAIN = [
    Record("crm", "both", "Sue One", "sue@ex.com", "555"),
    Record("crm", "mail", "Sue Two", "sue@ex.com"),
    Record("web", "phone", "Sue Three", None, "555"),
]
WELDED = [Record("crm", f"x{n:02}", "Same Name", "noemail@ex.com") for n in range(60)]


def test_a_false_merge_is_not_erased_unasked_and_can_be_released(project):
    nights = Schedule(project).run([*WELDED, *OTHERS])
    nights.requests = [("crm", "x00")]
    message = nights.stop()
    assert "One request would erase 60 records" in message
    nights.accept(message).requests = []
    assert len(nights.run().ids) == len(OTHERS)

    nights.releases = [("crm", f"x{n:02}") for n in range(3)] + [("crm", "c000")]
    assert set(nights.run().ids) - {r.id for r in OTHERS} == {"x01", "x02"}
    assert [outcome[0] for outcome in nights.outcomes] == [
        "erased",
        "release_matched_nothing",
        "release_refused",
        "released",
        "released",
    ]
    # A release that is still listed does not undo a later erasure. One with another reference does.
    nights.requests = [("crm", "x01"), ("web", "w000")]
    assert set(nights.run().run().ids) == {"c001", "c002"}
    nights.releases.append(("crm", "x02", "again"))
    assert set(nights.run().ids) == {"c001", "c002", "x02"}


def test_large_entities_are_erased_where_they_are_usual(project):
    firms = [Record("crm", f"{firm}{n}", firm, f"{firm}@ex.com") for firm in "abc" for n in range(15)]
    nights = Schedule(project).run([*firms, Record("web", "w", "a", "a@ex.com")])
    nights.requests = [("crm", "b1")]
    assert nights.run().names == ["a", "c"]


def test_a_list_of_everybody_is_not_erased_unasked(project):
    nights = Schedule(project).run([*crowd(30), *crowd(1, "web")])
    nights.requests = [("crm", record.id) for record in crowd(25)]
    assert "25 of 30 entities would be erased" in nights.stop()


def test_a_mistyped_request_shows_and_swallows_nobody(project):
    nights = Schedule(project)
    nights.requests = [("crm", "c050")]
    nights.load(OTHERS)
    project.compile()
    assert project.dbt("build")["no_surprising_erasure_person"].status == "warn"
    assert nights.outcomes == [("matched_nothing", 0, None, "c050")]
    message = nights.stop([*OTHERS, *crowd(1, start=50)])
    assert "1 erasure requests matched nothing before" in message
    nights.requests = []
    assert "Name050" in nights.run().names
    assert nights.outcomes == []


def test_a_request_that_came_before_its_record_can_be_accepted(project):
    nights = Schedule(project)
    nights.requests = [("crm", "c050")]
    nights.run(OTHERS).accept(nights.stop([*OTHERS, *crowd(1, start=50)]))
    assert (nights.outcomes, nights.tables_holding("Name050")) == ([("erased", 1, None, None)], [])


def test_a_new_person_under_an_erased_key_shows_and_can_be_released(project):
    nights = Schedule(project, KEYED)
    nights.requests = [("crm", "c001")]
    newcomer = Record("web", "n1", "Newcomer", "p001@ex.com")
    nights.run(OTHERS).load([*OTHERS, newcomer])
    assert project.dbt("build")["no_surprising_erasure_person"].status == "warn"
    assert project.dbt("build")["no_surprising_erasure_person"].status == "pass"
    assert ("erased_under_key", 1, None, None) in nights.outcomes
    nights.releases = [("web", "n1")]
    assert "Newcomer" in nights.run().names
    nights.run([*nights.records, newcomer._replace(id="n2")])
    assert {"n1", "n2"} < {row["record_id"] for row in nights.rows("records")}
    assert nights.tables_holding("Name001") == []


def test_the_record_that_linked_the_others_is_deleted_as_it_is_requested(project):
    nights = Schedule(project).run([*CHAIN, *OTHERS])
    nights.requests = [("crm", "both")]
    assert nights.run([*CHAIN[1:], *OTHERS]).tables_holding("Sue") == []
    assert nights.run([*CHAIN, *OTHERS]).outcomes == [("erased", 3, None, None)]


def test_parts_that_fell_apart_earlier_need_requests_of_their_own(project):
    nights = Schedule(project).run([*CHAIN, *OTHERS]).run([*CHAIN[1:], *OTHERS])
    nights.requests = [("crm", "both")]
    assert "2 of its parts would stay" in nights.stop()
    nights.requests += [("crm", "mail"), ("web", "phone")]
    assert nights.run().tables_holding("Sue") == []


def test_a_request_for_a_false_bridge_takes_neither_of_the_people_that_it_joined(project):
    apart = [*CHAIN[1:], *OTHERS]
    nights = Schedule(project).run(apart).run([*CHAIN, *OTHERS])
    nights.requests = [("crm", "both")]
    assert nights.accept(nights.stop(apart)).names[-2:] == ["Sue Three", "Sue Two"]
    assert nights.tables_holding("Sue One") == []


@pytest.mark.parametrize("rules", [MATCHED, KEYED], ids=["matched", "keyed"])
def test_a_record_that_is_blanked_as_it_is_requested_leaves_nobody_behind(project, rules):
    people = [*CHAIN[:2], *OTHERS]
    nights = Schedule(project, rules).run(people)
    nights.requests = [("crm", "both")]
    assert "1 of its parts would stay" in nights.stop(
        edited(people, "both", name="deleted", email=None, phone=None)
    )
    nights.requests.append(("crm", "mail"))
    assert nights.run().tables_holding("Sue") == []


def test_a_stewards_ruling_says_which_part_is_a_stranger(project):
    nights = Schedule(project).run([*CHAIN[:2], *OTHERS])
    nights.requests, nights.decisions = [("crm", "both")], [("crm", "both", "crm", "mail", "distinct")]
    assert nights.run().names[-1] == "Sue Two"
    assert nights.tables_holding("Sue One") == []


def test_another_tool_renumbers_as_the_named_record_is_deleted(project):
    people = [
        Record("crm", "a", "Sue One", "1"),
        Record("crm", "b", "Sue Two", "1"),
        Record("crm", "c", "Tom", "2"),
    ]
    nights = Schedule(project, KEYED).run(people)
    nights.requests = [("crm", "a")]
    assert nights.run([people[1]._replace(email="3"), people[2]._replace(email="1")]).names == ["Tom"]
    assert nights.tables_holding("Sue") == []


def test_an_erasure_waits_while_the_linking_record_is_away(project):
    nights = Schedule(project).run([*CHAIN, *OTHERS])
    nights.requests = [("crm", "mail")]
    assert "has come apart" in nights.stop([*CHAIN[1:], *OTHERS])
    assert nights.run([*CHAIN, *OTHERS]).tables_holding("Sue") == []


def test_a_mended_merge_does_not_pass_a_deleted_records_erasure_to_a_stranger(project):
    welded = [record._replace(name=f"Stranger {n}") for n, record in enumerate(WELDED[:4])]
    nights = Schedule(project).run([*welded, *OTHERS])
    nights.requests = [("crm", "x00")]
    nights.accept(nights.stop([*(record._replace(email=None) for record in welded[1:]), *OTHERS]))
    assert nights.names[-3:] == ["Stranger 1", "Stranger 2", "Stranger 3"]
    assert nights.tables_holding("Stranger 0") == []


def test_an_entity_that_was_falsely_merged_keeps_its_own_past(project):
    people = [*OTHERS, Record("crm", "a", "Aaron Secret", None, "1")]
    nights = Schedule(project).run(people).run(edited(people, "a", email="p002@ex.com")).run(people)
    key, nights.requests = nights.ids["c002"], [("crm", "a")]
    assert nights.run().tables_holding("Aaron") == []
    assert [row["name"] for row in nights.rows("history") if row["entity_id"] == key] == ["Name002"] * 2
    assert nights.ids["c002"] == key


def test_keys_that_are_addresses_leave_the_changes(project):
    people = [
        *OTHERS,
        Record("crm", "s", "Sue", "old@secret.example"),
        Record("crm", "t", "Tom", "old@secret.example"),
    ]
    nights = Schedule(project, KEYED).run(people)
    nights.run(edited(people, "t", email="tom@ex.com")).run(
        edited(nights.records, "s", email="new@secret.example")
    )
    nights.requests = [("crm", "s")]
    assert nights.run().tables_holding("new@secret.example", "Sue") == []
    assert "Tom" in nights.names


def test_taking_erasures_out_brings_nobody_back(project):
    nights = Schedule(project)
    nights.requests = [("crm", "c001")]
    nights.run(OTHERS).requests = []
    for rules in (MATCHED.partition("erasures")[0], KEYED.partition("history")[0]):
        project.rules("person", rules)
        assert "no longer has `erasures`" in nights.stop()
        assert nights.tables_holding("Name001") == []
    project.rules("person", MATCHED)
    assert nights.run().names == ["Name000", "Name002"]


def test_what_could_not_be_kept_out_is_refused(project):
    project.rules("person", MATCHED.replace("id: id, where: source = 'web'", "where: source = 'web'"))
    with pytest.raises(UserError, match="`erasures` needs an `id` here"):
        project.compile()
    nights = Schedule(project, KEYED.replace(" id: id,", "")).run([*OTHERS, Record("crm", "", "Loner", None)])
    named = {row["name"]: (row["source"], row["record_id"]) for row in nights.rows("records")}
    nights.requests = [named["Loner"]]
    assert "neither an id nor an entity id" in nights.stop()
    nights.requests = [named["Name001"]]
    assert nights.run().run(edited(nights.records, "c001", phone="9")).tables_holding("Name001") == []


HOUSEHOLD = """
sources:
  members: {ref: %s, id: entity_id, entity_id: phone%s}
fields: {name: text}
survivorship: {default: longest}
history: true
"""


def test_an_entity_that_reads_the_golden_records_forgets_too(project):
    people = [Record("crm", "s", "Sue Secret", "s@ex.com", "1"), Record("web", "t", "Tom", "t@ex.com", "1")]
    people += [Record("crm", "s2", "Sue Secret Again", "s2@ex.com", "2"), *crowd(1)]
    project.rules("household", HOUSEHOLD % ("person__golden", ""))
    nights = Schedule(project, MATCHED.replace(", {same: phone}", "")).run(people)
    nights.run(edited(people, "s2", email="s@ex.com"))
    nights.requests = [("crm", "s")]
    assert nights.run().run().tables_holding("Sue") == []
    assert project.golden("household")["1"] == {"name": "Tom"}


def test_an_entity_further_down_must_say_whose_keys_it_has(project):
    people = [
        Record("crm", "s", "Sue Secret", "s@ex.com", "1"),
        Record("web", "t", "Tom", "t@ex.com", "1"),
        *crowd(1),
    ]
    project.write("models/staged.sql", "select * from {{ ref('person__golden') }}")
    project.rules("household", HOUSEHOLD % ("staged", ""))
    nights = Schedule(project, MATCHED.replace(", {same: phone}", "")).run(people)
    nights.requests = [("crm", "s")]
    nights.load()
    assert "give it `erased_with: person`" in project.failures()["household__records"]
    project.rules("household", HOUSEHOLD % ("staged", ", erased_with: person"))
    assert nights.run().tables_holding("Sue") == []


def test_records_that_are_attached_to_a_master_are_erased_with_it(project):
    linked = MATCHED.replace(
        "match: [{same: email}, {same: phone}]",
        "match: [{same: email}]\n  link: {to: crm, by: {same: phone}}",
    )
    people = [*CHAIN, *OTHERS, Record("web", "lone@secret.example", "Sue Alone", None)]
    nights = Schedule(project, linked + "monitor: {sources: [web]}").run(people).run(without(people, "phone"))
    nights.requests = [("crm", "mail"), ("web", "lone@secret.example")]
    assert nights.run().run(people).tables_holding("Sue", "secret.example") == []


@pytest.mark.parametrize("nights_between", [0, 1])
@pytest.mark.parametrize("named", [("crm", "both"), ("web", "phone")])
def test_records_that_have_lost_their_master_are_erased_with_it(project, named, nights_between):
    linked = MATCHED.replace("match: [{same: email}, {same: phone}]", "link: {to: crm, by: {same: phone}}")
    people = [CHAIN[0], CHAIN[2], *OTHERS]
    nights = Schedule(project, linked).run(people)
    nights.load(people[1:])
    for _ in range(nights_between):
        nights.run()
    nights.requests = [named]
    assert nights.run().run(people).tables_holding("Sue") == []


@pytest.mark.parametrize(
    ("header", "reference"), [("Source;Record ID;Reference", "T-1"), ("source;record_id;note", None)]
)
def test_requests_in_a_file_as_people_save_it(project, header, reference):
    project.write("requests.csv", f"Requests\n{header}\ncrm; c001 ;T-1\n")
    nights = Schedule(project, MATCHED.replace("{ref: requests}", "{file: requests.csv}")).run(OTHERS)
    assert nights.outcomes == [("erased", 1, reference, None)]
