"""Settles which subject is meant by a label that several share, where the posts make that clear.

A vocabulary may have `Mapping` both among its topics and among its operations. If the collection
takes its other tags from the topics alone, then the label means the topic.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from tagrec.analysis.kinds import Kind
from tagrec.collection import releases
from tagrec.graph.store import State, Store, Transaction
from tagrec.graph.subjects import stored_subjects
from tagrec.graph.subjects.layout import VOCABULARY, Header
from tagrec.post import fold
from tagrec.subject import Subject, unqualified

_FEWEST_USES = 20  # of subjects in a branch, for it to count as the collection's own
_STRAY_SHARE = 0.01  # of those uses, that the branch of a rival may have


def is_due(state: State) -> bool:
    """Whenever the collection has doubled, while some label is not settled."""
    header = Header.of(state.settings)
    return bool(header and header.shared and state.tagged >= max(2 * header.weighed_at, 16))


def settle(store: Store) -> None:
    state, tags = store.read(lambda view: (view.state, view.nodes(Kind.TAG)))
    if not (index := stored_subjects(store, state.settings)):
        return
    subjects = [*index]
    if meant := _meant(subjects, {fold(tag.name): tag.posts for tag in tags}):
        releases.index_again(store, state, [_plain(s) if s.uri in meant else s for s in subjects])
        releases.catch_up(store)

    def note(transaction: Transaction) -> None:
        if header := transaction.state.settings.get(VOCABULARY):
            transaction.configure(VOCABULARY, header | {"weighed_at": state.tagged})

    store.write(note)


def _plain(subject: Subject) -> Subject:
    return subject._replace(tag=unqualified(subject.tag), former=[*subject.former, subject.tag])


def _meant(subjects: Sequence[Subject], posts: Mapping[str, int]) -> set[str]:
    """The URIs of those that have a shared label, and lie in the only branch that is used."""
    by_uri = {subject.uri: subject for subject in subjects}
    rivals, uses = defaultdict[str, list[Subject]](list), Counter[str]()
    for subject in subjects:
        if not subject.deprecated:
            rivals[fold(unqualified(subject.tag))].append(subject)
        if number := posts.get(fold(subject.tag)):
            uses.update(dict.fromkeys(_tops(subject, by_uri), number))
    meant = set()
    for group in rivals.values():
        if len(group) > 1 and all(subject.tag != unqualified(subject.tag) for subject in group):
            *_, (second, _), (first, uri) = sorted(
                (min((uses[top] for top in _tops(subject, by_uri)), default=0), subject.uri)
                for subject in group
            )
            if first >= _FEWEST_USES and second <= _STRAY_SHARE * first:
                meant.add(uri)
    return meant


def _tops(subject: Subject, by_uri: Mapping[str, Subject]) -> set[str]:
    """The broadest subjects above this one, less itself. A hierarchy may have cycles."""
    above, waiting = set[str](), [*subject.broader]
    while waiting:
        if (uri := waiting.pop()) not in above:
            above.add(uri)
            waiting += by_uri[uri].broader
    return {uri for uri in above if not by_uri[uri].broader}
