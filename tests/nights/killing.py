"""`python -m tests.nights.killing PROJECT MODEL N` runs dbt, and is killed N statements into MODEL."""

import os
import signal
import sys
from pathlib import Path

from survivorship.commands.support.dbt import Dbt
from survivorship.commands.support.options import Project


def main(root, model, further):
    sent = []

    def count(event):
        if event.info.name == "SQLQuery" and (sent or event.data.node_info.node_name == model):
            sent.append(event)
            if len(sent) > int(further):
                os.kill(os.getpid(), signal.SIGKILL)

    Dbt(Project(Path(root))).invoke(["run", "--no-write-json"], count)


if __name__ == "__main__":
    main(*sys.argv[1:])
