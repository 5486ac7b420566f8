from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tagrec import formats
from tagrec import methods as known_methods
from tagrec.cli import _measured_posts, _reports
from tagrec.cli._idle_options import refuse
from tagrec.cli._read_options import READ_OPTIONS
from tagrec.cli._shared import plural, progress_bar
from tagrec.errors import InputError
from tagrec.post import Post

if TYPE_CHECKING:
    from tagrec.evaluation.splits import Split

_BASELINES = ("popular", "user-popular")


@dataclass(frozen=True)
class _Protocol:
    """The options that say how posts are split. None where one was not given."""

    split: str | None
    folds: int | None
    test_share: float | None
    step: int | None
    test: str | None
    post_core: int | None
    seed: int | None

    def kind(self) -> str:
        implied = "folds" if self.folds else "replay" if self.step else "time"
        kind = "test" if self.test else self.split or implied
        misplaced = {
            "--split": self.split and self.test,
            "--folds": self.folds and kind != "folds",
            "--step": self.step and kind != "replay",
            "--test-share": self.test_share and kind in ("folds", "test"),
        }
        for option in filter(misplaced.get, misplaced):
            chosen = "--test" if self.test else f"--split {kind}"
            raise click.UsageError(f"{option} does not go with {chosen}.")
        return kind

    def divide(self, posts: list[Post], options: formats.ReadOptions) -> tuple[list["Split"], str]:
        """The splits, and a sentence that describes them."""
        from tagrec.evaluation import splits

        core = ""
        if self.post_core:
            if not (posts := splits.post_core(posts, self.post_core)):
                raise InputError(f"Post-core {self.post_core} is empty. Try a lower level.")
            core = f" Post-core {self.post_core} kept {plural(len(posts), 'post')}."
        kind, share, seed = self.kind(), self.test_share or splits.TEST_SHARE, self.seed or 0
        if kind == "folds":
            folds = splits.k_fold(posts, self.folds or 5, seed)
            return folds, f"{len(folds)} random folds of {len(posts):,} tagged posts.{core}"
        if self.test:
            split = splits.given(posts, _measured_posts.read([self.test], options))
            which = f"those of {Path(self.test).name}"
        elif kind == "random":
            split, which = splits.at_random(posts, share, seed), "others at random"
        else:
            split = splits.by_time(posts, share)
            which = "the latest" if splits.is_dated(posts) else "the last, for want of dates"
        if kind == "replay":
            split = splits.replay(posts, share, self.step or 1)
            which += f", learning them {split.step:,} at a time once answered"
        sentence = f"Learnt {plural(len(split.train), 'post')} and tested {which}.{core}"
        if copies := len(posts) - len(split.train) - (0 if self.test else len(split.test)):
            sentence += f" Left out {plural(copies, 'post')} that the test part also has."
        return [split], sentence


@click.command()
@_reports.method_option("A method to compare, or all. Repeatable.")
@click.option(
    "--split",
    type=click.Choice(["time", "random", "folds", "replay"], case_sensitive=False),
    help="Test the latest posts, random ones, all in folds, or the latest while learning them.",
)
@click.option("--folds", type=click.IntRange(2), metavar="N", help="[default: 5]")
@click.option(
    "--test-share",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    metavar="SHARE",
    help="How much to test. [default: 0.2]",
)
@click.option(
    "--step", type=click.IntRange(1), metavar="N", help="Replay N posts at a time. [default: 1]"
)
@click.option("--test", metavar="FILE", help="Test these posts, and learn all the others.")
@click.option(
    "--post-core",
    type=click.IntRange(1),
    metavar="N",
    help="First keep only users, resources and tags that are in N posts or more.",
)
@click.option("--seed", type=click.IntRange(0), metavar="N", help="For splits and intervals.")
@click.option("-k", type=click.IntRange(1, 20), help="The number of tags to score. [default: 5]")
@click.option(
    "--scoring",
    type=click.Choice(["standard", "thesis", "challenge"], case_sensitive=False),
    help="Score as Harenslak's thesis or the 2009 challenge does.",
)
@click.option(
    "--result-file",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Save one method's answers in the 2009 challenge's format.",
)
@_reports.report_options
def command(files: tuple[str, ...], options: formats.ReadOptions, **given: Any) -> None:
    """Measure how often the suggestions are right. The store is never changed.

    With no options: a quick check against simple baselines, and the confidence that `apply`
    will use. With any option for research: every measure, for any methods. It uses the store's
    posts, or those of FILE.

    \b
    Examples:
      tagrec evaluate
      tagrec evaluate --folds 5 -m ranker -m lipczak -m tfidf -o report.html
      tagrec evaluate train.jsonl --test test.jsonl --json
    """
    protocol = _Protocol(**{field.name: given[field.name] for field in fields(_Protocol)})
    protocol.kind()
    if not (files or protocol.test):
        refuse(READ_OPTIONS, "needs a FILE to read")
    result_file = given["result_file"]
    output = _reports.Output(given["as_json"], given["as_csv"], given["outputs"])
    inputs = [*files, protocol.test, given["store"]]
    output.check(inputs)
    if result_file:
        _reports.check_destination(result_file, inputs)
    posts, settings = _measured_posts.tagged(files, options, given["store"], given["demo"])
    names = _method_names(given["methods"], result_file, known_methods.own_in(settings))

    from tagrec.evaluation import challenge, checkup, comparison, trial

    research = [given[name] or None for name in ("methods", "k", "scoring", "result_file")]
    if all(value is None for value in [*research, *vars(protocol).values()]):
        with progress_bar("Measuring"):
            result = checkup.check_posts(posts, settings)
        output.send(comparison.check_up_report(result))
        return
    splits, sentence = protocol.divide(posts, options)
    tests = [post for split in splits for post in split.test]
    is_scored = any(post.tags for post in tests)
    if not is_scored and (not result_file or output.paths):
        raise InputError("No test post has tags to score. --result-file alone saves the answers.")
    with progress_bar("Testing", len(tests) * len(names)) as advance:
        trials = trial.run(splits, names, settings, memory=is_scored, progress=advance)
    if result_file:
        _reports.save(result_file, challenge.result_file(trials[0]))
    if is_scored:
        k, scoring = given["k"] or checkup.K, given["scoring"] or "standard"
        seed = protocol.seed or 0
        output.send(comparison.compare(trials, sentence, k=k, scoring=scoring, seed=seed))


def _method_names(asked: Sequence[str], result_file: Path | None, own: str) -> list[str]:
    if "all" in asked:
        asked = [method["name"] for method in known_methods.describe() if method["installed"]]
    names = [*dict.fromkeys(asked or [own, *(() if result_file else _BASELINES)])]
    if result_file and len(names) > 1:
        raise click.UsageError("A result file holds the answers of one method. Name just one.")
    return names
