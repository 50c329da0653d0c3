"""An entity that a test runs night after night, as an operator would."""

import re
from typing import NamedTuple

from tests.harness.connection import table_names
from tests.identity.support import DECISION_COLUMNS, text_columns

MATCHED = """
sources:
  crm: {ref: people, id: id, where: source = 'crm'}
  web: {ref: people, id: id, where: source = 'web'}
fields: {name: text, email: text, phone: text}
identity:
  match: [{same: email}, {same: phone}]
  decisions: {ref: decisions}
history: true
erasures: {ref: requests}
releases: {ref: releases}
"""
# Here the email address is the entity id that the records come with.
KEYED = """
records: {ref: people, source_column: source, id: id, entity_id: email}
fields: {name: text, phone: text}
history: true
erasures: {ref: requests}
releases: {ref: releases}
"""
STORED = ("ids", "erased", "rulings", "journal", "runs", "volumes", "marks", "members")


class Record(NamedTuple):
    source: str
    id: str
    name: str | None
    email: str | None
    phone: str | None = None


def crowd(count, source="crm", start=0):
    """People who have nothing in common. The same numbers in another source are the same people."""
    return [
        Record(source, f"{source[0]}{n:03}", f"Name{n:03}", f"p{n:03}@ex.com")
        for n in range(start, start + count)
    ]


def edited(records, record_id, **changes):
    assert any(record.id == record_id for record in records)
    return [record._replace(**changes) if record.id == record_id else record for record in records]


def without(records, *ids):
    return [record for record in records if record.id not in ids]


class Schedule:
    """`requests`, `releases` and `decisions` stay from night to night, as the rows of those relations."""

    def __init__(self, project, rules=MATCHED, entity="person"):
        self.project, self.entity, self.schema = project, entity, project.schema
        self.records, self.requests, self.releases, self.decisions = [], [], [], []
        project.rules(entity, rules)

    def load(self, records=None):
        self.records = self.records if records is None else records
        self.project.table("people", text_columns(" ".join(Record._fields)), self.records)
        self.project.table("decisions", DECISION_COLUMNS, self.decisions)
        for name, rows in (("requests", self.requests), ("releases", self.releases)):
            padded = [(*row, None)[:3] for row in rows]
            self.project.table(name, text_columns("source record_id reference"), padded)

    def run(self, records=None, *options):
        self.load(records)
        self.project.run(*options)
        return self

    def stop(self, records=None, *options):
        """Runs, checks that the run stops and changes nothing, and gives its message."""
        before = self.snapshot()
        self.load(records)
        failures = self.project.failures(*options)
        assert failures, "The run was not stopped."
        assert self.snapshot() == before
        return "\n".join(failures.values())

    def accept(self, message):
        """Does what the message says."""
        return self.run(None, "--vars", re.search("--vars '(.*)'", message)[1])

    def rows(self, role):
        return self.project.query(f"select * from {self.schema}.{self.entity}__{role}")

    def snapshot(self):
        present = table_names(self.schema)
        roles = (
            role
            for role in ("golden", "lineage", "crosswalk", *STORED)
            if f"{self.entity}__{role}" in present
        )
        return {role: sorted(map(str, self.rows(role))) for role in roles}

    @property
    def ids(self):
        return {row["record_id"]: row["entity_id"] for row in self.rows("crosswalk")}

    @property
    def names(self):
        return sorted(row["name"] for row in self.rows("golden"))

    @property
    def redirects(self):
        return {row["retired_id"]: row["entity_id"] for row in self.rows("redirects")}

    @property
    def outcomes(self):
        rows = self.rows("erasures")
        return sorted(((r["outcome"], r["records"], r["reference"], r["record_id"]) for r in rows), key=str)

    def tables_holding(self, *values, schema=None):
        """Of all but the inputs that the test wrote."""
        schema = schema or self.schema
        tables = table_names(schema) - {"people", "requests", "releases", "decisions"}
        assert tables
        texts = {name: str(self.project.query(f"select * from {schema}.{name}")) for name in sorted(tables)}
        return [name for name, text in texts.items() if any(value in text for value in values)]
