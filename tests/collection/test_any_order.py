"""Imports, edits, renames, merges, forgets and undos in any order, against a plain model.

The model knows each thing by its number, which tagrec must work out from keys, URLs and content.
"""

import copy
import csv
import io
import itertools
import json
import re
from dataclasses import dataclass, field

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tagrec.collection.imports.log import KEPT
from tagrec.errors import ConflictError, NotFoundError
from tagrec.maintenance import check

# The things that each source may hold. The two lists of links overlap.
THINGS = {
    "a/export.csv": (0, 1),
    "b/export.csv": (2, 3),
    "links.csv": (4, 5, 6),
    "pins.json": (5, 6, 7),
    "vault": (8, 9, 10),
}
TAGS = ("bread", "breads", "rye")
sources = st.sampled_from([*THINGS])
tag_sets = st.frozensets(st.sampled_from(TAGS))
choices = st.integers(0, 11)


@dataclass
class Thing:
    """Tags are kept as if there were no merges."""

    title: str
    tags: frozenset
    said: dict = field(default_factory=dict)  # title and tags, by source
    is_by_hand: bool = False

    def follow(self, old, new, is_title_open):
        self.tags = self.tags - (old[1] - new[1]) | (new[1] - old[1])
        if new[0] != old[0] and is_title_open:
            self.title = new[0]


class Model:
    def __init__(self):
        self.things, self.trash, self.forgotten = {}, {}, set()
        self.merges, self.imports = [], []

    def shown(self, tags):
        for _, tag, into in self.merges:
            tags = {into if each == tag else each for each in tags}
        return {*tags}

    def read(self, source, rows, is_mirror):
        before = copy.deepcopy((self.things, self.trash))
        for number, row in rows.items():
            self._read_row(source, number, row, any(tags for _, tags in rows.values()))
        for number, thing in [*self.things.items()] if is_mirror else ():
            if source in thing.said and number not in rows:
                if len(thing.said) == 1 and not thing.is_by_hand:
                    self.trash[number] = self.things.pop(number)
                else:
                    del thing.said[source]
        return before, copy.deepcopy(self.things)

    def _read_row(self, source, number, row, has_tags):
        if number not in self.things and number in self.trash:
            self.things[number] = self.trash.pop(number)
        if not (thing := self.things.get(number)):
            if number not in self.forgotten:
                self.things[number] = Thing(*row, {source: row})
            return
        thing.is_by_hand |= not thing.said
        if old := thing.said.get(source):
            row = row if has_tags or source == "vault" else (row[0], old[1])
            thing.follow(old, row, any(title == thing.title for title, _ in thing.said.values()))
        else:
            heard = {tag for _, tags in thing.said.values() for tag in tags}
            removed = self.shown(heard) - self.shown(thing.tags)
            thing.tags |= {tag for tag in row[1] - heard if not self.shown([tag]) <= removed}
        thing.said[source] = row

    def undo(self):
        (things, trash), after = self.imports.pop()
        for number in things.keys() | after.keys():
            old, left, now = things.get(number), after.get(number), self.things.get(number)
            if not left and number in self.trash:
                self.things[number] = self.trash.pop(number)
            if old == left or not (left and now):
                continue
            if old := old or trash.get(number):
                now.follow((left.title, left.tags), (old.title, old.tags), now.title == left.title)
            now.said = things[number].said if number in things else now.said
            start = old or left
            is_edited = (now.title, self.shown(now.tags)) != (start.title, self.shown(start.tags))
            if number not in things and not is_edited and not now.is_by_hand:
                del self.things[number]
                self.trash |= {number: old} if old else {}


class Collection(RuleBasedStateMachine):
    def __init__(self, recommender, folder):
        super().__init__()
        self.tags, self.folder, self.model = recommender, folder, Model()
        self.rows = {source: {} for source in THINGS}
        self.folders, self.ids, self.serial = {}, {}, itertools.count()

    @initialize(tags=st.lists(tag_sets, min_size=11, max_size=11))
    def fill_the_sources(self, tags):
        for source, numbers in THINGS.items():
            self.rows[source] = {n: (self._title(n), tags[n]) for n in numbers[:2]}

    @rule(
        source=sources, choice=choices, tags=tag_sets, retitle=st.booleans(), mirror=st.booleans()
    )
    def change_a_row(self, source, choice, tags, retitle, mirror):
        number = _one_of(THINGS[source], choice)
        old = self.rows[source].get(number)
        self.rows[source][number] = self._title(number) if retitle or not old else old[0], tags
        self.read(source, mirror)

    @rule(source=sources, choice=choices, mirror=st.booleans())
    def delete_a_row(self, source, choice, mirror):
        if len(self.rows[source]) > 1:
            del self.rows[source][_one_of(self.rows[source], choice)]
        self.read(source, mirror)

    @rule(choice=choices, mirror=st.booleans())
    def move_a_note(self, choice, mirror):
        self.folders[_one_of(THINGS["vault"], choice)] = f"folder{next(self.serial)}"
        self.read("vault", mirror)

    @precondition(lambda self: len(self.model.imports) < KEPT)
    @rule(source=sources, mirror=st.booleans())
    def read(self, source, mirror):
        if len(self.model.imports) == KEPT:
            return
        path, imports = self._written(source), self.tags.imports
        done = (imports.sync if mirror else imports.learn)(path, fit=False)
        change = self.model.read(source, self.rows[source], mirror)
        self.model.imports += [change] * bool(done.id)

    @precondition(lambda self: self.model.imports)
    @rule()
    def undo_an_import(self):
        self.tags.imports.undo()
        self.model.undo()

    @precondition(lambda self: self.model.things)
    @rule(choice=choices, retitle=st.booleans(), dropped=st.sampled_from([None, *TAGS]))
    def edit(self, choice, retitle, dropped):
        thing = self.model.things[number := _one_of(self.model.things, choice)]
        post, own = self.tags.get(self.ids[number]), f"mine{next(self.serial)}"
        thing.title = self._title(number) if retitle else thing.title
        thing.tags = frozenset(
            {own, *(t for t in thing.tags if self.model.shown([t]) != {dropped})}
        )
        tags = [own, *(tag for tag in post.tags if tag != dropped)]
        self.tags.learn([post.to_json() | {"title": thing.title, "tags": tags}], fit=False)

    @precondition(lambda self: self.model.things)
    @rule(choice=choices)
    def forget(self, choice):
        number = _one_of(self.model.things, choice)
        assert self.tags.forget(self.ids[number]) == 1
        del self.model.things[number]
        self.model.forgotten.add(number)

    @rule(tag=st.sampled_from(TAGS), into=st.sampled_from([*TAGS, "loaf"]))
    def merge(self, tag, into):
        try:
            self.model.merges.append((self.tags.merges.merge([tag], into).id, tag, into))
        except (NotFoundError, ConflictError):
            in_use = self.model.shown(t for thing in self.model.things.values() for t in thing.tags)
            assert tag == into or tag not in in_use

    @precondition(lambda self: self.model.merges)
    @rule()
    def undo_a_merge(self):
        self.tags.merges.undo(self.model.merges.pop()[0])

    @invariant()
    def nothing_is_lost_or_doubled(self):
        posts = sorted((int(re.search(r"\d+", p.title)[0]), p.id, p) for p in self.tags.posts())
        expected = sorted(self.model.things.items())
        assert [(number, post.title, {*post.tags}) for number, _, post in posts] == [
            (number, thing.title, self.model.shown(thing.tags)) for number, thing in expected
        ]
        assert all(self.ids.get(number, post_id) == post_id for number, post_id, _ in posts)
        self.ids = {number: post_id for number, post_id, _ in posts}

    def teardown(self):
        assert check.faults(self.tags.store) == {}

    def _title(self, number):
        return f"Thing {number} take {next(self.serial)}"

    def _written(self, source):
        (path := self.folder / source).parent.mkdir(parents=True, exist_ok=True)
        rows = [(n, title, sorted(tags)) for n, (title, tags) in self.rows[source].items()]
        if source == "vault":
            for note in [*path.rglob("*.md")]:
                note.unlink()
            for n, title, tags in rows:
                (note := path / self.folders.get(n, "") / f"{n}.md").parent.mkdir(
                    parents=True, exist_ok=True
                )
                note.write_text(f"---\ntitle: {title}\ntags: {tags}\n---\nThe text of note {n}")
        elif source == "pins.json":
            pins = [
                (f"https://Site.example/{n}/", title, "", " ".join(tags)) for n, title, tags in rows
            ]
            keys = ("href", "description", "extended", "tags")
            path.write_text(json.dumps([dict(zip(keys, pin, strict=True)) for pin in pins]))
        else:
            key = {"links.csv": ("url", "https://site.example/{}".format)}.get(
                source, ("id", lambda n: n % 2)
            )
            table = [
                (key[0], "title", "tags"),
                *((key[1](n), t, json.dumps(ts)) for n, t, ts in rows),
            ]
            csv.writer(text := io.StringIO()).writerows(table)
            path.write_text(text.getvalue())
        return path


def _one_of(numbers, choice):
    return sorted(numbers)[choice % len(numbers)]


def test_nothing_is_lost_or_doubled_in_any_order(recommender, address, tmp_path):
    def empty_collection():
        def clear(transaction):
            transaction.replace([*transaction.records(ids).values()], [])
            transaction.set_entries(dict.fromkeys(transaction.entries_under("")))
            transaction.configure("merges", None)

        ids = recommender.ids()
        recommender.store.write(clear)
        return Collection(recommender, tmp_path / f"run{next(runs)}")

    runs, examples = itertools.count(), 8 if "://" in address else 60
    # Shrinking a failure would take many minutes.
    chosen = settings(max_examples=examples, stateful_step_count=30, phases=[Phase.generate])
    run_state_machine_as_test(empty_collection, settings=chosen)
