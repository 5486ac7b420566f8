from html import escape

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes a file under the test's folder, and gives its path."""

    def write(name, text):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def bookmarks(write):
    """Writes a browser's export from rows of URL, title and tags."""

    def bookmarks(name, *rows):
        links = (
            f'<DT><A HREF="{escape(u)}" TAGS="{tags}">{title}</A>\n' for u, title, tags in rows
        )
        return write(name, f"<!DOCTYPE NETSCAPE-Bookmark-file-1>\n<DL><p>\n{''.join(links)}</DL>\n")

    return bookmarks


@pytest.fixture
def tags_by_title():
    """A title that two posts have is an error."""

    def tags_by_title(recommender):
        found = {post.title: {*post.tags} for post in recommender.posts()}
        assert len(found) == recommender.state.posts
        return found

    return tags_by_title


@pytest.fixture
def edit():
    """Changes the post that has a title, as the page would."""

    def edit(recommender, old_title, /, **changes):
        (post,) = (post for post in recommender.posts() if post.title == old_title)
        recommender.learn([post.to_json() | changes], fit=False)
        return post.id

    return edit
