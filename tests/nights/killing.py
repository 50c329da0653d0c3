"""`python -m tests.nights.killing PROJECT N` runs dbt, and is killed as it sends its Nth statement."""

import itertools
import os
import signal
import sys
from pathlib import Path

from survivorship.commands.support.dbt import Dbt
from survivorship.commands.support.options import Project


def main(root, last_statement):
    sent = itertools.count(1)

    def count(event):
        if event.info.name == "SQLQuery" and next(sent) == int(last_statement):
            os.kill(os.getpid(), signal.SIGKILL)

    Dbt(Project(Path(root))).invoke(["run", "--no-write-json"], count)


if __name__ == "__main__":
    main(*sys.argv[1:])
