"""How much a collection has learnt."""

from typing import Any

from tagrec import methods
from tagrec.analysis.kinds import Kind
from tagrec.graph.store import State, Store
from tagrec.graph.subjects.layout import Header


def vocabulary_of(state: State) -> Header | None:
    """Its name, size and languages, which need no subject to be read."""
    return Header.of(state.settings)


def tag_count(store: Store) -> int:
    """Far quicker than `status` for a collection whose graph is not in memory."""
    return len(store.read(lambda view: view.nodes(Kind.TAG)))


def status(store: Store) -> dict[str, Any]:
    state, sizes = store.read(lambda view: (view.state, view.sizes()))
    return {
        "store": store.address.encode(errors="replace").decode(),
        "collection": store.collection,
        "posts": state.posts,
        "tagged": state.tagged,
        **sizes,
        "language": state.analyser.settings.language,
        "method": methods.own_in(state.settings),
        "fitted": {
            name.removeprefix(methods.FITTED): {"posts": fitted["posts"]}
            for name, fitted in sorted(state.settings.items())
            if name.startswith(methods.FITTED) and fitted["model"] is not None
        },
    }
