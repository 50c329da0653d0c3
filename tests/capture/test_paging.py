"""Lists that are captured whole, in a real browser."""

import json

import pytest

from tests.capture.application import Reply, clients

ALL = list(range(1, 9))
# Without proof in the responses, the end of a list costs one time-out.
UNPROVEN = {"until": None, "timeout": 3}


def test_a_slow_page_is_waited_for_while_the_list_refreshes_itself(app, capture):
    app.page = {"drawsAfter": 300, "polls": True}
    app.replies[2] = lambda body: Reply(body, delay=1)
    assert capture.ids(until={"more": "meta.has_more"}) == ALL


def test_a_button_disabled_while_drawing_is_not_the_end(app, capture):
    app.records, app.tells_its_end, app.page = clients(6), False, {"drawsAfter": 700}
    assert capture.ids(**UNPROVEN) == ALL[:6]


def test_a_button_that_never_disables_ends_at_empty_pages_where_the_file_says_so(app, capture):
    app.records, app.tells_its_end, app.page = clients(6), False, {"neverDisables": True}
    assert capture.ids(until={"empty_pages": True}) == ALL[:6]


@pytest.mark.parametrize("until", [None, {"shows": "text=That is everyone"}], ids=["short page", "marker"])
def test_scrolling_a_panel(app, capture, until):
    app.records, app.tells_its_end = clients(6 if until else 8), False
    app.page = {"layout": "feed", "saysEnd": True}
    assert capture.ids(next="scroll", until=until, timeout=3) == ALL[: len(app.records)]


def test_scrolling_the_window_past_a_trigger_above_a_tall_footer(app, capture):
    app.page = {"layout": "window"}
    assert capture.ids(next="scroll") == ALL


def test_a_next_button_that_loads_a_new_document(app, capture):
    app.page = {"reloads": True}
    assert capture.ids() == ALL


def test_a_record_on_two_pages_or_in_two_lists_is_saved_once(app, capture):
    app.records = [*clients(3), *clients(5)[2:], *({**c, "archived": True} for c in clients(6)[4:])]
    app.tells_its_end = False
    app.replies = dict.fromkeys((1, 2), lambda body: Reply({**body, "cursor": next(cursors)}))
    cursors = iter(["b", None, None, "b"])
    pages = ["/clients", {"open": "/clients?archived=1"}]
    assert capture.ids(pages=pages, until={"more": "cursor"}, timeout=3) == ALL[:6]


def test_only_the_list_after_the_last_step_is_kept(app, capture):
    app.records += [{"id": number, "archived": True} for number in range(20, 24)]
    pages = [{"open": "/clients", "steps": [{"select": "#status", "option": "Archived"}]}]
    assert capture.ids(pages=pages, until={"total_header": "X-Total-Count"}) == [20, 21, 22, 23]


def test_graphql_operations_are_told_apart_by_the_request(app, capture):
    app.page = {"graphql": True}
    result = capture.run("--json", responses={"url": "/graphql", "request_contains": "ListClients"})
    assert json.loads(result.stdout) == {"file": "data/admin.jsonl", "records": 8, "pages": 3}


def test_requests_that_are_cancelled_and_sent_again_or_redirected(app, capture):
    app.page = {"cancelsFirst": True}
    app.replies = {
        2: lambda body: Reply(body, delay=0.2),
        3: Reply(status=307, headers={"Location": "/api/clients?page=33"}),
        33: Reply({"data": {"clients": clients(8)[6:]}}),
    }
    assert capture.ids() == ALL


def test_the_bytes_of_a_large_compressed_mislabelled_response_arrive_intact(app, capture):
    record = (
        f'{{"id":1,"n":[12345678901234567890123,0.10,1E400,-0],"name":"Zoë 李","pad":"{"x" * 25_000_000}"}}'
    )
    headers = {"Content-Type": "text/plain", "Content-Encoding": "gzip"}
    app.replies[1] = Reply(f'{{"data":{{"clients":[{record}]}},"meta":{{"total":1}}}}', headers=headers)
    assert capture.ids(next=None) == [1]
    intact = capture.file.read_text(encoding="utf-8") == f"{record}\n"
    assert intact
