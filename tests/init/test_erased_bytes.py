"""After `survivorship run`, an erased name is in no file that a run or a report wrote.

Every command is a process of its own, as on a schedule, so that none shares an open database with the next.
"""

import json
import re
import shutil
import signal
import stat
import subprocess
import sys

import duckdb
import openpyxl
import pytest

from tests.harness import cli

# DuckDB compresses text, but keeps the first bytes of a column's least and greatest value as they are.
ERASED, KEPT = "Zzyzxq", "Aabelq"
PEOPLE = [("id", "name", "email"), ("p1", KEPT, "a@x.example"), ("p2", ERASED, "z@x.example")]
RULES = """
sources:
  crm: {file: data/FILE, id: id, entity_id: id}
  desk: {file: data/desk.csv, id: id, entity_id: id}
fields: {name: text, email: text}
history: true
erasures: {file: data/requests.csv}
"""
MAIN = "from survivorship.commands import main; main()"


class Folder:
    def __init__(self, root):
        self.root, self.database = root, root / "golden.duckdb"

    def start(self, *arguments):
        return subprocess.run([sys.executable, *arguments], cwd=self.root, capture_output=True, text=True)

    def command(self, *arguments, exit_code=0, before="pass"):
        result = self.start("-c", f"{before}; {MAIN}", *arguments)
        assert result.returncode == exit_code, result.stdout + result.stderr
        return result.stdout + result.stderr if exit_code else result.stdout

    def run(self):
        return json.loads(self.command("run", "--json"))

    def request_erasure(self):
        (self.root / "data/requests.csv").write_text("source,record_id\ncrm,p2\n")

    def holders(self, name=ERASED):
        files = [path for path in self.root.rglob("*") if path.is_file() and path.parent.name != "data"]
        return sorted(path.name for path in files if name.encode() in path.read_bytes())

    def sql(self, text):
        with duckdb.connect(self.database) as database:
            return database.execute(text).fetchall()


def new_project(folder, file):
    root = folder / "it's here"
    assert cli("init", root, "--from", folder / file).exit_code == 0
    (root / "rules/record.yml").write_text(RULES.replace("FILE", file))
    (root / "data/desk.csv").write_text("id,name,email\np2,Other,o@x.example\n")
    (root / "data/requests.csv").write_text("source,record_id\n")
    return Folder(root)


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    (folder / "crm.csv").write_text("".join(",".join(row) + "\n" for row in PEOPLE))
    project = new_project(folder, "crm.csv")
    # The user's own table, which only a rebuild clears.
    (project.root / "models/mailing.sql").write_text(
        "{{ config(materialized='table') }} select * from {{ ref('record__golden') }}"
    )
    assert project.run()["rewritten_files"] == []
    project.command("report", "record")
    assert project.holders() == ["golden.duckdb", "record_report.html"]
    return project.root


@pytest.fixture
def project(first_night, tmp_path):
    return Folder(shutil.copytree(first_night, tmp_path / "it's here"))


def test_a_run_clears_what_an_earlier_dbt_build_erased_and_only_once(project):
    target = project.root / "target"
    page = (target / "record_report.html").read_text()
    (target / "sent").mkdir()
    (target / "notes.html").write_text("<!doctype html><p>On the golden record report")
    project.request_erasure()
    assert project.start("-m", "dbt.cli.main", "build").returncode == 0
    (target / "sent/earlier release").write_text(re.sub("</?time[^>]*>", "", page))
    project.command("report", "record", "-o", "target/new.html")
    assert project.holders() == ["earlier release", "golden.duckdb", "record_report.html"]

    output = project.command("run")
    assert project.holders() == []
    assert "golden.duckdb" in project.holders(KEPT)
    assert f"Removed {target / 'record_report.html'}, a report from before the last erasure." in output
    assert f"Rewrote {project.database}" in output
    assert sorted(path.name for path in target.glob("*.html")) == ["new.html", "notes.html"]

    inode = project.database.stat().st_ino
    assert project.run()["rewritten_files"] == []
    assert (project.database.stat().st_ino, project.holders()) == (inode, [])


def test_all_else_in_the_file_and_about_it_is_kept(project):
    real = project.root / "store/golden.duckdb"
    real.parent.mkdir()
    with duckdb.connect() as database:
        quoted = [str(path).replace("'", "''") for path in (project.database, real)]
        database.execute(
            "attach '{}' as old; attach '{}' as new (storage_version 'v1.2.0', block_size 65536);"
            " copy from database old to new".format(*quoted)
        )
    project.database.unlink()
    project.database.symlink_to("store/golden.duckdb")
    real.chmod(0o640)
    project.sql("""
        create schema own; create sequence own.numbers; create type own.mood as enum ('calm');
        create table own."a ""b" (id int primary key default nextval('own.numbers'), mood own.mood);
        insert into own."a ""b" (mood) values ('calm');
        create macro twice(x) as 2 * x; create view own.doubled as select twice(id), mood from own."a ""b"
    """)
    project.request_erasure()
    assert project.run()["rewritten_files"] == [str(real)]
    assert project.holders() == []
    assert project.database.is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o640
    assert [path.name for path in real.parent.iterdir()] == ["golden.duckdb"]
    assert project.sql("select *, nextval('own.numbers') from own.doubled") == [(2, "calm", 2)]
    databases = "duckdb_databases() natural join pragma_database_size()"
    assert project.sql(f"select tags['storage_version'], block_size from {databases}") == [("v1.2.0+", 65536)]


def test_a_build_that_fails_after_the_erasure(project):
    (project.root / "models/broken.sql").write_text("select no_such_column from {{ ref('mailing') }}")
    project.request_erasure()
    output = project.command("run", exit_code=1)
    assert "no_such_column" in output and "Removed" in output and "Rewrote" in output
    assert project.holders() == []


def test_a_table_that_is_rebuilt_only_by_a_later_run(project):
    project.request_erasure()
    project.command("run", "--exclude", "mailing")
    assert (ERASED,) in project.sql("select name from mailing")
    assert project.run()["rewritten_files"] == [str(project.database)]
    assert project.holders() == []


@pytest.mark.parametrize("swap", ["None", "swap(*paths)"], ids=["before the swap", "after the swap"])
def test_a_kill_loses_nothing_and_the_next_run_finishes(project, swap):
    project.request_erasure()
    kill = (
        "import os, pathlib; swap = pathlib.Path.replace;"
        f" pathlib.Path.replace = lambda *paths: ({swap}, os.kill(os.getpid(), 9))"
    )
    project.command("run", before=kill, exit_code=-signal.SIGKILL)
    assert (project.root / "golden.duckdb.rewriting").exists()
    assert project.sql("select name from record__history") == [(KEPT,)]
    project.run()
    assert project.holders() == []
    assert list(project.root.glob("golden*")) == [project.database]


def test_a_copy_that_fails_is_reported_and_tried_again(project):
    # DuckDB cannot copy rows that refer to others in their own table.
    project.sql("""
        create table tree (id int primary key, parent int references tree (id));
        insert into tree values (1, null); insert into tree values (2, 1)
    """)
    project.request_erasure()
    assert "may still hold erased values" in project.command("run", exit_code=1)
    assert list(project.root.glob("golden*")) == [project.database]
    assert project.sql("select count(*) from tree") == [(2,)]
    project.sql("drop table tree")
    project.run()
    assert project.holders() == []


def test_a_workbook_is_cleared_after_every_load(tmp_path):
    workbook = openpyxl.Workbook()
    for row in PEOPLE:
        workbook.active.append(row)
    workbook.save(tmp_path / "crm.xlsx")
    project = new_project(tmp_path, "crm.xlsx")
    project.request_erasure()
    for _ in range(2):
        assert project.run()["rewritten_files"] == [str(project.database)]
        assert project.holders() == []
    assert "golden.duckdb" in project.holders(KEPT)

    (project.root / "data/desk.csv").unlink()
    project.command("run", exit_code=1)
    assert project.holders() == []
