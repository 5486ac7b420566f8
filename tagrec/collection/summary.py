"""How much a collection has learnt."""

from typing import Any

from tagrec import methods
from tagrec.collection.scorers import own_name
from tagrec.graph.store import Store


def status(store: Store) -> dict[str, Any]:
    state, sizes = store.read(lambda view: (view.state, view.sizes()))
    return {
        "store": store.address.encode(errors="replace").decode(),
        "collection": store.collection,
        "posts": state.posts,
        "tagged": state.tagged,
        **sizes,
        "language": state.analyser.settings.language,
        "method": own_name(state),
        "fitted": {
            name.removeprefix(methods.FITTED): {"posts": fitted["posts"]}
            for name, fitted in sorted(state.settings.items())
            if name.startswith(methods.FITTED) and fitted["model"] is not None
        },
    }
