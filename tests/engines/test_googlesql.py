"""Identity, watching and the commands as GoogleSQL. Of the package, only the clustering and the steps run."""

import graphlib
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import jinja2
import pytest

from survivorship.commands.starting.macros import leave_macro, returning
from survivorship.commands.support.compiling import load_entity
from survivorship.emit.jinja import standalone
from survivorship.plan.inspecting.built import Built
from survivorship.plan.inspecting.differences import differences
from survivorship.plan.inspecting.explanation import explain
from survivorship.plan.values import Values
from survivorship.report.findings import gather
from tests.harness import ENGINE
from tests.harness.project import REPOSITORY

pytestmark = [pytest.mark.engines, pytest.mark.skipif(ENGINE != "bigquery", reason="runs on zetasql")]

RULES = """
records: {ref: people, source_column: source, id: id}
fields: {name: text, email: text, born: date, height: double, tags: list}
survivorship: {default: longest}
identity:
  match:
    - {same: email}
    - {same: [born, tags], compare: [{field: name, nicknames: true, max_edits: 1}]}
  never_differ: [height]
  decisions: {ref: decisions}
incremental: true
history: true
erasures: {ref: requests}
releases: {ref: requests}
monitor: {sources: [web]}
"""
COLUMNS = dict.fromkeys(["source", "id", "name", "email", "born", "tags"], "text") | {"height": "double"}
PEOPLE = [
    ["crm", "1", "William", "w@a.example", "1990-01-02", "a,b", 1.8],
    ["web", "2", "Will", "w@a.example", None, None, None],
    ["web", "3", "Bill", None, "1990-01-02", "b", None],
    ["crm", "4", "Anna", None, "1985-05-05", "a", 1.6],
    ["web", "5", "Anne", None, "1985-05-05", "a", 1.7],
    ["crm", "6", "Cy", None, None, None, None],
    ["web", "7", "Cyrus", None, None, None, None],
]
DECISION = ["left_source", "left_record_id", "right_source", "right_record_id", "decision"]


class Rows(list):
    @property
    def rows(self):
        return [list(row.values()) for row in self]

    @property
    def columns(self):
        return [dict(enumerate(column)) for column in zip(*(row.values() for row in self), strict=True)]


class Relation(str):
    """Its own text, with what the macros ask of dbt's class."""

    identifier = property(str)

    def render(self):
        return self

    def incorporate(self, path, **_):
        return Relation(path["identifier"])


class FirstRun:
    """Builds each model once, and runs the queries of its hooks and increments."""

    def __init__(self, project):
        self.database = project.database
        self.models = {path.stem: path for path in project.root.glob("models/**/*.sql")}
        self.config, self.read, self.purges, self.empty = {}, [], [], set()
        self.jinja = jinja2.Environment(extensions=["jinja2.ext.do"])
        self.package = SimpleNamespace()
        self.jinja.globals |= {
            "adapter": {"dispatch": lambda name: self.jinja.globals[f"bigquery__{name}"], "quote": str},
            "config": lambda **given: self.config.update(given) or "",
            "dbt": {"type_bigint": lambda: "int64", "type_int": lambda: "int64"},
            "invocation_args_dict": {},
            "load_cached_relation": lambda _: None,
            "ref": lambda name: self.read.append(name) or self.database.stored(name),
            "return": leave_macro,
            "run_query": self.run_query,
            "run_started_at": datetime.now(UTC),
            "survivorship": self.package,
            "target": {"type": "bigquery"},
            "var": lambda _, default: default,
        }
        self.generated = [*project.root.glob("macros/**/bigquery/*.sql")]
        self.shipped = [
            *REPOSITORY.glob("macros/package/[beisw]*/*.sql"),
            REPOSITORY / "macros/package/columns.sql",
        ]

    def enter(self, name, execute):
        """A macro sees the context in which it was loaded."""
        self.config.clear()
        self.read.clear()
        self.jinja.globals |= {"this": Relation(name), "execute": execute}
        for template, is_shipped in self.templates:
            for key, macro in vars(template.make_module()).items():
                if callable(macro):
                    (vars(self.package) if is_shipped else self.jinja.globals)[key] = returning(macro)
        idle = ("require", "drop_leftover_scratch", "drop_scratch", "remember_drift", "save_stages")
        idle += (
            "drop_steps",
            "hold",
            "require_stored_tables",
            "require_erasures_followed",
            "nulls_for_missing_columns",
        )
        vars(self.package).update(
            dict.fromkeys(idle, lambda *_, **__: ""),
            whole=str,
            own_or=lambda name, otherwise: name if name in self.database.tables else otherwise,
            drift_seen=lambda _, __, otherwise: otherwise,
            purged_up_to=lambda _: 0,
            purge=lambda _, __, purges, ___: self.purges.extend(purges) or "",
            place_rows=lambda *_: "select 'golden|||person__golden' as place",
            columns_of=lambda _: [],
            check_source_names=lambda _, __, query: (execute and self.run_query(query) and "") or "",
        )

    def create(self, name, sql):
        """zetasql takes no table without rows, so such a table gets one of nulls, which queries hide."""
        sql = self.with_empty_tables(sql)
        self.empty.discard(name)
        if not self.database.query(sql):
            sql = f"select shape.* from (select 1) left join (\n{sql}\n) as shape on false"
            self.empty.add(name)
        self.database.create(name, sql)

    def with_empty_tables(self, sql):
        hidden = ", ".join(f"{name} as (select * from {name} limit 0)" for name in self.empty if name in sql)
        return f"with {hidden} (\n{sql}\n)" if hidden else sql

    def run_query(self, sql):
        if created := re.fullmatch(r"\s*create table (\w+)\s+as (.*)", sql, re.DOTALL):
            return self.create(*created.groups())
        return Rows(self.database.query(self.with_empty_tables(sql)))

    def render(self, text):
        return self.jinja.from_string(text).render()

    def query(self, sql):
        return self.run_query(self.render(standalone(sql)))

    def columns(self, model):
        return self.database.column_types(model)

    def run(self):
        parents = {}
        self.templates = [
            (self.macros_in(path), path in self.shipped) for path in self.shipped + self.generated
        ]
        for name, path in self.models.items():
            self.enter(name, execute=False)
            self.render(path.read_text(encoding="utf-8"))
            for hook in self.config.get("pre_hook", ()):
                self.render(hook)
            parents[name] = set(self.read)
        for name in graphlib.TopologicalSorter(parents).static_order():
            self.build(name)
        for purge in self.purges:
            if (table := f"person__{purge['role']}") in self.database.tables:
                condition = purge["where"].replace("__first_column__", self.database.tables[table][0][0].name)
                changes = ", ".join(["1 as one", *purge.get("set", {}).values()])
                assert not self.run_query(f"select {changes} from {table} where {condition}")

    def macros_in(self, path):
        text = re.sub(
            r"{% (materialization|test) .*?{% end\1 %}", "", path.read_text("utf-8"), flags=re.DOTALL
        )
        # Jinja exports no name that starts with an underscore.
        return self.jinja.from_string(re.sub(r"(macro |survivorship\.)_", r"\1private_", text))

    def build(self, name):
        self.enter(name, execute=True)
        sql = self.render(self.models[name].read_text(encoding="utf-8"))
        meta = self.config.get("meta", {}).get("survivorship", {})
        for hook in self.config.get("pre_hook", ()):
            self.render(hook)
        if columns := meta.get("columns"):
            stamps = {"format_version": 1, "run_number": 1, "run_id": "'first'"}
            stamps |= dict.fromkeys(["run_at", "recorded_at"], "'2026-01-01 00:00:00.000000'")
            empty = ", ".join(f"cast(null as {of}) as {each}" for each, of in columns.items())
            self.create(name, f"select {empty} limit 0")
            added = ", ".join(
                f"cast({stamps.get(each, each)} as {of}) as {each}" for each, of in columns.items()
            )
            sql = f"select {added} from (\n{sql}\n) as added"
        self.create(name, sql)
        if "rows" in meta:
            self.create(f"{name}__touched", self.render(meta["fingerprints"]))
            self.create(f"{name}__rebuilt", self.render(meta["rows"]))
        for hook in self.config.get("post_hook", ()):
            if "purge" in hook:
                self.render(hook)


@pytest.fixture(scope="module")
def first_run(shared_project):
    shared_project.table("people", COLUMNS, PEOPLE)
    shared_project.table("decisions", dict.fromkeys(DECISION, "text"), [["crm", "6", "web", "7", "match"]])
    shared_project.table("requests", {"source": "text", "record_id": "text"}, [])
    shared_project.rules("person", RULES)
    shared_project.compile()
    run = FirstRun(shared_project)
    run.run()
    assert run.purges
    return run


@pytest.fixture(scope="module")
def built(shared_project, first_run):
    return shared_project


@pytest.fixture(scope="module")
def inspected(built, first_run):
    return Built(Values(load_entity(built.root, "person"), built.warehouse), first_run)


def test_records_are_clustered(built):
    members = {}
    for row in built.rows("person__crosswalk"):
        members.setdefault(row["entity_id"], []).append(row["record_id"])
    assert sorted(map(sorted, members.values())) == [["1", "2", "3"], ["4"], ["5"], ["6", "7"]]
    assert [row["detail"] for row in built.rows("person__review")] == ["never_differ: height"]


def test_the_first_run_is_recorded(built):
    assert sorted(row["name"] for row in built.rows("person__history")) == [
        "Anna",
        "Anne",
        "Cyrus",
        "William",
    ]


def test_a_missing_list_is_no_change(built):
    tags = [row["new_value"] for row in built.rows("person__changes") if row["field"] == "tags"]
    assert sorted(tags) == ['["a","b"]', '["a"]', '["a"]']


def test_diff_of_the_same_rules_finds_nothing(inspected):
    found = differences(inspected, samples=3)
    assert (found.built, found.changed, found.fields) == (4, 0, [])


def test_explain_agrees_with_the_table(inspected):
    told = explain(inspected, "crm:6")
    assert [story.value for story in told.fields] == ["Cyrus", None, None, None, None]
    assert told.built_values == {}


def test_the_report_counts_the_entities(inspected):
    assert gather(inspected, limit=None, say=lambda _: None).overview.golden == 4


@pytest.mark.parametrize("model", ["person__golden", "person__lineage"])
def test_an_increment_of_every_entity_is_the_whole_table(built, model):
    whole, rebuilt = (built.query(f"select * from {table}") for table in (model, f"{model}__rebuilt"))
    assert sorted(map(str, rebuilt)) == sorted(map(str, whole))
