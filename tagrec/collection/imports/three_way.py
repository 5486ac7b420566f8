"""Brings what changed at a source into a stored post, and leaves what changed in tagrec."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tagrec.collection.history import Kept
from tagrec.collection.identity import page_of
from tagrec.collection.rules import Rules, unmerged
from tagrec.post import FIELDS, Clues, Post, clue_key, distinct, fold, united_clues

_SINGLE = tuple(name for name in FIELDS if name not in ("tags", "clues"))


def differences(one: Post, other: Post) -> list[str]:
    return [name for name in FIELDS if getattr(one, name) != getattr(other, name)]


def follow(
    kept: Kept, base: Post, said: Post, rules: Rules, *, insists: bool = False
) -> tuple[Kept, list[str]]:
    """Make the changes that lead from `base` to `said`, by field, with tags and clues as sets.

    Where a field was also edited in tagrec, that edit stands unless the source `insists`.
    Also gives the fields for which this was so.
    """
    changes, conflicts = {}, []
    for name in _SINGLE:
        old, new, present = (getattr(post, name) for post in (base, said, kept.post))
        if new in (old, present):
            continue
        if present == old or insists or (new and _is_from_a_source(kept, name)):
            changes[name] = new
        elif new:
            conflicts.append(name)
    if base.clues != said.clues:
        changes["clues"] = _merged_clues(kept.post.clues, base.clues, said.clues)
    if changes:
        kept = kept._replace(post=replace(kept.post, **changes))
    return (kept if base.tags == said.tags else _retagged(kept, base, said, rules)), conflicts


def first_base(kept: Kept, said: Post, alike: Sequence[Post], rules: Rules) -> Post:
    """What to take as the last word of a source that is new to this post.

    It removes nothing, fills in what is missing, and repeats nothing that another source has said
    and the user has since changed. It also corrects what is `alike`: earlier exports in its format.
    """
    others = [origin.said for origin in kept.origins]
    base: dict[str, Any] = {}
    for name in _SINGLE:
        new, present = getattr(said, name), getattr(kept.post, name)
        earlier = [value for other in others if (value := getattr(other, name))]
        if not present:
            is_news = not earlier
        elif name == "time" or (name == "url" and page_of(new) == page_of(present)):
            is_news = False
        else:
            is_news = new not in earlier and any(getattr(post, name) == present for post in alike)
        base[name] = present if new and is_news else new
    heard = {fold(tag) for post in others for tag in post.tags}
    removed = rules.outcomes(heard) - rules.outcomes(kept.post.tags)
    old = [tag for tag in said.tags if fold(tag) in heard or rules.outcome(tag) in removed]
    return replace(said, **base, tags=(*old,), clues=_first_clues(said, others, alike))


def _first_clues(said: Post, others: Sequence[Post], alike: Sequence[Post]) -> Clues:
    """A name's values replace those that an earlier export gave it, as when a bookmark is moved."""
    heard = {clue_key(clue) for post in others for clue in post.clues}
    names = said.clues_by_name()
    earlier = [clue for post in alike for clue in post.clues if clue[0] in names]
    return united_clues([clue for clue in said.clues if clue_key(clue) in heard], earlier)


def _merged_clues(present: Clues, base: Clues, said: Clues) -> Clues:
    if present == base:
        return said
    old, new = ({clue_key(clue): clue for clue in clues} for clues in (base, said))
    removed = old.keys() - new.keys()
    staying = [clue for clue in present if clue_key(clue) not in removed]
    return united_clues(staying, [clue for key, clue in new.items() if key not in old])


def _is_from_a_source(kept: Kept, name: str) -> bool:
    return any(getattr(origin.said, name) == getattr(kept.post, name) for origin in kept.imported)


def _retagged(kept: Kept, base: Post, said: Post, rules: Rules) -> Kept:
    """The merges are taken off and put on again, so that each can still be undone."""
    plain = unmerged(kept)
    tags = plain.post.tags
    if tags == base.tags:
        tags = said.tags
    else:
        old, new = ({fold(tag): tag for tag in post.tags} for post in (base, said))
        removed = old.keys() - new.keys()
        # A source such as an export knows a tag by the name that a merge has given it.
        renamed = rules.outcomes(removed - {*map(fold, tags)}) - rules.outcomes(said.tags)
        staying = [t for t in tags if fold(t) not in removed and rules.outcome(t) not in renamed]
        respelt = [new.get(fold(tag), tag) if tag in base.tags else tag for tag in staying]
        added = [tag for key, tag in new.items() if key not in old]
        tags = distinct([*respelt, *added])
        tags = said.tags if {*tags} == {*said.tags} else tags
    return rules.applied(plain._replace(post=plain.post.with_tags(tags)))
