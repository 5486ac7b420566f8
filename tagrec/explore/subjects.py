"""A vocabulary's subjects as they are browsed: their labels, and their place in the hierarchy."""

from typing import Any

from tagrec.errors import NotFoundError
from tagrec.explore.browse import look_up, node_json
from tagrec.graph.store import Store, View
from tagrec.graph.subjects import Subjects, subjects_of
from tagrec.subject import Subject

_MOST_RELATIVES = 500  # of each sort


def described(store: Store, name: str) -> list[dict[str, Any]]:
    """The subjects that have this URI, tag or label. There must be one at least."""
    if not (found := _meanings(store, name)):
        raise NotFoundError(f"No subject of a vocabulary has the label or URI {name[:80]!r}.")
    return found


def behind(store: Store, tag: str) -> dict[str, Any] | None:
    """The subject that a tag stands for, if there is one."""
    found = _meanings(store, tag)
    return found[0] if len(found) == 1 else None


def _meanings(store: Store, name: str) -> list[dict[str, Any]]:
    def read(view: View) -> list[dict[str, Any]]:
        if not (subjects := subjects_of(view)):
            return []
        return [_subject_json(view, subjects, each) for each in subjects.meanings([name])[0]]

    return store.read(read)


def _subject_json(view: View, subjects: Subjects, subject: Subject) -> dict[str, Any]:
    tag_id = view.state.analyser.tag_id

    def relatives(link: str) -> list[dict[str, Any]]:
        others = subjects.named(getattr(subject, link)[:_MOST_RELATIVES]).values()
        nodes = look_up(view, [tag_id(other.tag) for other in others if not other.deprecated])
        return [*map(node_json, sorted(nodes, key=lambda node: (-node.posts, node.name)))]

    (node,) = look_up(view, [tag_id(subject.tag)])
    return node_json(node) | {
        "uri": subject.uri,
        "notation": subject.notation,
        "labels": subject.labels,
        "alternative": subject.alternative_labels(subjects.header.language),
        "deprecated": subject.deprecated,
        **{link: relatives(link) for link in ("broader", "narrower", "related")},
    }
