"""What the graph says of some posts' candidates: all that their features are worked out from."""

from typing import NamedTuple

import numpy as np

from tagrec.analysis.kinds import Ids
from tagrec.analysis.node_table import Table, place_of, table_for
from tagrec.graph.store import Edges, Int32s
from tagrec.kernels import Kernel
from tagrec.methods.ranker.arrays import Floats
from tagrec.methods.ranker.candidates import Candidates
from tagrec.methods.ranker.sources import Sources


class Links(NamedTuple):
    """Those edges of some sources that lead to a candidate of the source's own post."""

    columns: Int32s  # of each link's candidate
    weights: Floats
    offsets: Ids  # the links of source i lie from offsets[i] to offsets[i + 1]


class Tags(NamedTuple):
    """Each has a row for a post and a column for a candidate."""

    posts: Floats
    named: Floats  # how many of those posts mention its name
    parts: Floats  # in its name; 0 if that is one word
    grams: Floats
    letters: Floats


class Collection(NamedTuple):
    posts: int  # that have tags, and at least 1
    tags: int
    subjects: int  # in its vocabulary
    uses: int  # of a tag by a post
    named_uses: int  # where the post mentions the tag's name
    phrase_uses: int  # where it does so in several words, which the tag joins in the usual way


class Findings(NamedTuple):
    sources: Sources
    kinds: Ids  # of each source
    posts: Ids  # of each source
    edges: Edges
    links: Links
    candidates: Candidates
    tags: Tags
    leader_edges: Edges  # the TAG_TO_TAG edges of each post's first few candidates
    leader_links: Links
    relative_links: Links | None  # from the same candidates, in a vocabulary's hierarchy
    new_tags: Ids  # for each post, the terms that could be new tags, then -1
    collection: Collection
    days_idle: Floats  # from the collection's latest post to each of these
    chosen: Floats  # how many tags each post already has


def links_of(edges: Edges, offsets: Ids, candidates: Ids) -> Links:
    """The sources of post i lie from offsets[i] to offsets[i + 1]."""
    sources = offsets[-1]
    room = (edges.ends[:sources] - edges.starts[:sources]).sum() + 1
    columns, weights = np.empty(room, np.int32), np.empty(room, np.float32)
    links = Links(columns, weights, np.zeros(sources + 1, np.int64))
    # With so sparse a table, the first place that is tried nearly always settles the matter.
    size = _link(edges, offsets, candidates, table_for(16 * candidates.shape[1]), links)
    return Links(columns[:size], weights[:size], links.offsets)


def most_unseen(edges: Edges, source: int) -> int:
    """The most that an edge can weigh if the traversal left it out: 0 if it left out none."""
    is_cut = edges.degrees[source] > edges.ends[source] - edges.starts[source]
    return int(edges.weights[edges.ends[source] - 1]) if is_cut else 0


@Kernel
def _link(edges: Edges, offsets: Ids, candidates: Ids, table: Table, links: Links) -> int:
    size = 0
    for post in range(len(candidates)):
        tags = candidates[post]
        table[:] = 0
        for column in range(len(tags)):
            if tags[column] >= 0:
                table[place_of(table, tags, int(tags[column]), 0)] = column + 1
        for source in range(offsets[post], offsets[post + 1]):
            for edge in range(edges.starts[source], edges.ends[source]):
                found = table[place_of(table, tags, int(edges.ids[edges.targets[edge]]), 0)]
                # Written even if it is not kept, which is faster than a branch.
                links.columns[size], links.weights[size] = found - 1, edges.weights[edge]
                size += 1 if found else 0
            links.offsets[source + 1] = size
    return size
