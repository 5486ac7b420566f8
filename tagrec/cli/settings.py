from dataclasses import asdict
from typing import Any

import click

from tagrec import limits
from tagrec.analysis.language import LANGUAGES
from tagrec.analysis.settings import CHARACTERS, STEMMERS, TextSettings
from tagrec.cli._shared import (
    echo_json,
    json_option,
    open_recommender,
    open_to_show,
    printable,
    progress_bar,
    store_option,
)
from tagrec.errors import InputError

_length = click.IntRange(1, limits.WORD_LENGTH)


def _parts(ctx: click.Context, param: click.Parameter, text: str | None) -> list[str] | None:
    if text is None:
        return None
    return [] if text.strip().lower() == "any" else text.replace(",", " ").split()


@click.command()
@click.option(
    "--method",
    metavar="NAME",
    help="The method that answers when none is named. See `tagrec methods`.",
)
@click.option("--new-tags/--no-new-tags", default=None, help="Propose tags that you never used.")
@click.option("--never", multiple=True, metavar="TAG", help="Never suggest this tag. Repeatable.")
@click.option("--allow", multiple=True, metavar="TAG", help="Take a tag off the --never list.")
@click.option(
    "--language",
    type=click.Choice(["auto", *LANGUAGES], case_sensitive=False),
    metavar="NAME",
    help=f"For stems and stop words: auto, {', '.join(LANGUAGES)}.",
)
@click.option("--stem/--no-stem", default=None, help="Count `bake` and `baking` as one word.")
@click.option(
    "--stemmer",
    type=click.Choice(STEMMERS, case_sensitive=False),
    help="Porter and Lancaster, which cuts the most from a word, are for English only.",
)
@click.option(
    "--drop-stop-words/--keep-stop-words", default=None, help="Words such as `the` and `of`."
)
@click.option("--min-length", type=_length, metavar="N", help="Drop shorter words.")
@click.option("--max-length", type=_length, metavar="N", help="Drop longer words.")
@click.option(
    "--characters",
    type=click.Choice(CHARACTERS, case_sensitive=False),
    help="Keep only words made of these.",
)
@click.option(
    "--parts-of-speech",
    metavar="LIST",
    callback=_parts,
    help="Keep only these Penn Treebank classes, such as NN,NNS,JJ; or any. English only.",
)
@click.option("--reset-text", is_flag=True, help="Go back to the default text settings.")
@json_option
@store_option
def command(
    method: str | None,
    new_tags: bool | None,
    never: tuple[str, ...],
    allow: tuple[str, ...],
    reset_text: bool,
    as_json: bool,
    store: str | None,
    **text: Any,
) -> None:
    """Show or change the collection's settings.

    A change to how text is read counts every post anew, and loses nothing. To see first whether
    it would help, run `tagrec study preprocessing`.

    \b
    Examples:
      tagrec settings
      tagrec settings --method semantic
      tagrec settings --no-new-tags --never toread
      tagrec settings --drop-stop-words --min-length 3
    """
    from tagrec.maintenance.settings import change_text, settings_of

    changes = asdict(TextSettings()) | {"language": "auto"} if reset_text else {}
    changes |= {name: value for name, value in text.items() if value is not None}
    if not all(map(str.strip, never)):
        raise InputError("--never needs the name of a tag.")
    is_a_change = changes or never or new_tags is not None or method is not None
    with (open_recommender if is_a_change else open_to_show)(store) as recommender:
        if method is not None:
            with progress_bar("Fitting"):
                recommender.use_method(method)
        if changes:
            with progress_bar("Counting the posts anew"):
                change_text(recommender, **changes)
        if new_tags is not None:
            recommender.configure("new_tags", new_tags)
        recommender.never_suggest(never, allow)
        settings = settings_of(recommender)
    if as_json:
        echo_json(settings)
    else:
        _show(settings)


def _show(settings: dict[str, Any]) -> None:
    if not settings.pop("language_is_set"):
        settings["language"] += " (auto)"
    settings["never"] = ", ".join(settings["never"]) or "(no tags)"
    settings["parts_of_speech"] = ", ".join(settings["parts_of_speech"]) or "any"
    for name, value in settings.items():
        shown = ("yes" if value else "no") if isinstance(value, bool) else printable(str(value))
        click.echo(f"{name.replace('_', '-'):<17}{shown}")
