"""A made-up bookmark collection for trying tagrec. A model wrote it: the tags are model-labelled.

It shows how tagrec behaves and is no measure of accuracy. Like a real collection, it has a few
tags in two spellings, and its latest posts are still untagged.
"""

from importlib.resources import files

import orjson

from tagrec.post import Post


def demo_posts() -> list[Post]:
    """The demo's bookmarks, oldest first."""
    lines = files("tagrec").joinpath("demo.jsonl").read_bytes().splitlines()
    return [Post.from_json(orjson.loads(line)) for line in lines]
