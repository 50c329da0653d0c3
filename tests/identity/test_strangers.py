"""A key whose records hold many dissimilar names links nothing. One entity's many spellings still link."""

import random
import re
from collections import Counter

import pytest

from tests.harness import ENGINE
from tests.identity.support import keys, pairs, text_columns

pytestmark = pytest.mark.engines


def words(text):
    return text.split()


FIRST = words(
    """Ann Bob Carla David Elena Farid Grace Hiro Ines James Kofi Laura Mary Mark Nadia Oscar Priya Quentin
    Rosa Sam Tom Uma Victor Wendy Xavier Yusuf Zoe Amy Ben Chloe Daniel Emma Frank Gita Henry Ivan Julia Karl
    Liam Mia Noah Olga Paul Ruth Sarah Tariq Ursula Vera Will Yara Adam Bella Chris Diana Eric Fiona George
    Helen Isaac Joan"""
)
LAST = words(
    """Abara Baker Chen Dubois Evans Fischer Garcia Haddad Ito Jones Khan Lopez Moreau Novak Okafor Patel
    Quinn Rossi Sato Taylor Usman Vargas Walsh Xu Young Zhang Adams Brown Clark Davis Eze Fox Green Hall
    Ivanov Jensen Kim Lee Miller Nguyen Olsen Park Reed Silva Turner Ueda Vogel White Yilmaz Zimmer Allen
    Bell Cook Diaz Ellis Ford Gray Hill Irwin Jung"""
)
RUSSIAN = words("Анна Борис Вадим Галина Денис Елена Игорь Лев Петр Федор Юлия Яков")
PEOPLE = [f"{first} {last}" for first, last in zip(FIRST, LAST, strict=True)]
ACME = ["Acme Inc", "ACME Incorporated", "The Acme Co.", "acme, inc.", "A.C.M.E. L.L.C.", "Acme", "Acme Corp"]


def typos(spellings, every):
    """Sixty names. One in `every` has a letter replaced, added, dropped or swapped."""
    choose = random.Random(1)

    def mistyped(name):
        at, letter = choose.randrange(len(name) - 1), choose.choice(spellings[0].lower() + "xyz")
        head, (one, two), tail = name[:at], name[at : at + 2], name[at + 2 :]
        return head + choose.choice([letter + two, letter + one + two, two, two + one]) + tail

    return [name if n % every else mistyped(name) for n, name in enumerate(choose.choices(spellings, k=60))]


STRANGERS = {
    "sixty": PEOPLE,
    "eleven": PEOPLE[:11],
    "surname": [f"{first} Featherstonehaugh" for first in FIRST],
    "firstname": [f"Christopher {last}" for last in LAST],
    "bare": [*["Smith"] * 30, *(f"{first} Smith" for first in FIRST[:30])],
    "initials": [f"{letter}. Smith" for letter in "ABCDEFGHJKLM"],
    "numbered": [f"Person {n}" for n in range(1, 61)],
    "padded": [f"Customer {n:03}" for n in range(1, 61)],
    "fullwidth": [f"お客様番号{chr(0xFF10 + n // 10)}{chr(0xFF10 + n % 10)}" for n in range(12)],
    "chinese": [f"王{given}" for given in "伟芳娜敏静丽强磊军洋勇艳"],
    "russian": [f"{first} Ким" for first in RUSSIAN],
    "partly": [*[None] * 20, *PEOPLE[:12]],
}
ONE_ENTITY = {
    "ten": PEOPLE[:10] * 3,
    "acme": typos(ACME, every=2),
    "mistyped": typos(["Northwind Traders Ltd"], every=1),
    "short": typos(["Acme Inc"], every=1),
    "cyrillic": typos(["Газпром нефть", "ГАЗПРОМ НЕФТЬ", "ПАО «Газпром нефть»"], every=2),
    "person": typos(["William Gates", "Gates, William", "Mr. W. Gates", "Bill Gates"], every=2),
    "nameless": [None] * 12,
    "blank": ["-" * n for n in range(1, 13)],
    # Ten names, if every engine lowers these letters alike.
    "lowered": [*PEOPLE[:8], "ΟΣ", "ος", "İz", "iz"],
}
OVERSIZED = [f"Person {n}" for n in range(61)]

RULES = """
records: {ref: people, id: id}
fields:
  {name: text, first_name: text, last_name: text, email: text, other_email: text, phones: list, address: text,
   team: text, postcode: text, tax_id: text, city: text, country: text, note: text}
identity:
  max_key_size: 60
  stable_ids: false
  match:
    - {name: email, same: {any_of: [email, other_email]}}
    - {name: phone, same: phones}
    - {name: household, same: address, max_names: unlimited}
    - {name: team, same: team, max_names: 2}
    - {name: named, same: city, compare: name}
    - {name: blocked, same: postcode, compare: [{field: tax_id, points: 2}, country], at_least: 2}
"""
# No field is evidently the name.
FIRM_RULES = """
records: {ref: firms, source_column: source, id: id}
fields: {domain: text, firma: text, telefon: text, ort: text, fax: text, contact: text, note: text}
identity: {link: {to: master, by: {same: domain}}}
"""


def group(label, count, **columns):
    """Records `label_00` and on. A list gives each its own value."""
    return [
        {"id": f"{label}_{n:02}"} | {k: v[n] if isinstance(v, list) else v for k, v in columns.items()}
        for n in range(count)
    ]


def people():
    for label, names in (STRANGERS | ONE_ENTITY | {"oversized": OVERSIZED}).items():
        yield from group(label, len(names), name=names, note=PEOPLE * 2, email=f"{label}@ex.com")
    yield from group("split", 12, first_name=FIRST, last_name="Smith", email="split@ex.com")
    yield from group("halves", 12, last_name=LAST, email="halves@ex.com")
    yield from group("either", 12, name=PEOPLE, email=["e", None] * 6, other_email=[None, "e"] * 6)
    yield from group("listed", 12, name=PEOPLE, phones=[f"000,7{n // 2}" for n in range(12)])
    yield from group("home", 12, name=PEOPLE, address="1 High St")
    yield from group("trio", 3, name=PEOPLE, team="trio")
    yield from group("duo", 3, name=PEOPLE[:2] * 2, team="duo")
    yield from group("town", 24, name=PEOPLE[:12] * 2, city="Leeds")
    yield from group("taxed", 24, name=PEOPLE[:12] * 2, postcode="LS1", tax_id=LAST[:12] * 2)
    yield from group("untaxed", 12, name=PEOPLE, postcode="LS1", country="UK")
    yield from group("zeros", 12, name=PEOPLE, postcode="LS1", tax_id="000")


def firms():
    own = {"source": ["master", *["web"] * 59], "contact": PEOPLE, "note": LAST}
    phones = [f"555-01{n:02}" for n in range(60)]
    yield from group("acme", 60, domain="acme.com", firma=ONE_ENTITY["acme"], telefon=phones, **own)
    yield from group("mail", 12, domain="mail.com", firma=PEOPLE, telefon=phones, ort="Bonn", **own)


@pytest.fixture(scope="module")
def project(shared_project):
    for table, records in (("people", list(people())), ("firms", list(firms()))):
        columns = text_columns(" ".join(["fax", *(name for record in records for name in record)]))
        shared_project.table(table, columns, [[record.get(name) for name in columns] for record in records])
    shared_project.rules("person", RULES)
    shared_project.rules("kunde", FIRM_RULES)
    shared_project.run(
        "--select",
        "+person__golden",
        "person__lineage",
        "person__rejects",
        "+person__signal_stats",
        "+kunde__crosswalk",
        "kunde__review",
    )
    return shared_project


@pytest.fixture(scope="module")
def sizes(project):
    key_of = keys(project, "person")
    size = Counter(key_of.values())

    def sizes(label):
        """The size of the entity that each of the group's records is in."""
        return {size[key] for record, key in key_of.items() if record.startswith(f"{label}_")}

    return sizes


@pytest.fixture(scope="module")
def review(project):
    rows = pairs(project, "person__review", "signal", "reason", "detail")
    return lambda label: [row for row in rows if row[0].startswith(f"{label}_")]


def test_sixty_people_behind_one_address_go_to_review(review):
    detail = "60 records with 60 dissimilar names share email or other_email: sixty@ex.com"
    assert review("sixty") == [("sixty_00", "sixty_59", "email", "too_many_names", detail)]


@pytest.mark.parametrize("label", [*STRANGERS, "split", "halves", "either"])
def test_strangers_are_not_linked(sizes, review, label):
    assert sizes(label) == {1}
    assert [row[3] for row in review(label)] == ["too_many_names"]


def test_every_engine_counts_the_same_names(review):
    counts = {label: int(re.search(r"with (\d+)", review(label)[0][4])[1]) for label in STRANGERS}
    # Short names beside a long shared one, such as Mary and Mark Featherstonehaugh, pass for typos.
    alike = {"surname": 46, "firstname": 27, "bare": 27, "russian": 11}
    assert counts == {label: len({*names} - {None}) for label, names in STRANGERS.items()} | alike


@pytest.mark.parametrize("label", ONE_ENTITY)
def test_spellings_of_few_names_link(sizes, review, label):
    assert sizes(label) == {len(ONE_ENTITY[label])}
    assert review(label) == []


def test_an_oversized_key_is_listed_once(review):
    assert [row[3] for row in review("oversized")] == ["oversized_key"]


def test_the_other_elements_of_a_list_still_link(sizes, review):
    assert sizes("listed") == {2}
    assert [row[4] for row in review("listed")] == ["12 records with 12 dissimilar names share phones: 000"]


def test_a_signal_can_opt_out_or_set_its_own_limit(sizes, review):
    assert (sizes("home"), review("home")) == ({12}, [])
    assert (sizes("duo"), sizes("trio")) == ({3}, {1})


@pytest.mark.parametrize("label", ["town", "taxed"])
def test_a_key_that_only_brings_pairs_together_keeps_its_links(sizes, review, label):
    assert (sizes(label), review(label)) == ({2}, [])


def test_strangers_who_pass_the_comparisons_are_not_linked(sizes, review):
    detail = "12 records with 12 dissimilar names share postcode: LS1"
    assert sizes("zeros") == {1}
    assert review("zeros") == [("zeros_00", "zeros_11", "blocked", "too_many_names", detail)]


def test_strangers_who_would_not_link_anyway_need_no_review(sizes, review):
    assert (sizes("untaxed"), review("untaxed")) == ({1}, [])


def test_without_a_name_most_other_fields_decide_and_link_obeys(project):
    attached = Counter(keys(project, "kunde").values())
    assert attached == {"acme_00": 60, "mail_00": 1, None: 11}
    found = [row for row in pairs(project, "kunde__review", "reason", "detail") if row[2] != "unattached"]
    detail = "12 records with 12 dissimilar names share domain: mail.com"
    assert found == [("mail_00", "mail_11", "too_many_names", detail)]


@pytest.mark.skipif(ENGINE != "duckdb", reason="the wording is the same on every engine")
def test_explain_and_the_report_give_the_reason_in_words(project):
    told = project.cli("explain", "person", "records:sixty_00")
    assert "Too many different names" in " ".join(told.output.split())
    assert project.cli("report", "person").exit_code == 0
    (page,) = project.root.glob("target/**/*.html")
    assert "Too many different names share this value" in page.read_text("utf-8")


@pytest.mark.skipif(ENGINE != "postgres", reason="its planner takes the steps to have one row each")
def test_postgres_does_not_compare_every_key_with_every_other(project):
    (ran,) = project.root.glob("target/compiled/**/person__match_keys.sql")
    (model,) = project.root.glob("models/**/person__match_keys.sql")
    settings = "; ".join(re.findall(r"set local \w+ = off", model.read_text("utf-8")))
    plan = [row["QUERY PLAN"] for row in project.query(f"{settings}; explain {ran.read_text('utf-8')}")]
    outer_joins = re.findall(r"(\w+) (?:Left|Right) Join", "\n".join(plan))
    assert outer_joins
    assert set(outer_joins) <= {"Hash", "Merge"}
