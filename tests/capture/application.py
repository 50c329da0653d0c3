"""A small admin application on loopback, with a login and paged JSON, that can be told to misbehave."""

import gzip
import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

USER = "steward@example.com"
PASSWORD = 'tr0ub4dor &"3\\é'
SESSION = "c2Vzc2lvbi0xMjM0NTY3ODkw"
BEARER = "YmVhcmVyLTEyMzQ1Njc4OTA"
PAGE_SIZE = 3

LOGIN = """<form method=post action=/login>
<input id=user name=user><input id=password name=password type=password><button>Sign in</button></form>"""
SECOND_FACTOR = """<p>Approve this sign-in on your phone.</p>
<script>setInterval(async () => (await fetch('/approved')).ok && location.assign('/'), 100)</script>"""
SCRIPT = (Path(__file__).parent / "application.js").read_text()


def clients(count):
    return [{"id": number, "name": f"Client {number}"} for number in range(1, count + 1)]


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    delay: float = 0
    cut_off: bool = False


class Application(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.records = clients(8)
        self.page_size = PAGE_SIZE
        self.page = {}  # The options that application.js reads.
        self.tells_its_end = True
        self.replies = {}  # In place of a page of the API: a Reply, or a function of the usual body.
        self.expires_at_page = None
        self.expired_reply = Reply(status=401)
        self.expired = False
        self.second_factor = False
        self.asked_for_approval = threading.Event()
        self.approved = threading.Event()
        self.closing = threading.Event()

    def handle_error(self, request, client_address):
        """Browsers hang up when they please."""

    def api(self, query):
        number = int(query["page"][0])
        self.expired |= number == self.expires_at_page
        if self.expired:
            return self.expired_reply
        records = [record for record in self.records if bool(record.get("archived")) == ("archived" in query)]
        more = number * self.page_size < len(records)
        body = {"data": {"clients": records[(number - 1) * self.page_size :][: self.page_size]}}
        if self.tells_its_end:
            body["meta"] = {"total": len(records), "has_more": more}
        reply = self.replies.get(number, Reply)
        reply = reply(body) if callable(reply) else reply
        reply.headers |= {"X-Total-Count": len(records), "X-Last": "" if more else "yes"}
        return reply


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.send(self.route(urlsplit(self.path)))

    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.path == "/graphql":
            request = json.loads(sent)
            listing = request["operation"] == "ListClients"
            self.send(self.server.api({"page": [request["page"]]}) if listing else Reply({"data": {}}))
        elif parse_qs(sent) != {"user": [USER], "password": [PASSWORD]}:
            self.send(Reply(f"<p>Wrong: {sent}</p>{LOGIN}", 401))
        else:
            self.send(Reply(SECOND_FACTOR) if self.server.second_factor else self.admit())

    def admit(self):
        self.server.expired = False
        return Reply(status=303, headers={"Location": "/", "Set-Cookie": f"session={SESSION}; HttpOnly"})

    def route(self, url):
        app = self.server
        if url.path == "/login":
            return Reply(SECOND_FACTOR if url.query == "phone" else LOGIN)
        if url.path == "/approved":
            app.asked_for_approval.set()
            return self.admit() if app.approved.is_set() else Reply(status=403)
        if SESSION not in self.headers.get("Cookie", ""):
            return Reply(status=302, headers={"Location": "/login"})
        if url.path == "/":
            return Reply("<a href=/login>Sign out</a>")
        if url.path == "/clients":
            options = json.dumps({"size": app.page_size, "bearer": BEARER, **app.page})
            return Reply(f"<!doctype html><body><script>const options = {options}; {SCRIPT}</script>")
        if url.path == "/api/clients":
            return app.api(parse_qs(url.query))
        return Reply("Not found", 404)

    def send(self, reply):
        self.server.closing.wait(reply.delay)
        is_text = isinstance(reply.body, str)
        body = (reply.body if is_text else json.dumps(reply.body)).encode()
        if reply.headers.get("Content-Encoding"):
            body = gzip.compress(body)
        self.send_response(reply.status)
        kind = "text/html; charset=utf-8" if is_text else "application/json"
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[:-5] if reply.cut_off else body)
