import pytest

from tagrec import Suggestion, apply, formats


@pytest.fixture
def tag_all(embedded):
    """Writes these tags, as far as they fit, to every untagged (or tagged) item at a path."""

    def tag_all(path, tags, options=None, tagged=False):
        target = apply.Files(embedded, path, options)
        proposals = [
            apply.Proposal(post, fitting)
            for post in target.backlog(tagged=tagged)
            if (
                fitting := tuple(
                    Suggestion(t, 1) for t in tags if target.accepts(post, t, create=True)
                )
            )
        ]
        return apply.write(embedded, apply.Plan(target, len(proposals), proposals))

    return tag_all


@pytest.fixture
def notes(tmp_path):
    """A folder with eight tagged notes, and the untagged rye.md and code/generators.md."""
    (folder := tmp_path / "notes" / "code").mkdir(parents=True)
    for number in range(4):
        (folder.parent / f"loaf{number}.md").write_text("# Sourdough loaf\n#bread\n")
        (folder / f"python{number}.md").write_text("# Python decorators\n#python\n")
    (folder.parent / "rye.md").write_text("# Sourdough loaf with rye\n")
    (folder / "generators.md").write_text("---\ntitle: Python decorators and generators\n---\n")
    return folder.parent


@pytest.fixture
def learn():
    """Learns a path as `tagrec learn` does, and gives all that there is to count."""

    def learn(recommender, path):
        recommender.learn(formats.read(path).posts, imported=True)
        return recommender.status(), {post.id: post.tags for post in recommender.posts()}

    return learn


@pytest.fixture
def contents():
    return lambda path: {
        file: file.read_bytes() for file in (path, *path.rglob("*")) if file.is_file()
    }
