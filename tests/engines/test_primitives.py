"""Each primitive of `Warehouse` against Python, on the values where engines tend to differ."""

import hashlib
import itertools
import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from survivorship.rules.types import INTEGER, TEXT, decimal, list_of, parse_type
from survivorship.warehouses import warehouses
from survivorship.warehouses.base import Order, Sort
from tests.harness import ENGINE
from tests.harness.connection import rows_sql

pytestmark = pytest.mark.engines

W = warehouses()[ENGINE]
TEXTS = [
    "a",
    "B",
    "é",
    "Z",
    "a b",
    "ab",
    "a\x01",
    "a\x01=b",
    "a\x02",
    "z",
    "\uff5e",
    "😀",
    "O'B",
    "\\",
    "';--",
]
SORTABLE = {
    "text": TEXTS,
    "integer": [-(2**63) + 1, -16, -1, 0, 9, 10, 255, 2**63 - 1],
    "decimal(12,2)": [Decimal(each) for each in ("-10.5", "-0.01", "0", "9.99", "10")],
    "double": [-1e300, -0.5, 0.0, 0.1, 2.0, 1e20],
    "boolean": [False, True],
    "date": [date(1, 1, 1), date(1969, 12, 31), date(2026, 1, 15), date(9999, 12, 31)],
    "timestamp": [datetime(y, 3, 8, 2, 30, 0, micro) for y in (1900, 2026, 9999) for micro in (0, 1, 1000)],
    "list": [["B"], ["a"], ["a", "b"], ["a b"], ["é"]],
    "list(integer)": [[-1], [2], [2, 1], [10]],
}


@pytest.fixture(scope="module")
def query(shared_project):
    shared_project.table("connected", {"one": "integer"}, [[1]])
    shared_project.dbt("run")
    return shared_project.query


@pytest.fixture(scope="module")
def apply(query):
    def apply(sql, type_name, values):
        """The SQL's result for each value of `x`. It must be null for null."""
        rows = rows_sql(W, {"n": "integer", "x": type_name}, list(enumerate([None, *values])))
        missing, *results = query(f"select {sql} as result from ({rows}) as samples order by n")
        assert missing["result"] is None
        return [row["result"] for row in results]

    return apply


def test_literals_stay_text(query):
    texts = [
        *TEXTS,
        "${env:HOME}",
        "%s",
        "a\\'b",
        "\\u0041",
        "\t\n\u00a0\u2028\U000e0001",
        '"`',
        "$$",
        "?",
        ":a",
    ]
    (row,) = query("select\n" + ",\n".join(f"{W.literal(text)} as c{n}" for n, text in enumerate(texts)))
    assert list(row.values()) == texts


def test_text_functions(apply):
    assert apply(W.trim("x"), "text", ["\u202f\u00a0 é\t\r\n", " \u2007", "tnr"]) == ["é", None, "tnr"]
    assert apply(W.trim("x"), "text", ["a\u00a0", "a\n", "aà", "~a", ""]) == ["a", "a", "aà", "~a", None]
    assert apply(W.length("x"), "text", ["é😀e\u0301"]) == [4]
    assert apply(W.md5("x"), "text", ["é😀"]) == [hashlib.md5("é😀".encode()).hexdigest()]
    assert apply(W.contains("x", "'%'"), "text", ["5%", "5"]) == [True, False]


def test_regular_expressions(apply):
    assert apply(W.matches("x", "a|b+"), "text", ["a", "bb", "ab", "A"]) == [True, True, False, False]
    assert apply(W.extract("x", r"[(](a)\((b*)", 2), "text", ["(a(bb", "(a(", "c"]) == ["bb", None, None]
    assert apply(W.remove("x", "[^0-9]"), "text", ["a1é2"]) == ["12"]


def test_edit_distance_counts_characters(apply, query):
    if W.edit_distance_setup:
        query("; ".join([*W.edit_distance_setup, "commit"]))
    assert apply(W.edit_distance("x", "'zoe'"), "text", ["zoë", "oze", "zoe"]) == [1, 2, 0]


CASTS = {
    "integer": {"-007": -7, str(2**63 - 1): 2**63 - 1, str(2**63): None},
    "decimal(5,2)": {
        "999.99": Decimal("999.99"),
        "1000": None,
        "1.5E2": 150,
        ".5": 0.5,
        "5.": 5,
        "1e999": None,
    },
    "decimal(38,0)": {"9" * 38: int("9" * 38), "1" + "0" * 38: None},
    "double": {"1e-999": 0, "0.1": 0.1, "-1.5e300": -1.5e300},
    "timestamp": {
        "2024-2-29": datetime(2024, 2, 29),
        "2000-02-29 8:05": datetime(2000, 2, 29, 8, 5),
        "2026-03-08 02:30:00.000001": datetime(2026, 3, 8, 2, 30, 0, 1),
        **dict.fromkeys(["1900-02-29", "2026-04-31", "2026-13-01", "2026-00-10", "2026-01-00", "0000-00-00"]),
    },
}


@pytest.mark.parametrize("name", CASTS)
def test_try_cast(apply, name):
    assert apply(W.try_cast("x", parse_type(name)), "text", CASTS[name]) == list(CASTS[name].values())


def as_json(items):
    return json.dumps(items, separators=(",", ":"), ensure_ascii=False)


SPELLINGS = {
    "double": ([0.0, 1.0, -100.0, 0.1, 1e7, 1234567.125, 1e-4, 1.5e-5, 1e-10, 1e15, 1e16, -2.5e100], repr),
    "decimal(12,2)": ([Decimal("12.50"), Decimal("-0.05"), Decimal("0.00")], str),
    "decimal(18,9)": ([Decimal("1e-9"), Decimal(0), Decimal("123456789.123456789")], "{:.9f}".format),
    "boolean": ([True, False], as_json),
    "date": (SORTABLE["date"], str),
    "timestamp": (
        [datetime(2020, 10, 10), datetime(2026, 3, 8, 2, 30, 0, 500000), datetime(1900, 1, 1, 0, 0, 10, 1)],
        lambda moment: str(moment).rstrip("0") if moment.microsecond else str(moment),
    ),
    "list": ([["a, b", 'q"', "\\/", "é😀<", "t\tn\n"]], as_json),
    "list(integer)": ([[1, -2, 2**63 - 1]], as_json),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_to_text(apply, name):
    values, spell = SPELLINGS[name]
    assert apply(W.to_text("x", parse_type(name)), name, values) == [spell(value) for value in values]


def test_whole_doubles_are_the_same_ids_as_integers(apply):
    assert apply(W.id_as_text("x"), "double", [7.0, 14155550100.0, 1e15]) == ["7", "14155550100", str(10**15)]
    assert apply(W.id_as_text("x"), "text", ["7.0", "1e3", "x"]) == ["7.0", "1e3", "x"]


@pytest.mark.parametrize("name", ["text", "integer", "double", "boolean", "date", "timestamp"])
def test_only_text_is_text(apply, name):
    is_text = f"case when x is null then null when {W.is_text('x')} then 1 else 0 end"
    assert apply(is_text, name, SORTABLE[name][-1:]) == [int(name == "text")]


def test_zones(apply):
    in_utc = {
        datetime(2026, 7, 1, 12): datetime(2026, 7, 1, 16),
        datetime(2026, 3, 7, 12): datetime(2026, 3, 7, 17),
        datetime(2026, 3, 8, 2, 30): datetime(2026, 3, 8, 7, 30),  # never on the clock
        datetime(2026, 11, 1, 0, 30): datetime(2026, 11, 1, 4, 30),
        datetime(2026, 11, 1, 1, 30, 0, 1): datetime(2026, 11, 1, 6, 30, 0, 1),  # twice on the clock
        datetime(9999, 12, 31): datetime(9999, 12, 31, 5),
    }
    assert apply(W.zone_to_utc("x", "America/New_York"), "timestamp", in_utc) == list(in_utc.values())
    assert apply(W.add_minutes("x", "-1 * 90"), "timestamp", [datetime(2026, 3, 8, 4)]) == [
        datetime(2026, 3, 8, 2, 30)
    ]
    assert apply(W.epoch_seconds("x"), "timestamp", [datetime(1970, 7, 1, 0, 0, 0, 500000)]) == [
        181 * 86400 + 0.5
    ]


@pytest.mark.skipif(ENGINE == "snowflake", reason="fakesnow divides decimals as doubles")
def test_division_rounds_halves_away_from_zero(apply):
    totals = ["1", "-1", "0.000003", "-0.000003", "0.000002", "100000000000000000001"]
    thirds = ["0.166667", "-0.166667", "0.000001", "-0.000001", "0", "16666666666666666666.833333"]
    quotient = W.divide("x", W.cast("6", INTEGER), decimal(38, 6))
    assert apply(quotient, "decimal(38,6)", map(Decimal, totals)) == list(map(Decimal, thirds))
    assert apply(quotient, "integer", [10**12]) == [Decimal("166666666666.666667")]


def test_a_message_stops_the_statement(apply):
    guarded = W.require_null("nullif(x, 'fine')", "x")
    assert apply(guarded, "text", ["fine"]) == ["fine"]
    with pytest.raises(Exception, match="Bad value"):
        apply(guarded, "text", ["Bad value"])


def test_lists(apply):
    def listed(sql, type_name, values):
        return apply(W.to_text(sql, list_of(TEXT)), type_name, values)

    assert listed(W.split("x", "|."), "text", ["a|.|.b|c|."]) == ['["a","","b|c",""]']
    assert listed(W.json_list("x"), "text", [r'["\u00e9\"", 1.5, 2, true]']) == ['["é\\"","1.5","2","true"]']
    assert listed(W.map_list(W.json_list("x"), W.trim), "text", ['[" b", null, " ", "a"]']) == ['["b","a"]']
    assert listed(W.json_list(W.list_as_text("x")), "list", [['a"', "😀"]]) == ['["a\\"","😀"]']
    assert apply(W.list_as_text("x"), "text", ['a "b"', "[c]"]) == ['a "b"', "[c]"]
    assert apply(W.list_length("x"), "list", [["a", "b"]]) == [2]
    assert apply(W.list_contains("x", "'a'"), "list", [["b", "a"], ["A"]]) == [True, False]


@pytest.mark.parametrize("name", SORTABLE)
def test_every_pair_sorts_and_is_picked_as_in_python(query, name):
    of, values = parse_type(name), sorted(SORTABLE[name])
    rows = rows_sql(W, {"n": "integer", "x": name}, list(enumerate([*values, None])))
    pairs = (
        f"with samples as ({rows}) select a.n as one, b.n as other, c.n, c.x from samples as a"
        " join samples as b on a.n < b.n join samples as c on c.n in (a.n, b.n)"
    )
    orders = [[Sort("x", of, descending), Sort("source", TEXT)] for descending in (False, True)]
    per_row, per_pair = [], []
    for index, sorts in enumerate(orders):
        per_row.append(
            f"row_number() over (partition by one, other order by {W.order_by(sorts)}) as rank_{index}"
        )
        winners = [W.only("x", of, f"rank_{index} = 1")]
        if W.can_pick(sorts):
            key = W.sort_key(sorts)
            per_row += [f"{key} as key_{index}"] if key else []
            winners.append(W.pick("x", of, Order(tuple(sorts), key and f"key_{index}"), "true"))
        per_pair += [(sorts[0].descending, winner) for winner in winners]
    sourced = f"select one, other, x, {W.cast('n', TEXT)} as source from ({pairs}) as pairs"
    ranked = f"select *, {', '.join(per_row)} from ({sourced}) as sourced"
    columns = ", ".join(f"{sql} as winner_{n}" for n, (_, sql) in enumerate(per_pair))
    found = query(f"select {columns} from ({ranked}) as ranked group by one, other order by one, other")
    assert [list(row.values()) for row in found] == [
        [high if descending and high is not None else low for descending, _ in per_pair]
        for low, high in itertools.combinations([*values, None], 2)
    ]


def test_a_sort_of_unknown_type_is_by_code_point(query):
    for name in ("text", "integer"):
        rows = rows_sql(W, {"x": name}, [[each] for each in SORTABLE[name]])
        found = query(f"select x from ({rows}) as samples order by {W.order_by([Sort('x', None)])}")
        assert [row["x"] for row in found] == sorted(SORTABLE[name])


def test_aggregates(query):
    columns = {"g": "integer", "x": "text", "d": "double"}
    rows = rows_sql(
        W, columns, [[1, "é", 1.0], [1, "B", 0.25], [1, "a", None], [1, "B", 2.0], [2, None, None]]
    )
    results = [
        W.join_distinct("x"),
        W.count_distinct("x"),
        f"upper({W.extreme('max', 'x', TEXT)})",
        W.sum_doubles("d"),
    ]
    listed = ", ".join(f"{sql} as c{n}" for n, sql in enumerate(results))
    found = query(f"select {listed} from ({rows}) as samples group by g order by g")
    assert list(found[0].values()) == ["B,a,é", 3, "É", 3.25]
    assert list(found[1].values())[1:] == [0, None, None]


@pytest.mark.skipif(ENGINE == "bigquery", reason="its sums take no order")
def test_doubles_are_added_in_ascending_order(query):
    for values in itertools.permutations([0.1, 0.2, 0.3]):
        rows = rows_sql(W, {"d": "double"}, [[each] for each in values])
        assert query(f"select {W.sum_doubles('d')} as total from ({rows}) as samples") == [
            {"total": 0.1 + 0.2 + 0.3}
        ]
