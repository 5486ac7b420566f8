"""A stored post with its history: what each source last said of it, and what imports did to it.

The history lies in the post's own record, so it is forgotten with the post. Every version of the
post in it is stored as its differences from the present one, of which there are usually none.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import orjson

from tagrec.collection.identity import lookup, lookups_of, user_lookup
from tagrec.formats import IdScope
from tagrec.graph.store import Record, with_topics
from tagrec.post import Post

APPLIED = "applied"
"""The topic of the note that lists tags which tagrec wrote and the user has not confirmed."""

BY_HAND = ""
"""The source of a post that was saved in tagrec itself."""


class Origin(NamedTuple):
    """A post has at most one for each file of a source."""

    source: str  # its id
    file: str  # the path within it, if it is a folder or a ZIP
    format: str
    scope: IdScope
    key: str  # the source's own id for the post, if it has one
    version: str  # a service's mark of how the item stood
    said: Post

    @classmethod
    def by_hand(cls, said: Post) -> "Origin":
        return cls(BY_HAND, "", "", IdScope.FILE, "", "", said)

    @property
    def slot(self) -> tuple[str, str]:
        return self.source, self.file


class Step(NamedTuple):
    """What one import did to a post, whose tags are here as they would be with no merge."""

    run: str  # the import's id
    before: Post | None  # None if it added the post
    after: Post
    origins: tuple[Origin, ...] = ()  # as they were before
    was_in_trash: bool = False


class Kept(NamedTuple):
    """All that is kept of a post, but for its counts."""

    post: Post
    notes: Mapping[str, Any] = {}
    origins: tuple[Origin, ...] = ()
    steps: tuple[Step, ...] = ()
    legacy: int = 0  # format 1's fingerprint of the copy that was last imported

    @classmethod
    def of(cls, record: Record) -> "Kept":
        post = record.post
        if not record.history:
            return cls(post, record.notes)
        stored = orjson.loads(record.history)
        steps = [
            Step(run, _version(post, before), _version(post, after), _origins(post, origins), was)
            for run, before, after, origins, was in stored.get("steps", ())
        ]
        origins = _origins(post, stored.get("origins", ()))
        return cls(post, record.notes, origins, (*steps,), stored.get("legacy", 0))

    def history(self) -> bytes:
        post, stored = self.post, dict[str, Any]()
        if self.origins:
            stored["origins"] = _stored_origins(post, self.origins)
        if self.steps:
            stored["steps"] = [
                (
                    run,
                    _changes(post, before),
                    _changes(post, after),
                    _stored_origins(post, had),
                    was,
                )
                for run, before, after, had, was in self.steps
            ]
        if self.legacy:
            stored["legacy"] = self.legacy
        return orjson.dumps(stored) if stored else b""

    def lookups(self) -> tuple[int, ...]:
        """A source finds its post by what it said, whatever has been edited since."""
        found = lookups_of(self.post)
        if self.post.user:
            found.append(user_lookup(self.post.user))
        for origin in self.imported:
            found.append(source_lookup(origin.source))
            if origin.said is not self.post:
                found += lookups_of(origin.said)
            if origin.key and origin.scope is IdScope.EVERYWHERE:
                found.append(key_lookup(origin.key))
        found += map(text_lookup, self.note_texts())
        found += [run_lookup(step.run) for step in self.steps]
        return (*dict.fromkeys(found),)

    def note_texts(self) -> list[str]:
        """A note that is renamed may change its title, and is known by its text."""
        texts = [origin.said.text for origin in self.origins if origin.scope is IdScope.NOTE]
        if self.legacy and not texts and self.post.id.startswith("notes:"):
            texts = [self.post.text]
        return [*filter(None, texts)]

    @property
    def imported(self) -> list[Origin]:
        return [origin for origin in self.origins if origin.source != BY_HAND]

    def origin_at(self, slot: tuple[str, str] | None) -> Origin | None:
        return next((origin for origin in self.origins if origin.slot == slot), None)

    def with_notes(self, notes: Mapping[str, Any]) -> "Kept":
        """With these topics set, or removed where the value is None."""
        return self._replace(notes=with_topics(self.notes, notes))


def source_lookup(source: str) -> int:
    return lookup("source", source)


def run_lookup(run: str) -> int:
    return lookup("run", run)


def key_lookup(key: str) -> int:
    return lookup("key", key)


def text_lookup(text: str) -> int:
    return lookup("text", text)


def _changes(post: Post, version: Post | None) -> dict[str, Any] | None:
    if version is post or version is None:
        return None if version is None else {}
    ours, theirs = post.to_json(), version.to_json()
    return {name: theirs.get(name) for name in ours | theirs if ours.get(name) != theirs.get(name)}


def _version(post: Post, changes: Mapping[str, Any] | None) -> Any:
    if not changes:
        return None if changes is None else post
    return Post.from_json({**post.to_json(), **changes})


def _stored_origins(post: Post, origins: tuple[Origin, ...]) -> list[Any]:
    return [
        (source, file, format, scope.name, key, version, _changes(post, said))
        for source, file, format, scope, key, version, said in origins
    ]


def _origins(post: Post, stored: list[Any]) -> tuple[Origin, ...]:
    return tuple(
        Origin(source, file, format, IdScope[scope], key, version, _version(post, said))
        for source, file, format, scope, key, version, said in stored
    )
