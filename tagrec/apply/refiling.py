"""Move the bookmarks that lie in no folder into the folders where they belong."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tagrec.apply.files import Edited, Files
from tagrec.apply.plan import Plan, Proposal, propose
from tagrec.errors import InputError
from tagrec.formats import BookmarkFolders, EditableFile, ReadOptions
from tagrec.post import Post, fold

if TYPE_CHECKING:
    from tagrec.recommender import Recommender


class Refiling(Files):
    """A browser's HTML export. A bookmark's tags are the names of the folders around it."""

    def __init__(
        self, recommender: "Recommender", path: str | Path, options: ReadOptions | None = None
    ) -> None:
        super().__init__(recommender, path, replace(options or ReadOptions(), folders_as_tags=True))
        if self._is_folder:
            raise InputError(f"{path} is a folder. Give a browser's export of bookmarks as HTML.")

    def propose(self, recommender: "Recommender", **choices: Any) -> Plan:
        """One folder for each bookmark. `choices` are those of `apply.propose`."""
        _ = self._paths  # Refuses any other format before the work begins.
        plan = propose(recommender, self, **choices)
        plan.proposals = [*map(self._in_one_folder, plan.proposals)]
        return plan

    def accepts(self, post: Post, tag: str, *, create: bool) -> tuple[str, ...]:
        return (tag,) if fold(tag) in self._paths else ()

    def _remark(self, file: EditableFile) -> str:
        return file.obstacle

    def _edited(self, file: EditableFile, tags: Mapping[int, Sequence[str]]) -> Edited:
        return BookmarkFolders(file).with_moves(tags)

    def _in_one_folder(self, proposal: Proposal) -> Proposal:
        """The path that has the most of the suggestions on it, and the fewest other folders."""
        suggested = {fold(each.tag): each for each in proposal.suggestions}

        def merit(path: tuple[str, ...]) -> tuple[float, int]:
            return sum(suggested[n].score for n in map(fold, path) if n in suggested), -len(path)

        path = max((path for name in suggested for path in self._paths[name]), key=merit)
        last = suggested[fold(path[-1])]
        steps = (suggested.get(fold(name), last)._replace(tag=name) for name in path)
        return Proposal(
            proposal.post, (*steps,), proposal.own and {*map(fold, path)} == {*suggested}
        )

    @cached_property
    def _paths(self) -> dict[str, list[tuple[str, ...]]]:
        """By the folded name of their last folder."""
        paths: dict[str, list[tuple[str, ...]]] = {}
        for path in BookmarkFolders(self._open(self._path.name)).ends:
            paths.setdefault(fold(path[-1]), []).append(path)
        return paths
