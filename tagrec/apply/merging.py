"""Write a collection's merges and renames back to a file or a folder of notes."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tagrec.apply.files import Edited, Files
from tagrec.apply.plan import Plan
from tagrec.apply.renames import Renames
from tagrec.collection.identity import sign_of_row
from tagrec.formats import EditableFile, ReadOptions, with_renamed_tags
from tagrec.post import Post, fold

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Merging(Files):
    """Its backlog is the items that still have a tag which a merge did away with."""

    def __init__(
        self, recommender: "Recommender", path: str | Path, options: ReadOptions | None = None
    ) -> None:
        super().__init__(recommender, path, options)
        self._renames = Renames(recommender)

    def propose(self, recommender: "Recommender", only: Collection[str] = ()) -> Plan:
        return self._renames.plan(self, only, self._spelt)

    def _is_wanted(self, post: Post, tagged: bool) -> bool:
        return self._renames.touch(post.tags)

    def _edited(self, file: EditableFile, tags: Mapping[int, Sequence[str]]) -> Edited:
        """One post may stand in several rows, and each of them is changed."""
        posts = file.reading.posts
        rows: dict[object, list[int]] = {}
        for index, post in enumerate(posts):
            rows.setdefault(sign_of_row(post), []).append(index)
        alike = {place: rows[sign_of_row(posts[place])] for place in tags}
        names = {i: self._new_names(posts[i], tags[place]) for place in tags for i in alike[place]}
        data, made = with_renamed_tags(file, {i: some for i, some in names.items() if some})
        splices = {place: [s for i in alike[place] for s in made.get(i, ())] for place in tags}
        return data, {place: some for place, some in splices.items() if some}

    def _new_names(self, post: Post, planned: Sequence[str]) -> dict[str, str]:
        names = {}
        for old in (tag for tag in post.tags if tag not in planned):
            outcome = self._renames.outcome(old)
            spellings = [outcome, *self._spellings.of(outcome)]
            if new := next((s for s in spellings if fold(s) in map(fold, planned)), None):
                names[old] = new
        return {old: new for old, new in names.items() if self._renames.touch([old])}

    def _spelt(self, post: Post, new: str) -> tuple[str, ...]:
        """The name that the user gave if it can be written, else the notes' spelling of it."""
        return (new,) if self._holds(post, new) else self.accepts(post, new, create=True)
