"""What `benchmarks.kills` interrupts besides plain writes, and how each is checked afterwards."""

import shutil
from html import escape
from pathlib import Path

import click

import tagrec
from benchmarks import scratch_neo4j, stored
from tagrec import apply
from tagrec.collection.history import APPLIED
from tagrec.formats import ReadOptions
from tagrec.maintenance import check
from tagrec.post import Post
from tagrec.recommender import Recommender

_OLD_NAME = "oldname"


class Written:
    """A folder that one way of `apply` writes to, and that `undo` restores."""

    WAYS = ("apply", "missing", "merges", "refile")

    def __init__(self, way: str, folder: Path, posts: list[Post]) -> None:
        self._way, self._folder, self._path = way, folder, folder
        self._options = ReadOptions(folders_as_tags=way == "refile")
        folder.mkdir()
        if way == "refile":
            self._path = folder / "bookmarks.html"
            self._path.write_text(_bookmarks(posts))
        else:
            tags = {"apply": "", "missing": "#seed\n", "merges": f"#{_OLD_NAME}\n"}[way]
            for number, post in enumerate(posts):
                (folder / f"{number}.md").write_text(f"# {post.title}\n{tags}")
        self._original = self._contents()

    def prepare(self, recommender: Recommender) -> None:
        if self._way == "merges" and not recommender.merges.history():
            self._learnt_tags(recommender)
            recommender.merges.merge([_OLD_NAME], "newname")
            recommender.imports.forget_source(self._path)

    def tag(self, recommender: Recommender) -> None:
        if self._way == "merges":
            plan = apply.Merging(recommender, self._path).propose(recommender)
        elif self._way == "refile":
            plan = apply.Refiling(recommender, self._path).propose(recommender, confidence=0)
        else:
            target, missing = apply.Files(recommender, self._path), self._way == "missing"
            plan = apply.propose(recommender, target, confidence=0, missing=missing)
        if not apply.write(recommender, plan).done:
            raise click.ClickException(f"Nothing was written for {self._way}.")

    def undo(self, recommender: Recommender) -> None:
        apply.undo(recommender, apply.Files(recommender, self._path))

    def faults(self, recommender: Recommender) -> list[str]:
        """What tagrec wrote must teach it nothing, and one undo must take it all back."""
        learnt = self._learnt_tags(recommender)
        self.undo(recommender)
        found = {
            "an applied tag was learnt": learnt != self._learnt_tags(recommender),
            "a file was not restored": self._contents() != self._original,
            "an item is still marked": recommender.annotated(APPLIED),
        }
        recommender.imports.forget_source(self._path)
        return [fault for fault, is_found in found.items() if is_found]

    def _learnt_tags(self, recommender: Recommender) -> dict[str, tuple[str, ...]]:
        recommender.imports.learn(self._path, options=self._options, fit=False)
        return {post.id: post.tags for post in recommender.posts()}

    def _contents(self) -> dict[Path, bytes]:
        return {file: file.read_bytes() for file in self._folder.iterdir()}


def _bookmarks(posts: list[Post]) -> str:
    """Loose bookmarks, and an empty folder for each of their tags."""
    names = sorted({tag for post in posts for tag in post.tags})
    lines = [f"<DT><H3>{escape(name)}</H3>\n<DL><p>\n</DL><p>\n" for name in names]
    for number, post in enumerate(posts):
        lines.append(f'<DT><A HREF="https://example.org/{number}">{escape(post.title)}</A>\n')
    return f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{''.join(lines)}</DL><p>\n"


class Vault:
    """A mirrored folder in which notes have been moved, retagged, deleted and added."""

    def __init__(self, folder: Path, posts: list[Post]) -> None:
        self._folder, self._posts = folder, posts

    def prepare(self, recommender: Recommender) -> None:
        """Leaves the collection one sync behind the folder."""
        quarter = len(self._posts) // 4
        self._write("old", self._posts[:-quarter])
        self._first = recommender.imports.sync(self._folder, fit=False).id
        edited = self._stored(recommender).values()
        recommender.learn([post.with_tags((*post.tags, "mine")) for post in edited], fit=False)
        self._before = self._stored(recommender)
        retagged = [post.with_tags(("retagged",)) for post in self._posts[quarter : 2 * quarter]]
        self._write("new", [*retagged, *self._posts[2 * quarter :]])
        self.sync(recommender)
        self._after = self._stored(recommender)
        self.undo(recommender)

    def sync(self, recommender: Recommender) -> None:
        recommender.imports.sync(self._folder, fit=False)

    def undo(self, recommender: Recommender) -> None:
        if recommender.imports.history()[0].id != self._first:
            recommender.imports.undo()

    def faults(self, recommender: Recommender, was_syncing: bool) -> list[str]:
        """Each post is old or new, the job can be finished, and one undo takes it all back."""
        found = self._stored(recommender)
        ids = {*found, *self._before, *self._after}
        is_whole = all(found.get(i) in (self._before.get(i), self._after.get(i)) for i in ids)
        wrong = [] if is_whole else ["a note was lost, doubled or half changed"]
        if was_syncing:
            self.sync(recommender)
            wrong += ["the sync was not finished"] * (self._stored(recommender) != self._after)
        self.undo(recommender)
        wrong += ["the sync was not undone"] * (self._stored(recommender) != self._before)
        recommender.imports.forget_source(self._folder)
        return wrong

    def _write(self, part: str, posts: list[Post]) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        (self._folder / part).mkdir(parents=True)
        for post in posts:
            note = f"---\ntags: {[*post.tags]}\n---\n{post.title}\n"
            (self._folder / part / f"{post.id}.md").write_text(note)

    def _stored(self, recommender: Recommender) -> dict[str, Post]:
        return {post.id: post for post in recommender.posts() if post.id.startswith("notes:")}


class OldStore:
    """A store of format 1 with merges and written tags, which is upgraded as it is opened."""

    def __init__(self, folder: Path, neo4j: str | None) -> None:
        self._folder, self._neo4j = folder, neo4j
        self.address = neo4j or str(folder / "old.db")
        lines = (stored.FOLDER / "used-posts.jsonl").read_bytes().splitlines()
        self._posts = [*map(Post.loads, lines)]

    def prepare(self) -> None:
        if self._neo4j:
            scratch_neo4j.clear(self._neo4j)
            with scratch_neo4j.connect(self._neo4j) as driver:
                stored.into_neo4j(
                    "format-1-used", lambda text, **given: driver.execute_query(text, given)
                )
        else:
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir()
            stored.as_file("format-1-used", Path(self.address))

    def faults(self) -> list[str]:
        with tagrec.open(self.address) as recommender:
            found = [recommender.find(post.with_id("")) for post in self._posts]
            wrong = {
                "its posts": not [*recommender.posts()] == found == self._posts,
                "its merges": [merge.posts for merge in recommender.merges.history()] != [4, 4],
                "its written tags": len(recommender.annotated(APPLIED)) != 1,
                "its service": [source.posts for source in recommender.imports.sources()] != [2],
            }
            return [*check.faults(recommender.store), *(name for name in wrong if wrong[name])]
