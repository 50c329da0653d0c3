"""The nights that an earlier release ran, before the upgrade. They use nothing that it lacked."""

from tests.nights.schedule import KEYED, MATCHED, Record, Schedule, crowd, edited

ENTITIES = {
    kind: rules.replace("history: true", "history: {keep_runs: 2}").partition("releases")[0]
    for kind, rules in {"matched": MATCHED, "keyed": KEYED}.items()
}
SUE = [
    Record("web", "sue@secret.example", "Sue Secret", "s@ex.com"),
    Record("crm", "s1", "Sue S.", "s@ex.com"),
]
BEFORE = [*SUE, *crowd(3), Record("web", "w2", "Name002", "p002@ex.com")]
MERGED = edited(BEFORE, "c000", email="p002@ex.com")


def play(project, rules):
    """Two entities merge, Sue is erased, and she comes back on a night when `erasures` is out."""
    nights = Schedule(project, rules).run(BEFORE)
    nights.requests = [("crm", "s1")]
    nights.run(MERGED)
    project.rules("person", rules.partition("erasures")[0])
    nights.run()
