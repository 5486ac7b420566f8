"""Answers the questions of concurrent requests together.

In a batch a post costs a fraction as much, and the threads do not fight over the interpreter.
A batch waits a moment for as many questions as there were last time, so a lone client never waits.
"""

from collections import deque
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import islice
from threading import Condition, Lock
from typing import Any

from tagrec.post import Post
from tagrec.recommender import Recommender
from tagrec.suggestion import Suggestion

_OPTIONS_KEPT = 64
_LARGEST_BATCH = 16
_SECONDS_TO_AWAIT_EACH = 0.001

SuggestMany = Callable[..., list[list[Suggestion]]]


def batched(recommender: Recommender) -> SuggestMany:
    """`suggest_many`, through a queue for each set of options."""

    @lru_cache(_OPTIONS_KEPT)
    def batcher(tags_chosen: int, **options: Any) -> Batcher:
        # Reasons cost no less in company, and many at once would make one long read of the store.
        most = 1 if options.get("explain") else _LARGEST_BATCH
        return Batcher(partial(recommender.suggest_many, **options), most)

    def suggest_many(posts: Sequence[Post], **options: Any) -> list[list[Suggestion]]:
        # A list of tags may be long, and is seldom another request's too.
        if len(posts) == 1 and options.get("only") is None:
            # A method may weigh more candidates when tags are chosen, so such posts go apart.
            return [batcher(len(posts[0].tags), **options).answer(posts[0])]
        return recommender.suggest_many(posts, **options)

    return suggest_many


class _Turn:
    def __init__(self, post: Post) -> None:
        self.post = post
        self.answer: list[Suggestion] | None = None
        self.woken = Lock()
        self.woken.acquire()


class Batcher:
    """The thread at the head of the queue answers for the first in it, then wakes the next."""

    def __init__(self, answers: SuggestMany, most: int) -> None:
        self._answers, self._most = answers, most
        self._queue: deque[_Turn] = deque()
        self._lock = Condition(Lock())
        self._expected = 1

    def answer(self, post: Post) -> list[Suggestion]:
        turn = _Turn(post)
        with self._lock:
            self._queue.append(turn)
            is_head = len(self._queue) == 1
            if len(self._queue) == self._expected:
                self._lock.notify()
        if not is_head:
            turn.woken.acquire()
        return self._lead() if turn.answer is None else turn.answer

    def _lead(self) -> list[Suggestion]:
        with self._lock:
            patience = self._expected * _SECONDS_TO_AWAIT_EACH
            self._lock.wait_for(lambda: len(self._queue) >= self._expected, patience)
            batch = [*islice(self._queue, self._most)]
        try:
            answers = self._answers([turn.post for turn in batch])
        except Exception:
            # One post may be at fault, so each of the others gets its own turn.
            if len(batch) == 1:
                raise
            del batch[1:]
            return self._answers([batch[0].post])[0]
        else:
            for turn, answer in zip(batch, answers, strict=True):
                turn.answer = answer
            return answers[0]
        finally:
            with self._lock:
                self._expected = min(len(self._queue), self._most)
                done = [self._queue.popleft() for _ in batch]
                for turn in [*done[1:], *islice(self._queue, 1)]:
                    turn.woken.release()
