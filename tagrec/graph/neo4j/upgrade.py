"""Gives a database of format 1 the new layout, in steps that any process can carry on.

No process uses the database until the last step is done. The old graph is deleted and the posts are
kept, to be counted again as collection/upgrade.py fills them in.
"""

from collections.abc import Mapping
from functools import partial
from typing import Any

import neo4j

from tagrec.graph.neo4j import moments
from tagrec.graph.neo4j.moments import Place
from tagrec.graph.store import COUNTING_VERSION, FORMAT_VERSION, UPGRADING


def is_due(store: Mapping[str, Any]) -> bool:
    """By the properties of the default collection's TagrecStore node."""
    return store.get("format") == 1 or "has_old_layout" in store


def begin(session: neo4j.Session, default: Place) -> None:
    settings = {UPGRADING: "true", "counting_version": str(COUNTING_VERSION)}
    session.execute_write(default.run, "upgrade/begin", format=FORMAT_VERSION, settings=settings)


def finish(session: neo4j.Session, default: Place) -> None:
    def is_done(transaction: neo4j.ManagedTransaction, step: str) -> bool:
        default.run(transaction, "raise_version")  # Its lock holds back another process's step.
        return bool(default.run(transaction, step, limit=moments.NODES_AT_ONCE)[0][0])

    for step in ("upgrade/some_of_old_graph delete_some", "upgrade/move_posts"):
        while not session.execute_write(partial(is_done, step=step)):
            pass
    session.execute_write(default.run, "upgrade/end")
