"""`survivorship capture`: save the records that a web application loads."""

import dataclasses
import json

import click

from survivorship.commands import printable
from survivorship.commands.support.options import Project, json_option, project_options
from survivorship.errors import UserError


@click.command("capture")
@click.argument("name")
@click.option("--headed", is_flag=True, help="Show the browser, and wait for you to finish signing in.")
@click.option("--browser", envvar="SURVIVORSHIP_BROWSER", metavar="PATH", help="Chromium, Chrome or Edge.")
@click.option("--no-sandbox", is_flag=True, help="Turn off the browser's sandbox, as some containers need.")
@click.option("--allow-fewer", is_flag=True, help="Save however many of the last capture's records are gone.")
@json_option
@project_options
def command(
    project: Project,
    name: str,
    headed: bool,
    browser: str | None,
    no_sandbox: bool,
    allow_fewer: bool,
    as_json: bool,
) -> None:
    """Save a web application's records, as captures/NAME.yml describes."""
    try:
        from survivorship.capture.secrets import withheld

        with withheld():  # Playwright reads DEBUG as it is imported.
            from survivorship.capture.browser import Launch
            from survivorship.capture.session import capture_records
    except ModuleNotFoundError as error:
        raise UserError(
            f"`capture` needs {error.name}. Install survivorship again with the extra `[capture]`."
        ) from error

    saved = capture_records(
        project.root,
        name,
        Launch(browser, headed, sandbox=not no_sandbox),
        lambda progress: click.echo(printable(progress), err=True),
        allow_fewer=allow_fewer,
    )
    if as_json:
        click.echo(json.dumps(dataclasses.asdict(saved)))
    else:
        click.echo(f"Saved {saved.file} (records: {saved.records:,}, pages: {saved.pages:,}).")
