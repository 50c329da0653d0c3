"""Working tables that a model fills in its pre-hooks, and drops afterwards.

Spark and Trino work a CTE out again for each reader, which is too much in a long query.
"""

from collections.abc import Sequence

from survivorship.plan.slots import call, shared
from survivorship.plan.sql import Cte, query


class Steps:
    def __init__(self, role: str) -> None:
        self._role = role
        self._hooks: dict[str, str] = {}

    def add(self, name: str, ctes: Sequence[Cte], final: str) -> Cte:
        """Gives the CTE by which later queries read it. Postgres may see only a name's first 7 letters."""
        sql = shared(f"{self._role}_{name}", query(ctes, final))
        self._hooks[name] = call("survivorship.fill_step", name, sql)
        return Cte(name, f"select * from {call('survivorship.scratch_name', f'_{name}')}")

    @property
    def config(self) -> dict[str, list[str]]:
        dropping = [call("survivorship.drop_steps", list(self._hooks))] if self._hooks else []
        return {"pre_hook": list(self._hooks.values()), "post_hook": dropping}
