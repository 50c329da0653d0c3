import json
import os
import uuid
from pathlib import Path

import yaml
from click.testing import CliRunner

from survivorship.commands import main
from survivorship.commands.support.compiling import apply_changes, pending_changes
from survivorship.commands.support.dbt import Dbt, copy_package
from survivorship.commands.support.options import Project as ProjectOptions
from survivorship.emit.jinja import inert
from survivorship.warehouses import warehouses
from tests.harness.connection import fetch, rows_sql

REPOSITORY = Path(__file__).parents[2]
ENGINE = os.environ.get("SURVIVORSHIP_ENGINE", "duckdb")


def cli(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


class Project:
    """A consumer of the package. Add tables and rule files, `run`, then read `rows`."""

    def __init__(self, root):
        self.root = Path(root)
        self.warehouse = warehouses()[ENGINE]
        self.schema = f"t{uuid.uuid4().hex[:10]}"
        local = {
            "type": "duckdb",
            "path": str(self.root / "scratch.duckdb"),
            "settings": {"TimeZone": "Asia/Kathmandu"},
        }
        self.output = json.loads(os.environ.get("SURVIVORSHIP_OUTPUT", "null")) or local
        outputs = {
            "dev": self.output | {"schema": self.schema},
            "ci": self.output | {"schema": f"{self.schema}_ci"},
        }
        flags = {"send_anonymous_usage_stats": False}
        self.write(
            "dbt_project.yml", yaml.safe_dump({"name": "scratch", "profile": "scratch", "flags": flags})
        )
        self.write("profiles.yml", yaml.safe_dump({"scratch": {"target": "dev", "outputs": outputs}}))
        copy_package(self.root / "dbt_packages" / "survivorship")

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text, encoding="utf-8")

    def table(self, name, columns, rows):
        """A model of literal rows. `columns` maps names to the rule language's types."""
        sql = inert(rows_sql(self.warehouse, columns, rows))
        self.write(f"models/{name}.sql", "{{ config(materialized='table') }}\n" + sql)

    def rules(self, entity, rules):
        """`rules` is YAML text or data."""
        text = rules if isinstance(rules, str) else yaml.safe_dump(rules, sort_keys=False, allow_unicode=True)
        # The first warehouse sets the dialect of the SQL in a rule file.
        engines = ", ".join(dict.fromkeys(["duckdb", ENGINE]))
        self.write(f"rules/{entity}.yml", f"{text}\nwarehouses: [{engines}]\n")

    def compile(self):
        apply_changes(self.root, pending_changes(self.root))

    def dbt(self, *arguments):
        """Each node's result, by name."""
        result = Dbt(ProjectOptions(self.root)).invoke([*arguments, "--no-write-json"]).result
        return {each.node.name: each for each in getattr(result, "results", ())}

    def failures(self, *arguments, command="run"):
        """Compiles and runs. Gives the message of each node that failed, by name."""
        self.compile()
        results = self.dbt(command, *arguments)
        return {name: each.message for name, each in results.items() if each.status in ("error", "fail")}

    def run(self, *arguments, command="run"):
        failures = self.failures(*arguments, command=command)
        assert not failures, "\n\n".join(f"{name}: {message}" for name, message in list(failures.items())[:3])

    def cli(self, *arguments):
        return cli(*arguments, "--project-dir", self.root)

    def query(self, sql):
        """Rows as dicts, over the connection of the latest dbt call."""
        return fetch(sql)

    def execute(self, statement):
        """A change that lasts. Of the drivers, only Postgres's opens a transaction unasked."""
        fetch(f"{statement}; commit" if ENGINE == "postgres" else statement)

    def rows(self, model):
        return self.query(f"select * from {self.schema}.{model}")

    def golden(self, entity, key="entity_id"):
        rows = self.rows(f"{entity}__golden")
        by_key = {row.pop(key): row for row in rows}
        assert len(by_key) == len(rows)
        return by_key

    def lineage(self, entity, key="entity_id"):
        rows = self.rows(f"{entity}__lineage")
        by_cell = {(row.pop(key), row.pop("field")): row for row in rows}
        assert len(by_cell) == len(rows)
        return by_cell
