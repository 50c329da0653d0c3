"""What is made of the responses, with no browser."""

import json
import stat

import pytest

from survivorship.capture.ending import Ending
from survivorship.capture.losses import Losses
from survivorship.capture.records import Records
from survivorship.capture.secrets import Secrets
from survivorship.capture.spec import Capture
from survivorship.capture.traffic import matches
from survivorship.capture.values import parse
from survivorship.errors import UserError

BASE = {"address": "http://127.0.0.1", "pages": "/", "responses": "/api", "id": "id"}


def records_of(*bodies, **settings):
    capture = Capture.model_validate(BASE | settings)
    records = Records(capture, Secrets(capture))
    for body in bodies:
        for record in records.within(parse(body.encode())):
            records.add(record)
    return records


def saved(tmp_path, *bodies, allow_fewer=False, **settings):
    records = records_of(*bodies, **settings)
    if not allow_fewer:
        losses = Losses(Capture.model_validate(BASE | settings), tmp_path / "out.jsonl", records)
        losses.refuse_too_many(looks_cut_off=False)
    records.save(tmp_path / "out.jsonl")
    return (tmp_path / "out.jsonl").read_text(encoding="utf-8")


def ending_of(*pages, **until):
    """Each page is its number of records and the rest of its response."""
    capture = Capture.model_validate(BASE | {"until": until})
    ending = Ending(capture.until, Secrets(capture))
    for page, (size, body) in enumerate(pages):
        ending.add([(str(page), str(row)) for row in range(size)], parse(body.encode()), {})
    return ending


def test_the_order_of_records_and_keys_does_not_show_in_the_file(tmp_path):
    one = saved(tmp_path, '[{"id":10,"a":1}]', '[{"a":2,"id":9}]')
    assert one == saved(tmp_path, '[{"id":9,"a":2},{"a":1,"id":10}]') == '{"a":2,"id":9}\n{"a":1,"id":10}\n'


def test_ids_that_a_double_would_merge_stay_apart():
    assert len(records_of('[{"id":9007199254740992},{"id":9007199254740993}]')) == 2


def test_nested_and_compound_ids():
    body = '[{"r":[{"n":{"a":1,"b":"2"}},{"n":{"a":1,"b":"3"}},{"n":{"a":1,"b":"2"}}]}]'
    assert len(records_of(body, records="0.r", id=["n.a", "n.b"])) == 2


def test_lists_that_show_different_fields_of_a_record_are_joined(tmp_path):
    assert saved(tmp_path, '[{"id":1,"a":1}]', '[{"id":1,"b":2}]') == '{"a":1,"b":2,"id":1}\n'


def test_omit_reaches_into_arrays_and_settles_a_difference(tmp_path):
    bodies = [f'[{{"id":1,"files":[{{"name":"a","link":"{link}"}}]}}]' for link in "xy"]
    assert saved(tmp_path, *bodies, omit="files.link") == '{"files":[{"name":"a"}],"id":1}\n'


def test_half_an_emoji_is_replaced_and_a_whole_one_kept(tmp_path):
    assert saved(tmp_path, r'[{"id":"\ud83d\ude00\ud83d\n"}]') == '{"id":"😀\ufffd\\n"}\n'


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"data":[{"id":1}],"errors":[{"message":"timeout"}]}', "a failure under `errors`"),
        ('{"data":[],"success":false}', "a failure under `success`"),
        ('{"data":{"people":[]}}', "no array at `data`. It has arrays at: `data.people`"),
        ('{"data":null}', "no array at `data`"),
        ('{"data":[1]}', "something other than records"),
        ('{"data":[{"key":1}]}', "no text or number at `id`. Its fields are: `key`"),
        ('{"data":[{"id":" "}]}', "no text or number at `id`"),
        ('{"data":[{"id":1,"name":"a"},{"id":1,"name":"b"}]}', "same id and differ in `name`"),
    ],
)
def test_responses_that_would_lose_records(body, cause):
    with pytest.raises(UserError, match=cause):
        records_of(body, records="data")


@pytest.mark.parametrize(
    ("body", "cause"), [("[]", "no records"), ('[{"id":1}]', "has 3 records, and this one 1")]
)
def test_a_collapse_is_saved_only_when_allowed(tmp_path, body, cause):
    before = saved(tmp_path, '[{"id":1},{"id":2},{"id":3}]')
    with pytest.raises(UserError, match=cause):
        saved(tmp_path, body, until={"total": "total"})
    assert (tmp_path / "out.jsonl").read_text() == before
    assert saved(tmp_path, body, allow_fewer=True) == ("[]\n" if body == "[]" else '{"id":1}\n')


def numbered(*bounds):
    return json.dumps([{"id": number} for number in range(*bounds)])


@pytest.mark.parametrize(
    ("before", "allowed", "settings"),
    [
        (95, 5, {}),
        (1000, 20, {}),
        (1000, 20, {"until": {"more": "next"}}),
        (95, 0, {"max_missing": 0}),
        (95, 60, {"max_missing": 60}),
        (95, 2, {"max_missing": 2, "until": {"total": "total"}}),
    ],
)
def test_new_records_do_not_hide_missing_ones(tmp_path, before, allowed, settings):
    saved(tmp_path, numbered(before))
    with pytest.raises(UserError, match=f"it lacks {allowed + 1},"):
        saved(tmp_path, numbered(allowed + 1, 2 * before), **settings)
    assert saved(tmp_path, numbered(allowed, before), **settings).count("\n") == before - allowed


def test_a_last_file_without_readable_ids_counts_by_its_length(tmp_path):
    (tmp_path / "out.jsonl").write_text('{"key":1}\n' * 9 + "broken\n")
    with pytest.raises(UserError, match="it lacks 6,"):
        saved(tmp_path, numbered(4))
    assert saved(tmp_path, numbered(10)).count("\n") == 10


@pytest.mark.parametrize(
    ("sizes", "page_size", "page"),
    [
        ([3, 3, 1], None, None),
        ([3, 1, 0], None, None),
        ([0], None, None),
        ([0, 3], None, 1),
        ([2, 3, 1], None, 1),
        ([3, 2, 1], None, 2),
        ([2, 2, 1], 3, 1),
    ],
)
def test_only_the_last_page_with_records_may_be_short(sizes, page_size, page):
    gap = ending_of(*((size, "{}") for size in sizes), page_size=page_size).gap()
    assert (gap and int(gap.split()[1])) == page


def test_a_failed_write_leaves_the_last_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("No space left")

    before = saved(tmp_path, '[{"id":1}]')
    monkeypatch.setattr("os.fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        saved(tmp_path, '[{"id":2}]')
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


def test_a_new_file_is_private_and_an_old_one_keeps_its_mode(tmp_path):
    file = tmp_path / "out.jsonl"
    saved(tmp_path, '[{"id":1}]')
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    file.chmod(0o640)
    saved(tmp_path, '[{"id":1}]')
    assert stat.S_IMODE(file.stat().st_mode) == 0o640


@pytest.mark.parametrize(
    ("password", "written", "leaks"),
    [
        ('long "pass word', r"is long \"pass word!", True),
        ("long pass&word", "/login?p=long+pass%26word", True),
        ("1234", "1234", True),
        ("1234", "+1 555 1234", False),
    ],
)
def test_a_credential_in_a_record(monkeypatch, password, written, leaks):
    monkeypatch.setenv("PASSWORD", password)
    body = f'[{{"id":1234,"note":"{written}"}}]'
    sign_in = {"steps": [{"fill": "#p", "env": "PASSWORD"}], "signed_in": "nav"}
    if leaks:
        with pytest.raises(UserError, match="the variable `PASSWORD` in `note`"):
            records_of(body, sign_in=sign_in)
    else:
        assert len(records_of(body, sign_in=sign_in)) == 1


def test_a_cursor_may_be_left_out_of_the_last_page_but_not_the_first():
    assert not ending_of((2, '{"cursor":"b"}'), (0, '{"cursor":"c"}'), more="cursor").proven
    assert ending_of((2, '{"cursor":"b"}'), (2, "{}"), more="cursor").proven
    with pytest.raises(UserError, match="nothing at `cursr`"):
        ending_of((2, '{"cursor":"b"}'), more="cursr")


def test_a_total_that_changes_is_refused():
    with pytest.raises(UserError, match="went from 4 to 3"):
        ending_of((2, '{"@odata.count":4}'), (1, '{"@odata.count":3}'), total="@odata.count")


@pytest.mark.parametrize(
    "rest", ['{"meta":{"totalCount":9}}', '{"pageInfo":{"hasNextPage":true}}', '{"next":"/2"}']
)
def test_the_usual_keys_expose_a_partial_list_unasked(rest):
    assert ending_of((2, rest)).shortfall()
    assert not ending_of((2, rest), page_size=5).shortfall()


def test_a_last_page_reached_past_a_gap_is_not_proof():
    assert not ending_of((2, '{"more":true,"total":6}'), (2, '{"more":false,"total":6}'), more="more").proven


@pytest.mark.parametrize(
    ("sizes", "page_size", "short"),
    [
        ([3, 3, 1], None, True),
        ([3, 3], None, False),
        ([1], None, False),
        ([3, 2, 1], None, False),
        ([1], 3, True),
    ],
)
def test_a_short_page_counts_only_after_full_ones(sizes, page_size, short):
    assert ending_of(*((size, "{}") for size in sizes), page_size=page_size).last_page_is_short == short


@pytest.mark.parametrize(
    ("pattern", "url", "kept"),
    [
        ("/api/clients", "http://app.test/api/clients/?page=2", True),
        ("/api/clients", "http://app.test/api/clients/count", False),
        ("/api/*/clients", "http://app.test/api/v2/clients", True),
        ("/api?filter[kind]=client", "http://app.test/api?page=2&filter%5Bkind%5D=client", True),
        ("/api?kind=client", "http://app.test/api?kind=clients", False),
        ("http://api.test/clients", "http://app.test/clients", False),
    ],
)
def test_which_responses_are_kept(pattern, url, kept):
    assert matches(pattern, url) == kept
