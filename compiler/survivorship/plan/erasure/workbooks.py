"""Erased records leave the tables that workbooks are loaded into."""

from collections.abc import Iterator
from dataclasses import replace

from survivorship.plan.erasure.digests import is_let_in, record_digest
from survivorship.plan.erasure.requests import read_requests
from survivorship.plan.input import InputPlanner
from survivorship.plan.slots import call, ref, shared
from survivorship.plan.sql import any_of, query, select
from survivorship.plan.values import Values
from survivorship.rules.files import File
from survivorship.rules.types import TEXT

_PLACE = "survivorship_place"


def loading_hooks(values: Values) -> dict[str, str]:
    """By the model that loads a workbook: its post-hook, so that no erased row outlasts the load."""
    return dict(_hooks(values, is_loading=True)) if values.entity.watching.erases else {}


def erasing_hooks(values: Values) -> list[str]:
    """For a new erasure. A request may also name a row that is no record, such as one left out."""
    return [hook for _, hook in _hooks(values, is_loading=False)]


def _hooks(values: Values, is_loading: bool) -> Iterator[tuple[str, str]]:
    entity = values.entity
    for number, source in enumerate(entity.sources, 1):
        if not (isinstance(source.relation, File) and source.relation.kind == "sheet"):
            continue
        name, model = f"{'loaded' if is_loading else 'read'}_workbook_{number}", source.relation.model
        # Without `where`, since a row that it leaves out is still in the table.
        file = replace(source.relation, place_column=_PLACE, is_loading=is_loading)
        whole = replace(entity, sources=(replace(source, relation=file, where=None),))
        planner = InputPlanner(Values(whole, values.warehouse))
        place = planner.reader.carry([_PLACE], TEXT, "workbook_place")
        rows = planner.plan(name)
        unwanted = [f"not ({is_let_in(values, rows)})"]
        if not is_loading:
            requested = query(read_requests(values), select([record_digest(values)], "listed_requests"))
            unwanted.append(f"{record_digest(values, rows.source, rows.record_id)} in ({requested})")
        places = query([rows.ctes], select([place], rows.relation, where=any_of(unwanted)))
        after = {"after": ref(entity.model("carried"))} if entity.former_homes else {}
        yield model, shared(f"purge_{name}", call("survivorship.purge_workbook", model, places, **after))
