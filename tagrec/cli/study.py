import random
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagrec import formats
from tagrec import methods as known_methods
from tagrec.analysis.language import detect_language
from tagrec.analysis.settings import TextSettings, has_tagger
from tagrec.cli import _measured_posts, _reports
from tagrec.cli._idle_options import refuse
from tagrec.cli._read_options import READ_OPTIONS
from tagrec.cli._shared import plural, progress_bar
from tagrec.errors import EmptyStoreError
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.evaluation.report import Table

_LANGUAGE_SAMPLE = 500


class _Study:
    """Each study adds its tables, and a sentence on what it found."""

    def __init__(self, posts: list[Post], settings: Mapping[str, Any], given: dict[str, Any]):
        self.posts, self.settings, self.given = posts, settings, given
        self.methods = given["methods"] or [known_methods.own_in(settings)]
        self.language = (
            TextSettings.loads(settings.get("text", "{}")).language
            if settings
            else detect_language(posts[:: len(posts) // _LANGUAGE_SAMPLE + 1])
        )
        self.summary = [f"{plural(len(posts), 'tagged post')}, read as {self.language.title()}."]
        self.tables: list[Table] = []

    def statistics(self) -> None:
        from tagrec.evaluation.statistics import statistics

        self.tables += statistics(self.posts)

    def density(self) -> None:
        from tagrec.evaluation import density, pages

        with progress_bar("Finding tags in the posts"):
            self.tables.append(density.by_field(self.posts, self.language))
        if folder := self.given["pages"]:
            paths = pages.saved_pages(self.posts, folder)
            found = self._load([*paths], lambda post: pages.read_saved(paths[post]))
        elif self.given["fetch"]:
            from tagrec.fetch import fetch

            found = self._load([post for post in self.posts if post.url], lambda p: fetch(p.url))
        else:
            self.summary.append("For tag density by HTML element, give `--pages` or `--fetch`.")
            return
        self.tables.append(density.by_element(found, self.language))

    def preprocessing(self) -> None:
        from tagrec.evaluation.preprocessing import TitleStudy, effect_on_method
        from tagrec.evaluation.quick import quick_split

        split = quick_split(self.posts)
        with progress_bar("Trying each step on titles"):
            titles = TitleStudy(split.train, self.language)
        with progress_bar("Trying each setting", len(titles.steps) + 2) as advance:
            effect = effect_on_method(
                split, self.methods[0], titles.steps, self.settings, self.language, advance
            )
        self.tables += [effect, *titles.tables]
        default, *changes = effect.rows
        best = max(changes, key=lambda row: row["f1"].value)
        self.summary.append(
            f"`tagrec settings {best['step']}` makes {self.methods[0]} clearly better."
            if best["f1"].value > default["f1"].high
            else f"No text setting makes {self.methods[0]} clearly better than the defaults do."
        )
        if self.language == "english" and not has_tagger():
            self.summary.append("To study parts of speech too: `pip install 'tagrec[pos]'`.")

    def best_number(self) -> None:
        from tagrec.evaluation import best_number, by_time, comparison, run

        split = by_time(self.posts)
        with progress_bar("Testing", len(split.test) * len(self.methods)) as advance:
            trials = run([split], self.methods, self.settings, progress=advance)
        curves = {trial.method: trial.scores().curve() for trial in trials}
        self.tables += [comparison.best_numbers(curves), comparison.curve_table(curves, "f1")]
        self.summary.append(
            f"On the last {plural(len(split.test), 'post')}, {self.methods[0]} does best with"
            f" {plural(best_number(curves[self.methods[0]]), 'tag')}."
        )

    def _load(self, posts: Sequence[Post], load: Callable[[Post], Any]) -> Any:
        from tagrec.evaluation.pages import load_pages

        sample = random.Random(0).sample(posts, min(len(posts), self.given["max_pages"]))
        with progress_bar("Reading pages", len(sample)) as advance:
            pages = load_pages(sample, load, advance)
        self.summary.append(f"Read {len(pages):,} of the {plural(len(sample), 'page')} tried.")
        return pages


_STUDIES = {
    "statistics": _Study.statistics,
    "density": _Study.density,
    "preprocessing": _Study.preprocessing,
    "best-number": _Study.best_number,
}


@click.command()
@click.argument(
    "name", type=click.Choice([*_STUDIES, "all"], case_sensitive=False), metavar="STUDY"
)
@_reports.method_option("The method for preprocessing, or the methods for best-number.")
@click.option(
    "--pages",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="For density: saved pages, each named after its post's id, resource or URL's MD5.",
)
@click.option("--fetch", is_flag=True, help="For density: fetch the posts' public URLs.")
@click.option(
    "--max-pages",
    type=click.IntRange(1),
    default=500,
    show_default=True,
    metavar="N",
    help="Of more pages than this, a random sample is read.",
)
@_reports.report_options
def command(name: str, files: tuple[str, ...], options: formats.ReadOptions, **given: Any) -> None:
    """Repeat a study of Harenslak's thesis on your posts, or FILE's.

    \b
    STUDY is one of these, or all:
      statistics     the size and sparsity of the collection
      density        which fields and HTML elements hold the tags
      preprocessing  what each text setting does, and whether it helps
      best-number    how many tags to suggest

    \b
    Example:
      tagrec study all -o study.html
    """
    if given["pages"] and given["fetch"]:
        raise click.UsageError("Give either --pages or --fetch.")
    if not files:
        refuse(READ_OPTIONS, "needs a FILE to read")
    if name not in ("density", "all"):
        refuse(["pages", "fetch"], "is for the study of density")
    if not (given["pages"] or given["fetch"]):
        refuse(["max_pages"], "needs --pages or --fetch")
    if name in ("statistics", "density"):
        refuse(["methods"], "is for the studies preprocessing and best-number")
    if name == "preprocessing" and len(given["methods"]) > 1:
        raise click.UsageError("Preprocessing is studied for one method. Name just one.")
    output = _reports.Output(given["as_json"], given["as_csv"], given["outputs"])
    output.check([*files, given["store"]])
    posts, settings = _measured_posts.tagged(files, options, given["store"], given["demo"])
    if not posts:
        raise EmptyStoreError("There are no tagged posts to study. Run `tagrec learn FILE`.")
    study = _Study(posts, settings, given)
    for part in _STUDIES.values() if name == "all" else [_STUDIES[name]]:
        part(study)

    from tagrec.evaluation.report import Report

    output.send(Report("A study of the collection", study.summary, study.tables))
