import json
import os
import threading

import pytest
import yaml
from click.testing import CliRunner

from survivorship.capture.browser import find_chromium
from survivorship.commands import main
from survivorship.errors import UserError
from tests.capture.application import BEARER, PASSWORD, SESSION, USER, Application

LAST_GOOD = '{"id":1,"name":"From the last capture"}\n'


class Capturer:
    """Runs the command in a project, and checks every run for leaks."""

    def __init__(self, root, address):
        self.root = root
        self.file = root / "data/admin.jsonl"
        self.settings = {
            "address": address,
            "sign_in": {
                "steps": [
                    {"fill": "#user", "env": "ADMIN_USER"},
                    {"fill": "#password", "env": "ADMIN_PASSWORD"},
                    {"click": "text=Sign in"},
                ],
                "signed_in": "text=Sign out",
            },
            "pages": "/clients",
            "next": {"click": "text=Next"},
            "until": {"total": "meta.total"},
            "responses": "/api/clients",
            "records": "data.clients",
            "id": "id",
            "timeout": 20,
            "pause": 0.05,
        }

    def write(self, **changes):
        settings = {key: value for key, value in (self.settings | changes).items() if value is not None}
        (self.root / "captures").mkdir(exist_ok=True)
        (self.root / "captures/admin.yml").write_text(yaml.safe_dump(settings))

    def run(self, *options, **changes):
        self.write(**changes)
        command = ["capture", "admin", "--project-dir", str(self.root), *options]
        result = CliRunner().invoke(main, command, catch_exceptions=False)
        files = [path.read_text() for path in self.file.parent.glob("*")]
        for secret in (PASSWORD[:9], SESSION, BEARER):
            assert not any(secret in text for text in (result.output, *files))
        assert len(files) <= 1
        return result

    def ids(self, *options, **changes):
        result = self.run(*options, **changes)
        assert result.exit_code == 0, result.output
        return [json.loads(line)["id"] for line in self.file.read_bytes().splitlines()]

    def failure(self, *options, last_good=LAST_GOOD, **changes):
        self.file.parent.mkdir(exist_ok=True)
        self.file.write_text(last_good)
        result = self.run(*options, **changes)
        assert result.exit_code == 1, result.output
        assert self.file.read_text() == last_good
        assert "data/admin.jsonl is unchanged" in result.output
        return result.output


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_chromium(os.environ.get("SURVIVORSHIP_BROWSER"))
    except UserError as error:
        if "CI" in os.environ:
            raise
        pytest.skip(str(error))


@pytest.fixture
def app():
    with Application() as application:
        threading.Thread(target=application.serve_forever, args=(0.01,)).start()
        yield application
        application.closing.set()
        application.shutdown()


@pytest.fixture
def capture(chromium, app, tmp_path, monkeypatch):
    monkeypatch.setenv("ADMIN_USER", USER)
    monkeypatch.setenv("ADMIN_PASSWORD", PASSWORD)
    return Capturer(tmp_path, app.address)
