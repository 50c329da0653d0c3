"""An application of 95 records and no total, which leaves some out and reports no error."""

import json

import pytest

from tests.capture.application import Reply, clients

ALL = list(range(1, 96))
GOOD_FILE = "".join(f"{json.dumps(record)}\n" for record in clients(95))
UNPROVEN = {"until": None, "timeout": 3}


@pytest.fixture(autouse=True)
def ten_pages(app, capture):
    app.records, app.page_size, app.tells_its_end = clients(95), 10, False
    capture.file.parent.mkdir()
    capture.file.write_text(GOOD_FILE)


def cut_to(size):
    return lambda body: Reply({**body, "data": {"clients": body["data"]["clients"][:size]}})


@pytest.mark.parametrize(
    ("sizes", "cause"),
    [
        ({4: 0}, "Page 4 is empty, and more records follow it"),
        ({4: 3}, "Page 4 has 3 of 10 records, and more records follow it"),
        ({7: 0, 8: 0, 9: 0}, "still offers more. Nothing proves that the 60 records"),
        ({7: 3, 8: 0, 9: 0, 10: 0}, "still offers more. Nothing proves that the 63 records"),
        ({9: 0, 10: 0}, "still offers more. Nothing proves that the 80 records"),
    ],
    ids=["empty page", "short page", "empty pages", "short and then empty", "empty up to the last"],
)
def test_a_hole_is_refused_even_where_fewer_records_are_allowed(app, capture, sizes, cause):
    app.replies = {number: cut_to(size) for number, size in sizes.items()}
    assert cause in capture.failure("--allow-fewer", last_good=GOOD_FILE, **UNPROVEN)


@pytest.mark.parametrize(
    ("until", "empty", "cause"),
    [
        ({"more": "goes_on"}, [4], "Page 4 is empty"),
        ({"more": "goes_on"}, [9, 10], "Page 9 is empty"),
        ({"shows": "text=That is everyone"}, [4], "Page 4 is empty"),
    ],
)
def test_a_sign_of_the_end_does_not_vouch_for_the_middle(app, capture, until, empty, cause):
    def page(number):
        return lambda body: cut_to(0 if number in empty else 10)({**body, "goes_on": number < 10})

    app.page, app.replies = {"saysEnd": True}, {number: page(number) for number in range(1, 11)}
    assert cause in capture.failure(last_good=GOOD_FILE, until=until, timeout=3)


@pytest.mark.parametrize(
    ("page", "size", "cause"),
    [(9, 3, "it lacks 12, and no total proves"), (10, 0, "An empty page follows full ones")],
)
def test_a_false_last_page_is_exposed_by_the_last_file(app, capture, page, size, cause):
    app.page, app.replies = {"endsAtShortPage": True}, {page: cut_to(size)}
    assert cause in capture.failure(last_good=GOOD_FILE, **UNPROVEN)


def test_a_few_records_that_one_reading_misses_are_found_by_the_next(app, capture):
    sizes = iter([3, 5])
    app.replies = {10: lambda body: cut_to(next(sizes))(body)}
    assert capture.ids(**UNPROVEN) == ALL


def test_a_record_that_slips_between_pages_under_a_steady_total_is_kept(app, capture):
    def replace_the_first_record(body):
        app.records, app.replies = clients(96)[1:], {}
        return Reply(body)

    app.tells_its_end, app.replies = True, {4: replace_the_first_record}
    assert capture.ids() == [*ALL, 96]


def test_a_few_records_that_were_deleted_leave_the_file(app, capture):
    app.records = [record for record in app.records if record["id"] not in (7, 50, 95)]
    assert capture.ids(**UNPROVEN) == [number for number in ALL if number not in (7, 50, 95)]


@pytest.mark.parametrize(
    "settings", [{"uneven_pages": True, **UNPROVEN}, {"until": {"total": "all"}}], ids=["declared", "total"]
)
def test_pages_that_really_vary_in_size(app, capture, settings):
    capture.file.unlink()
    app.replies = {
        number: lambda body, size=3 if number == 4 else 10: cut_to(size)({**body, "all": 88})
        for number in range(1, 11)
    }
    assert capture.ids(**settings) == ALL[:33] + ALL[40:]
