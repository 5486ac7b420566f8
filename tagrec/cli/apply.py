from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from tagrec.cli._idle_options import refuse
from tagrec.cli._read_options import READ_OPTIONS, read_options
from tagrec.cli._shared import (
    echo_json,
    json_option,
    open_to_show,
    plural,
    printable,
    progress_bar,
    store_option,
)
from tagrec.formats import ReadOptions
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.apply import Outcome, Plan, Target
    from tagrec.recommender import Recommender

_SHOWN = 20
_DONE = {
    "write": "Tagged",
    "rename": "Renamed the tags of",
    "move": "Moved",
    "undo": "Took back the changes to",
    "confirm": "Learnt the tags of",
}
_NEXT_STEPS = {
    "write": " --undo takes the tags back, and --confirm learns them.",
    "move": " --undo takes the moves back, and --into-folders --confirm learns them.",
}


@click.command("apply")
@click.argument("source", metavar="FILE|FOLDER|SERVICE")
@click.argument("address", default="")
@click.option("--write", is_flag=True, help="Write the tags. Without this, nothing changes.")
@click.option("--undo", is_flag=True, help="Take back the last run, but for items edited since.")
@click.option("--review", is_flag=True, help="List the written tags that are not yet confirmed.")
@click.option("--confirm", is_flag=True, help="Learn the written tags, as they stand now.")
@click.option("--missing", is_flag=True, help="Add to items that have tags those that they lack.")
@click.option("--merges", is_flag=True, help="Rename the tags that you have merged in tagrec.")
@click.option(
    "--into-folders", is_flag=True, help="Move loose bookmarks into folders, in a browser's HTML."
)
@click.option(
    "--confidence",
    type=click.FloatRange(0, 1),
    help="The least score that a tag needs. By default it is measured on your latest posts.",
)
@click.option("-k", type=click.IntRange(1), default=5, show_default=True, help="Most tags an item.")
@click.option("--new-tags", is_flag=True, help="Allow tags that the collection or server lacks.")
@click.option("--method", metavar="NAME", help="One of `tagrec methods`.")
@click.option("--only", multiple=True, metavar="ID", help="Just this item. Repeatable.")
@click.option("--user", default="", help="The name that `sync` was given for this account.")
@read_options
@json_option
@store_option
def command(
    source: str,
    address: str,
    user: str,
    options: ReadOptions,
    only: tuple[str, ...],
    as_json: bool,
    store: str | None,
    **choices: Any,
) -> None:
    """Tag the untagged items of a file, a folder of notes or a service.

    This shows a preview until --write is given. Tags that are added are not learnt as your
    own until you --confirm them. SERVICE is one of those of `tagrec sync`.

    \b
    Example:
      tagrec apply notes/
      tagrec apply notes/ --write --confidence 0.7
      tagrec apply notes/ --missing
      tagrec apply library.bib --merges --write
      tagrec apply linkding https://links.example.org --undo
    """
    actions = [name for name in ("write", "undo", "review", "confirm") if choices.pop(name)]
    if len(actions) > 1:
        raise click.UsageError("Choose one of --write, --undo, --review and --confirm.")
    action = actions[0] if actions else "preview"
    ways = [name for name in ("merges", "into_folders") if choices.pop(name)]
    if len(ways) + choices["missing"] > 1:
        raise click.UsageError("Choose one of --missing, --merges and --into-folders.")
    choosing = ("confidence", "k", "new_tags", "method")
    if action not in ("preview", "write"):
        refuse(choosing, f"does not go with --{action}")
    if "merges" in ways:
        refuse(choosing, "does not go with --merges")
    if action == "review":
        refuse(["only"], "does not go with --review")
    from tagrec import apply

    with (
        open_to_show(store) as recommender,
        _target(recommender, source, address, user, options, *ways) as target,
    ):
        if action == "review":
            _show_unconfirmed(apply.unconfirmed(recommender, target), as_json)
            return
        if action == "confirm":
            with progress_bar("Learning"):
                outcome = apply.confirm(recommender, target, only)
        elif action == "undo":
            with progress_bar("Undoing") as advance:
                outcome = apply.undo(recommender, target, only, advance)
        else:
            with progress_bar("Choosing tags") as advance:
                plan = _plan(recommender, target, only=only, progress=advance, **choices)
            if action == "preview" or not as_json:
                _show_plan(plan, as_json)
            _show_remarks(plan, action)
            if action == "preview":
                return
            with progress_bar("Writing", len(plan.proposals)) as advance:
                outcome = apply.write(recommender, plan, advance)
            action = "rename" if plan.renames else "move" if "into_folders" in ways else action
    _show_outcome(outcome, action, as_json)
    if outcome.failed:
        raise SystemExit(1)


@contextmanager
def _target(
    recommender: "Recommender",
    source: str,
    address: str,
    user: str,
    options: ReadOptions,
    way: str = "",
) -> Iterator["Target"]:
    from tagrec import apply, services

    if source in services.SERVICES:
        refuse(READ_OPTIONS, "is for files, not services")
        if way == "into_folders":
            raise click.UsageError("--into-folders is for a browser's export, not a service.")
        with services.connect(source, address, user) as service:
            yield (apply.RemoteMerging if way else apply.Remote)(recommender, service)
    elif address:
        raise click.UsageError("Give one file or folder, or a service and its address.")
    else:
        refuse(["user"], "is for services, not files")
        kind = {"": apply.Files, "merges": apply.Merging, "into_folders": apply.Refiling}[way]
        yield kind(recommender, source, options)


def _plan(recommender: "Recommender", target: "Target", **choices: Any) -> "Plan":
    from tagrec import apply

    if isinstance(target, apply.Merging | apply.RemoteMerging):
        return target.propose(recommender, choices["only"])
    if isinstance(target, apply.Refiling):
        return target.propose(recommender, **choices)
    return apply.propose(recommender, target, **choices)


def _show_item(post: Post, tags: str) -> None:
    click.echo(printable(f"{(post.title or post.url or post.text)[:70]}  [{post.id}]"))
    click.echo(printable(f"    {tags}"))


def _show_plan(plan: "Plan", as_json: bool) -> None:
    from tagrec.apply import Refiling

    for post, suggestions, own in plan.proposals:
        had = f"{', '.join(post.tags)} " if post.tags else ""
        if as_json:
            tags = [suggestion.to_json() for suggestion in suggestions]
            echo_json({"id": post.id, "title": post.title, "suggestions": tags})
        elif plan.renames:
            _show_item(post, f"{', '.join(post.tags)} -> {', '.join(s.tag for s in suggestions)}")
        elif isinstance(plan.target, Refiling):
            path = " / ".join(suggestion.tag for suggestion in suggestions)
            _show_item(post, f"-> {path} ({suggestions[-1].score:.2f})")
        elif own:
            _show_item(post, f"{had}+ {', '.join(s.tag for s in suggestions)} (yours, from tagrec)")
        else:
            scored = (f"{s.tag} ({'new, ' * s.new}{s.score:.2f})" for s in suggestions)
            _show_item(post, f"{had}+ {', '.join(scored)}")


def _show_remarks(plan: "Plan", action: str) -> None:
    remarks = _first(plan.target.problems)
    if plan.withheld:
        remarks.append(
            f"Left out, as they cannot be written here or need --new-tags: "
            f"{', '.join(_first(sorted(plan.withheld)))}."
        )
    if plan.rejected and plan.missing:
        remarks.append(
            f"Left out {plural(plan.rejected, 'item')} until you --confirm or --undo the tags "
            "that were written there."
        )
    elif plan.rejected:
        remarks.append(
            f"Left out {plural(plan.rejected, 'item')} whose written tags you removed. "
            "--undo lets them be tagged again."
        )
    remarks += [threshold.sentence(kind) for kind, threshold in plan.thresholds.items()]
    if not all(threshold.confidence for threshold in plan.thresholds.values()):
        remarks.append("To see less certain tags and judge them yourself, give --confidence 0.5.")
    if action == "preview" and plan.renames:
        remarks.append(
            f"New names for the tags of {plural(len(plan.proposals), 'item')}. "
            f"Nothing was changed.{' Add --write to write them.' if plan.proposals else ''}"
        )
    elif action == "preview":
        items = plural(plan.untagged, "tagged item" if plan.missing else "untagged item")
        remarks.append(
            f"Tags for {len(plan.proposals):,} of {items}. "
            f"Nothing was changed.{' Add --write to write them.' if plan.proposals else ''}"
        )
    for remark in remarks:
        click.echo(printable(remark), err=True)


def _show_unconfirmed(posts: list[Post], as_json: bool) -> None:
    for post in posts:
        if as_json:
            echo_json({"id": post.id, "title": post.title, "tags": post.tags})
        else:
            _show_item(post, ", ".join(post.tags))
    click.echo(f"{plural(len(posts), 'item')} to confirm.", err=True)


def _show_outcome(outcome: "Outcome", action: str, as_json: bool) -> None:
    if as_json:
        echo_json(asdict(outcome))
        return
    left = outcome.failed | outcome.edited
    for line in _first([f"Left alone {id}: {reason}" for id, reason in left.items()]):
        click.echo(printable(line), err=True)
    summary = f"{_DONE[action]} {plural(len(outcome.done), 'item')}."
    if outcome.done:
        summary += _NEXT_STEPS.get(action, "")
    click.echo(summary)


def _first(texts: list[str]) -> list[str]:
    return texts[:_SHOWN] + [f"and {len(texts) - _SHOWN:,} more"] * (len(texts) > _SHOWN)
