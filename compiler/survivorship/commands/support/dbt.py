"""Running dbt in this process."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from typing import Any

from survivorship.commands.support.compiling import project_settings
from survivorship.commands.support.failures import with_remedy
from survivorship.commands.support.options import Project
from survivorship.emit.jinja import standalone
from survivorship.errors import UserError
from survivorship.plan.inspecting.built import Row

# Marks a copy of the package as ours to renew, unlike one that `dbt deps` installed.
_COPY_MARK = ".copied"


def copy_package(target: Path) -> None:
    """Copies the dbt package that goes with this compiler."""
    here = Path(str(files("survivorship")))
    # A wheel carries it. In a checkout it is the repository itself.
    source = here / "dbt_package" if (here / "dbt_package").is_dir() else here.parents[1]
    shutil.copytree(source / "macros" / "package", target / "macros" / "package", dirs_exist_ok=True)
    shutil.copy(source / "dbt_project.yml", target)


def install_copy(target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    (target / _COPY_MARK).touch()
    # An earlier release may have had macros in other files.
    if (target / "macros").exists():
        shutil.rmtree(target / "macros")
    copy_package(target)


def package_folder(root: Path) -> Path:
    return root / str(project_settings(root).get("packages-install-path", "dbt_packages")) / "survivorship"


def renew_copy(root: Path) -> None:
    """Keeps a copy of the package in step with the compiler. One that `dbt deps` installed is left alone."""
    if (package_folder(root) / _COPY_MARK).exists():
        install_copy(package_folder(root))


def target_folder(root: Path) -> Path:
    return root / str(
        os.environ.get("DBT_TARGET_PATH") or project_settings(root).get("target-path", "target")
    )


class Dbt:
    def __init__(self, project: Project, variables: str | None = None) -> None:
        """`variables` is the YAML of dbt's `--vars`."""
        try:
            from dbt.cli.main import dbtRunner
        except ImportError as error:
            raise UserError(
                "dbt is not installed here. Install its adapter, or the extra [duckdb]."
            ) from error
        self._project = project
        self._variables = variables
        self._runner = dbtRunner
        self._adapter: Any = None
        self._is_connected = False

    def invoke(self, arguments: Sequence[str], on_event: Callable[[Any], None] | None = None) -> Any:
        """dbt's result, which may report failed nodes. A failure of dbt itself raises UserError."""
        project = self._project
        profiles = project.profiles_dir or (
            project.root if (project.root / "profiles.yml").exists() else None
        )
        # A profile may start DuckDB's path from this folder, and dbt-duckdb misreads a path with a #.
        if profiles == project.root and "#" in str(profiles):
            profiles = Path()
        options = ["--project-dir", str(project.root), "--log-level", "none"]
        options += ["--profiles-dir", str(profiles)] if profiles else []
        options += ["--target", project.target] if project.target else []
        options += ["--vars", self._variables] if self._variables else []
        runner = self._runner(callbacks=[on_event] if on_event else [])
        # Options follow the whole command, which may be two words. The caller's come last, and so win.
        command = list(takewhile(lambda word: not word.startswith("-"), arguments))
        # A profile's relative paths, such as DuckDB's file, start from the working directory.
        with chdir(project.root):
            result = runner.invoke([*command, *options, *arguments[len(command) :]])
        if isinstance(result.exception, KeyboardInterrupt):
            raise result.exception
        if result.exception is not None:
            raise _user_error(result.exception)
        self._adapter = _registered_adapter()
        return result

    def install_packages(self) -> None:
        root, settings = self._project.root, project_settings(self._project.root)
        package = package_folder(root)
        installed = package.parent
        lists = [path for name in ("packages.yml", "dependencies.yml") if (path := root / name).exists()]
        if any(not installed.exists() or path.stat().st_mtime > installed.stat().st_mtime for path in lists):
            self.invoke(["deps"])
        renew_copy(root)
        if settings.get("name") != "survivorship" and not package.exists():
            install_copy(package)

    @property
    def adapter_type(self) -> str:
        return str(self._parsed().type())

    @contextmanager
    def connected(self) -> Iterator[Any]:
        """The adapter, on one connection that lasts for the block."""
        adapter = self._parsed()
        if self._is_connected:
            yield adapter
            return
        self._is_connected = True
        try:
            with chdir(self._project.root), adapter.connection_named("survivorship"):
                yield adapter
        finally:
            self._is_connected = False

    def query(self, sql: str) -> list[Row]:
        """Runs planned SQL, which may hold slots. Values have the types that the driver gives them."""
        names, rows = self._fetch(sql)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def column_names(self, relation: str) -> list[str]:
        """Of anything that can follow `from`."""
        return self._fetch(f"with named as (select * from {relation}) select * from named where 1 = 0")[0]

    def columns(self, model: str) -> dict[str, str]:
        """The warehouse's type for each column of a model. Empty where it has not been built."""
        with self.connected() as adapter, _as_user_error():
            relation = self.relation(model)
            columns = adapter.get_columns_in_relation(relation) if relation else []
            return {column.name: column.data_type for column in columns}

    def relation(self, model: str) -> Any:
        """Where a model is built in this target, or None if the project has no such model."""
        adapter, node = self._parsed(), self._node(model)
        return adapter.Relation.create_from(adapter.config, node) if node else None

    def exists(self, relation: Any) -> bool:
        with self.connected() as adapter, _as_user_error():
            return bool(adapter.get_columns_in_relation(relation))

    def tables_after(self, model: str) -> set[str]:
        """The model and those built from it, however indirectly, apart from any that store no rows."""
        manifest, node = self._parsed().get_macro_resolver(), self._node(model)
        manifest.build_parent_and_child_maps()
        reached, waiting = set(), [node.unique_id] if node else []
        while waiting:
            if (unique_id := waiting.pop()) not in reached:
                reached.add(unique_id)
                waiting += manifest.child_map.get(unique_id, [])
        return {
            each.name
            for each in map(manifest.nodes.get, reached)
            if each
            and each.resource_type == "model"
            and each.config.materialized not in ("view", "ephemeral")
        }

    def _node(self, model: str) -> Any:
        adapter = self._parsed()
        manifest = adapter.get_macro_resolver()
        return manifest.ref_lookup.find(model, adapter.config.project_name, None, manifest)

    def _fetch(self, sql: str) -> tuple[list[str], Sequence[Sequence[Any]]]:
        """Reads the cursor, since `adapter.execute` turns lists into text and doubles into decimals."""
        with self.connected() as adapter, _as_user_error():
            compiled = _compiled(adapter, standalone(sql))
            if adapter.type() == "bigquery":
                rows = adapter.connections.raw_execute(compiled)[1]
                return [field.name for field in rows.schema], [row.values() for row in rows]
            cursor = adapter.connections.add_query(compiled, auto_begin=False)[1]
            return [column[0] for column in cursor.description], cursor.fetchall()

    def _parsed(self) -> Any:
        """The adapter, which holds the manifest. Parsing reads dbt's cache, and writes only elsewhere."""
        if self._adapter is None or self._adapter is not _registered_adapter():
            cache = target_folder(self._project.root) / "partial_parse.msgpack"
            with tempfile.TemporaryDirectory() as scratch:
                options = ["--target-path", scratch, "--log-path", scratch, "--log-level-file", "none"]
                options += ["--no-write-json", "--no-send-anonymous-usage-stats"]
                options += ["--partial-parse-file-path", str(cache)] if cache.is_file() else []
                self.invoke(["parse", *options])
        return self._adapter


def _registered_adapter() -> Any:
    """dbt keeps the adapter of its latest call, if that call had one."""
    from dbt.adapters.factory import FACTORY

    return next(iter(FACTORY.adapters.values()), None)


def _compiled(adapter: Any, template: str) -> str:
    """What `dbt show --inline` does, without a start of dbt for each query."""
    from dbt.compilation import Compiler
    from dbt.parser.manifest import process_node
    from dbt.parser.sql import SqlBlockParser

    config, manifest = adapter.config, adapter.get_macro_resolver()
    node = SqlBlockParser(project=config, manifest=manifest, root_project=config).parse_remote(
        template, "survivorship_query"
    )
    try:
        process_node(config, manifest, node)
        return str(Compiler(config).compile_node(node, manifest, write=False).compiled_code)
    finally:
        manifest.nodes.pop(node.unique_id, None)
        manifest.disabled.pop(node.unique_id, None)


@contextmanager
def _as_user_error() -> Iterator[None]:
    """Each driver has exceptions of its own, and adapters let some through."""
    try:
        yield
    except Exception as error:
        raise _user_error(error) from error


def _user_error(error: BaseException) -> UserError:
    """The message of one of Python's own exceptions, such as a KeyError, says little without its kind."""
    is_bare = type(error).__module__ == "builtins"
    return UserError(
        with_remedy(f"dbt failed with {type(error).__name__}: {error}" if is_bare else str(error))
    )
