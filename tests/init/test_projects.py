"""`init`, and then a build by dbt."""

import json
import shutil
import subprocess
import sys
from datetime import datetime
from decimal import Decimal

import duckdb
import pytest

from tests.harness import cli
from tests.init.forms import FORMS, save

ODD_HEADINGS = [
    "Source",
    "updated_at",
    "order",
    "Null",
    "a b",
    "a_b",
    "A B",
    "#",
    "2nd",
    "{{ x }}",
    'it\'s: "x"',
    "名前",
    "",
]
PEOPLE = {
    "shop.csv": "Name,E-Mail\nAnn Lee,ann@x.example\nBo Diaz,office@x.example\nCy Roe,none\nDi Poe,none\n",
    "desk.csv": "first_name;last_name;email\nAnne;Lee;ANN@x.example\nEd;Fox;office@x.example\n",
}


def init(*arguments):
    result = cli("init", *arguments)
    assert result.exit_code == 0, result.output


@pytest.fixture(scope="module")
def rows(tmp_path_factory):
    """One project holds an entity for each form, so that dbt starts once."""
    folder = tmp_path_factory.mktemp("forms")
    root = folder / "new project"
    for name, text in PEOPLE.items():
        (folder / name).write_text(text)
    init(root, "--from", *(folder / name for name in PEOPLE), "--entity", "person")
    for form in FORMS:
        init(root, "--from", *save(form, root / form), "--entity", form)
    (root / "odd.csv").write_text(
        "\t".join(ODD_HEADINGS) + "\n" + "\t".join("abcdefghijklm"), encoding="utf-8"
    )
    init(root, "--from", root / "odd.csv", "--entity", "odd", "--header-row", 1)

    assert cli("compile", "--project-dir", root).exit_code == 0
    models = ["+person__golden", "+person__review", "+clean__golden", "odd__records"]
    dbt = [
        sys.executable,
        "-m",
        "dbt.cli.main",
        "run",
        "--select",
        *models,
        *(f"+{f}__records" for f in FORMS),
    ]
    built = subprocess.run(dbt, cwd=root, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout

    def rows(model):
        cursor = database.execute(f"from {model} order by all")
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]

    with duckdb.connect(root / "golden.duckdb") as database:
        yield rows


def test_the_demo_is_read_and_merged(rows):
    records = {row["record_id"]: row for row in rows("clean__records")}
    assert len(records) == 35 + 27 + 26
    assert records["b4"]["updated_at"] == datetime(2026, 2, 9, 14, 30)
    assert records["s3"]["updated_at"] == datetime(2026, 8, 7)
    first = next(row for row in rows("clean__golden") if row["customer_id"] == "e1")
    assert (first["name"], first["revenue"], first["tags"]) == (
        "Jon Smith",
        Decimal(50000),
        ["paying", "active", "vip"],
    )


@pytest.mark.parametrize("form", list(FORMS)[1:])
def test_a_form_gives_the_clean_records(rows, form):
    assert rows(f"{form}__records") == rows("clean__records")


def test_files_without_ids_are_matched_with_caution(rows):
    assert sorted(row["name"] for row in rows("person__golden")) == [
        "Ann Lee",
        "Bo Diaz",
        "Cy Roe",
        "Di Poe",
        "Ed Fox",
    ]
    assert [row["reason"] for row in rows("person__review")] == ["near_miss"]


def test_no_heading_loses_its_column(rows):
    (record,) = rows("odd__records")
    assert list(record.values())[-len(ODD_HEADINGS) :] == list("abcdefghijklm")


def test_compiling_renews_the_projects_copy_of_the_package(tmp_path):
    (tmp_path / "crm.csv").write_text("id,name\n1,Ann\n")
    init(tmp_path / "shop", "--from", tmp_path / "crm.csv")
    macros = tmp_path / "shop/dbt_packages/survivorship/macros/package"
    (macros / "require.sql").rename(macros / "of_an_earlier_release.sql")
    assert cli("compile", "--project-dir", tmp_path / "shop").exit_code == 0
    assert (macros / "require.sql").exists()
    assert not (macros / "of_an_earlier_release.sql").exists()


def test_a_new_project_builds_without_the_compiler(tmp_path):
    (tmp_path / "a.csv").write_text("id,zip\n1,02134\n")
    init(tmp_path / "new", "--from", tmp_path / "a.csv")
    (tmp_path / "a.csv").unlink()
    subprocess.run(
        [sys.executable, "-m", "dbt.cli.main", "build", "--quiet"], cwd=tmp_path / "new", check=True
    )
    with duckdb.connect(tmp_path / "new" / "golden.duckdb") as database:
        assert database.execute("from record__golden").fetchall() == [("a:1", "02134")]
    schema = (tmp_path / "new/rules/record.yml").read_text().partition("$schema=")[2].partition("\n")[0]
    assert json.loads((tmp_path / "new/rules" / schema).read_text()) == json.loads(cli("schema").output)


@pytest.mark.parametrize(
    ("made_in", "copied_to"), [("new", 'it\'s {{ 100% }} [é]; a: "b"'), ("Client #1", "Client #2")]
)
def test_a_copied_project_uses_its_own_database_from_any_folder(tmp_path, made_in, copied_to):
    (tmp_path / "a.csv").write_text("id,zip\n1,02134\n")
    init(tmp_path / made_in, "--from", tmp_path / "a.csv")
    root = shutil.copytree(tmp_path / made_in, tmp_path / copied_to)
    for start, folder in ((tmp_path, copied_to), (tmp_path / made_in, root)):
        options = ["--project-dir", folder, "--profiles-dir", folder]
        subprocess.run([sys.executable, "-m", "dbt.cli.main", "build", "-q", *options], cwd=start, check=True)
        assert list(tmp_path.rglob("*.duckdb")) == [root / "golden.duckdb"]
    with duckdb.connect(root / "golden.duckdb") as database:
        assert database.execute("from record__golden").fetchall() == [("a:1", "02134")]


def test_run_works_after_a_move_to_a_path_that_dbt_duckdb_misreads(tmp_path):
    (tmp_path / "a.csv").write_text("id,zip\n1,02134\n")
    init(tmp_path / "new", "--from", tmp_path / "a.csv")
    root = (tmp_path / "new").rename(tmp_path / "#1 of 2")
    assert "02134" in cli("run", "--project-dir", root).output
    assert list(tmp_path.rglob("*.duckdb")) == [root / "golden.duckdb"]
