"""Section 3: the graph-based recommender."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import chain
from typing import ClassVar

from tagrec.analysis.clues import resource_of
from tagrec.analysis.terms import Analyser
from tagrec.methods.mrosek.meta import Meta
from tagrec.methods.parts import sources
from tagrec.methods.parts.mirror import Mirror
from tagrec.methods.parts.questions import Questions
from tagrec.methods.parts.rescorers import leading
from tagrec.methods.parts.scores import Scores
from tagrec.post import Post

_SIMILAR_USERS = 5


class Neighbours:
    """Who posted which resource, and with which tags."""

    def __init__(self, analyser: Analyser) -> None:
        self._tag_id = analyser.tag_id
        self._tags: dict[str, dict[str, list[int]]] = defaultdict(dict)  # by resource and user
        self._resources: dict[str, dict[str, None]] = defaultdict(dict)  # by user, in order
        self._similar: dict[str, list[str]] = {}

    def add(self, posts: Sequence[Post]) -> None:
        self._similar.clear()
        for post in posts:
            if post.user and (resource := resource_of(post)):
                self._resources[post.user][resource] = None
                self._tags[resource].setdefault(post.user, []).extend(map(self._tag_id, post.tags))

    def tanimoto(self, user: str) -> dict[str, float]:
        """For each other user: the resources that both posted, over those that either did."""
        own = self._resources.get(user, ())
        shared = Counter(chain.from_iterable(map(self._tags.__getitem__, own)))
        return {
            other: both / (len(own) + len(self._resources[other]) - both)
            for other, both in shared.items()
            if other != user
        }

    def tag_counts(self, post: Post) -> Counter[int]:
        """How often the user's most similar users gave each tag to this resource."""
        if post.user in self._resources and post.user not in self._similar:
            scores = self.tanimoto(post.user)
            self._similar[post.user] = nlargest(_SIMILAR_USERS, sorted(scores), scores.__getitem__)
        given = self._tags.get(resource_of(post), {})
        return Counter(
            tag for user in self._similar.get(post.user, ()) for tag in given.get(user, ())
        )


class Graph(Meta):
    UNFITTED: ClassVar = {"resource": 0.35, "user": 0.2, "similar users": 0.3}

    def __init__(self, filter: float = 0) -> None:
        super().__init__(filter)
        self._neighbours = Mirror(Neighbours)

    def offers(self, questions: Questions) -> dict[str, Scores]:
        resource, user = questions.follow(sources.resources(questions), sources.users(questions))
        with self._neighbours.of(questions.view) as neighbours:
            similar = Scores.of(map(neighbours.tag_counts, questions.posts))
        return {
            "resource": resource.confidences(),  # (7)
            "user": leading(user.confidences()),  # (8)
            "similar users": leading(similar).told("Similar users gave it to this resource"),  # (9)
        }
