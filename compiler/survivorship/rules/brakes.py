"""The `brakes` block: how much one run may change before it is stopped."""

from typing import Annotated

import pydantic

from survivorship.rules.shape import Names, Shape

_Percent = Annotated[int, pydantic.Field(ge=0, le=100)]
_Count = Annotated[int, pydantic.Field(ge=1, le=1_000_000_000)]


class Brakes(Shape):
    max_lost_percent: _Percent = 10
    """Of the entities: how many may lose all their records, or be erased."""
    max_merged_percent: _Percent = 5
    """Of the entities: how many may be merged into others."""
    max_split_percent: _Percent = 5
    """Of the entities: how many may be split off."""
    max_source_loss_percent: _Percent = 20
    """Of a source's records: how many may go missing."""
    least_count: _Count = 20
    """Fewer entities or records than this never pass a percentage."""
    max_erased_records: _Count = 10
    """How many records one request may erase, unless entities of about that size are usual."""
    off_in: Names = pydantic.Field(default_factory=list)
    """The dbt targets in which no brake stops a run."""
