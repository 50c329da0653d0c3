"""Erased records leave the tables that workbooks are loaded into, after each load."""

from collections.abc import Iterator
from dataclasses import replace

from survivorship.plan.erasure.digests import is_let_in, record_digest
from survivorship.plan.erasure.requests import read_requests
from survivorship.plan.input import InputPlanner
from survivorship.plan.slots import call, shared
from survivorship.plan.sql import any_of, query, select
from survivorship.plan.values import Values
from survivorship.rules.files import File
from survivorship.rules.types import TEXT

_PLACE = "survivorship_place"


def workbook_hooks(values: Values, with_requests: bool) -> Iterator[str]:
    """A request may name a row that is no record. Those go only once the records have been read."""
    for number, source in enumerate(values.entity.sources, 1):
        if isinstance(source.relation, File) and source.relation.kind == "sheet":
            # Without `where`, since a row that it leaves out is still in the table.
            whole = replace(source, relation=replace(source.relation, place_column=_PLACE), where=None)
            planner = InputPlanner(Values(replace(values.entity, sources=(whole,)), values.warehouse))
            place = planner.reader.carry([_PLACE], TEXT, "workbook_place")
            rows = planner.plan(f"workbook_{number}")
            unwanted = [f"not ({is_let_in(values, rows.source, rows.record_id)})"]
            if with_requests:
                requested = query(read_requests(values), select([record_digest(values)], "listed_requests"))
                unwanted.append(f"{record_digest(values, rows.source, rows.record_id)} in ({requested})")
            places = query([rows.ctes], select([place], rows.relation, where=any_of(unwanted)))
            hook = call("survivorship.purge_workbook", source.relation.model, places)
            yield shared(f"purge_{'requested' if with_requests else 'erased'}_of_workbook_{number}", hook)
