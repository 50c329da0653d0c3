"""Finding rows in `<entity>__erased`, which holds digests since an id can itself be personal."""

from typing import Final

from survivorship.plan.input import InputRows
from survivorship.plan.model import ModelColumn
from survivorship.plan.renames import every_name, name_now
from survivorship.plan.slots import call, ref, shared
from survivorship.plan.sql import Cte, aliased, all_of, any_of, is_true
from survivorship.plan.stored import own_log
from survivorship.plan.values import Values
from survivorship.rules.types import INTEGER, TEXT

ENTRY_KINDS: Final = {
    "record": "a record that stays out",
    "alike": "its id in a loose form, by which another spelling is noticed",
    "entity": "an erased key",
    "former": "a key that an erased record once had",
    "past": "a record that leaves the saved copies only",
    "named": "the record that a request named",
    "unmatched": "a request that found no record",
    "released": "a record that may come back",
    "refused": "a release of a named record",
    "not_erased": "a release of a record that was not erased",
    "followed": "a run whose erasures in another entity were carried out here",
}
_FORMAT_1_COLUMNS: Final = (
    ModelColumn("kind", TEXT, " ".join(f"`{kind}`: {meaning}." for kind, meaning in ENTRY_KINDS.items())),
    ModelColumn("digest", TEXT, "The MD5 of the record's source and id, or of the entity's key."),
    ModelColumn("left_in_run", INTEGER, "For `former`, the journal's run in which the record left."),
)
_FORMAT_2_COLUMNS: Final = (
    ModelColumn("joined_in_run", INTEGER, "For `former`, the journal's run in which the record came."),
    ModelColumn("request", TEXT, "The digest of the request or release that caused the row."),
    ModelColumn("source", TEXT, "The source that a request or a release named."),
)
ERASED_COLUMNS: Final = (*_FORMAT_1_COLUMNS, *_FORMAT_2_COLUMNS)


def erased_log(values: Values) -> str:
    """With no `ref`, so that the models which the log is built from can read it too."""
    return own_log(values.warehouse, values.entity.model("erased"), ERASED_COLUMNS)


def erased_entries(values: Values) -> Cte:
    """The log with all of today's columns, which it gets only when it is next written to."""
    added = {column.name: values.warehouse.type_name(column.type) for column in _FORMAT_2_COLUMNS}
    nulls = call("survivorship.nulls_for_missing_columns", values.entity.model("erased"), added)
    return Cte("erased_entries", f"select *{nulls} from {erased_log(values)}")


def entry(values: Values, kind: str, **given: str) -> list[str]:
    """The columns of one entry. `kind` is SQL."""
    cells = {"kind": values.warehouse.cast(kind, TEXT), **given}
    return [aliased(cells.get(c.name) or values.warehouse.null(c.type), c.name) for c in ERASED_COLUMNS]


def record_digest(values: Values, source: str = "source", record_id: str = "record_id") -> str:
    return values.warehouse.md5(f"coalesce({source} || '|' || {record_id}, '')")


def key_digest(values: Values, key_text: str) -> str:
    return values.warehouse.md5(f"coalesce({key_text}, '')")


def digests_of(values: Values, kind: str) -> str:
    return f"select digest from {erased_log(values)} where kind = '{kind}'"


def standing_digests(values: Values) -> str:
    """Of the records that were erased, and not released since."""
    erased, released = (
        f"max(case when kind = '{kind}' then run_number else 0 end)" for kind in ("record", "released")
    )
    return shared(
        "erased_digests",
        f"select digest from {erased_log(values)}\nwhere kind in ('record', 'released')\n"
        f"group by digest\nhaving {erased} >= {released}",
    )


def is_listed(values: Values, digests: str, source: str = "source", record_id: str = "record_id") -> str:
    """Whether a query of digests has the record, under any name that it has had."""
    return any_of(
        f"{record_digest(values, *name)} in ({digests})" for name in every_name(values, source, record_id)
    )


def is_erased(values: Values, source: str = "source", record_id: str = "record_id") -> str:
    if not values.entity.watching.erases:
        return "false"
    return is_listed(values, standing_digests(values), source, record_id)


def was_erased(values: Values, source: str = "source", record_id: str = "record_id") -> str:
    """For a stored row, which may have a name that the record no longer has."""
    names = [(source, record_id), name_now(values, source, record_id)]
    return any_of(is_erased(values, *name) for name in names)


def is_kept(
    values: Values, source: str = "source", record_id: str = "record_id", unless: str = "false"
) -> str:
    """False for an erased record, unless the condition holds."""
    is_out = all_of(["true" if unless == "false" else f"not {unless}", is_erased(values, source, record_id)])
    # Spark would take a bare `not in` under `or` for a join of every row with every digest.
    return "true" if is_out == "false" else f"not {is_true(is_out)}"


def was_released(values: Values) -> str:
    """For a record that is present. One that the log still has as erased is being released in this run."""
    return is_true(any_of([is_listed(values, digests_of(values, "released")), is_erased(values)]))


def is_let_in(values: Values, rows: InputRows) -> str:
    """For a source's row, with this run's releases. It may have been erased before there was an `id_form`."""
    ids = dict.fromkeys([rows.record_id, rows.written_id])
    is_released = "false"
    if values.entity.watching.releases:
        releasing = call("survivorship.whole", ref(values.entity.model("releasing")))
        logged = (
            f"select digest || request from ({erased_entries(values).sql}) as logged where kind = 'released'"
        )
        is_pending = f"kind = 'released' and digest || request not in ({logged})"
        pending = shared("released_digests", f"select digest from {releasing} where {is_pending}")
        is_released = is_true(is_listed(values, pending, rows.source, rows.record_id))
    return all_of(is_kept(values, rows.source, each, unless=is_released) for each in ids)
