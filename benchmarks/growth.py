"""`python -m benchmarks.growth`: how time and memory grow when the input is ten times as large."""

import ctypes
import gc
import multiprocessing
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import click

import tagrec
from benchmarks import growth_files
from benchmarks.processes import compile_kernels
from benchmarks.report import number, table
from benchmarks.stand_ins import STAND_INS, TOKEN
from tagrec import Suggestion, apply, formats, services
from tagrec.formats import BookmarkFolders, EditableFile, ReadOptions
from tagrec.recommender import Recommender
from tagrec.services.sync import sync

_TIMES = 10
_MOST_GROWTH = 15
# Below these, a figure is mostly noise.
_LEAST_SECONDS, _LEAST_MEGABYTES = 0.01, 4
_WARMING_SIZE = 60
_EDITED = (
    "bibtex csv github json jsonl karakeep netscape pinboard-json pinboard-xml pocket pocket-html "
    "raindrop ris wallabag zotero"
)

Steps = Iterator[tuple[str, Callable[[], object]]]
"""Named pieces of work. What a scene does between them is not measured."""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _file_scene(name: str, folder: Path, size: int) -> Steps:
    path = growth_files.write(name, folder, size)
    yield "read", partial(_read, path, name, size)
    if name in _EDITED.split():
        yield "add, undo", partial(_edit, path, _add, EditableFile.without)
        yield "rename, undo", partial(_edit, path, _rename, EditableFile.without)
    if name == "netscape":
        yield "move, undo", partial(_edit, path, _move, _move_back)


def _read(path: Path, name: str, size: int) -> None:
    reading = formats.read(path)
    _require((reading.format, len(reading.posts)) == (name, size), f"{name} was misread")


def _edit(path: Path, change: Callable[..., Any], undo: Callable[..., Any]) -> None:
    file = EditableFile(path.parent, path.name, ReadOptions(folders_as_tags=change is _move))
    data, made = change(file)
    _require(4 * len(made) >= len(file.reading.posts), f"{path.parent.name} was not edited")
    path.write_bytes(data)
    restored, _ = undo(file.as_it_is_now(), [step for steps in made.values() for step in steps])
    _require(restored == file.data, f"{path.parent.name} was not restored")
    path.write_bytes(restored)


def _add(file: EditableFile) -> object:
    """To tagged and untagged items alike."""
    return file.with_tags({index: ["added"] for index in range(len(file.reading.posts))})


def _rename(file: EditableFile) -> object:
    tagged = (index for index, post in enumerate(file.reading.posts) if post.tags)
    return formats.with_renamed_tags(file, {index: {"all": "every"} for index in tagged})


def _move(file: EditableFile) -> object:
    loose = (index for index, post in enumerate(file.reading.posts) if not post.tags)
    return BookmarkFolders(file).with_moves({i: [growth_files.folder_of(i)] for i in loose})


def _move_back(file: EditableFile, moves: list[Any]) -> object:
    return BookmarkFolders(file).without(moves)


def _apply_scene(name: str, folder: Path, size: int) -> Steps:
    """The whole of `apply` on a path, with its record in the store."""
    path = growth_files.write(name, Path(tempfile.mkdtemp(dir=folder)), size)
    opened = partial(_with_store, path.parent / "store.db")
    yield "sync", opened(lambda tags: tags.imports.sync(path, fit=False))
    yield "write, undo", opened(lambda tags: _write(tags, apply.Files(tags, path)))
    yield "merges, undo", opened(lambda tags: _merge(tags, partial(apply.Merging, tags, path)))


def _service_scene(name: str, folder: Path, size: int) -> Steps:
    """The stand-in runs in this process, so its own work is not counted."""
    with STAND_INS[name]() as server:
        for item in growth_files.items(size):
            server.add(item.title, item.tags)
        service = partial(services.SERVICES[name], server.address, TOKEN)
        opened = partial(_with_store, folder / f"{name}-{size}.db")
        yield "sync", opened(lambda tags: _require(sync(tags, service()).added == size, name))
        yield "sync again", opened(lambda tags: sync(tags, service()))
        yield "write, undo", opened(lambda tags: _write(tags, apply.Remote(tags, service())))
        merging = apply.RemoteMerging
        yield "merges, undo", opened(lambda tags: _merge(tags, lambda: merging(tags, service())))


def _with_store(path: Path, work: Callable[[Recommender], object]) -> Callable[[], None]:
    def run() -> None:
        with tagrec.open(path) as recommender:
            work(recommender)

    return run


def _write(recommender: Recommender, target: apply.Target) -> None:
    proposals = [apply.Proposal(post, (Suggestion("all", 1),)) for post in target.backlog()]
    _write_and_undo(recommender, apply.Plan(target, len(proposals), proposals))


def _merge(recommender: Recommender, target: Callable[[], Any]) -> None:
    """Of a fifth of the tags, into one."""
    names = sorted({tag for post in recommender.posts() for tag in post.tags} - {"all"})
    recommender.merges.merge(names[::5], "merged")
    _write_and_undo(recommender, target().propose(recommender))


def _write_and_undo(recommender: Recommender, plan: apply.Plan) -> None:
    written, undone = apply.write(recommender, plan), apply.undo(recommender, plan.target)
    _require(0 < len(plan.proposals) == len(written.done) == len(undone.done), "Not all was done")


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise click.ClickException(fault)


_SCENES = {
    **{name: partial(_file_scene, name) for name in formats.names()},
    **{f"apply to {name}": partial(_apply_scene, name) for name in ("bibtex", "markdown")},
    **{f"{name} service": partial(_service_scene, name) for name in STAND_INS},
}


def _cost(work: Callable[[], object]) -> Cost:
    """In a child of its own, so that no memory is left over from other work."""
    receiving, sending = multiprocessing.Pipe(duplex=False)

    def measure() -> None:
        gc.collect()
        ctypes.CDLL(None).malloc_trim(0)  # or small work would fit unseen into what is free
        Path("/proc/self/clear_refs").write_text("5")  # resets the peak
        memory, start = _peak_megabytes(), time.process_time()
        work()
        sending.send(Cost(time.process_time() - start, _peak_megabytes() - memory))

    child = multiprocessing.get_context("fork").Process(target=measure)
    child.start()
    child.join()
    _require(not child.exitcode, "A step failed.")
    return receiving.recv()


def _peak_megabytes() -> float:
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return int(kilobytes) / 1024


@click.command(context_settings={"show_default": True})
@click.option("--items", type=click.IntRange(100), default=1000, help="The usual size.")
@click.option("--only", default="", help="A pattern for the names to measure, like 'csv|service'.")
def main(items: int, only: str) -> None:
    """Measure each reader, editor and service at the usual size and at ten times that.

    Time is CPU time, and memory is the growth of the process's peak, which needs Linux with glibc.
    The command fails if either grows more than 15 times.

    \b
    Example:
      python -m benchmarks.growth --only bibtex
    """
    compile_kernels()
    rows, too_steep = [], []
    for name in filter(re.compile(only).search, _SCENES):
        with tempfile.TemporaryDirectory() as folder:
            scene = partial(_SCENES[name], Path(folder))
            for _, work in scene(_WARMING_SIZE):  # so that no import is counted
                work()
            usual, large = ({s: _cost(w) for s, w in scene(n)} for n in (items, _TIMES * items))
        for step, (seconds, megabytes) in large.items():
            slower = seconds / max(usual[step].seconds, _LEAST_SECONDS)
            larger = megabytes / max(usual[step].megabytes, _LEAST_MEGABYTES)
            figures = number(seconds), f"{slower:.1f}x", number(megabytes), f"{larger:.1f}x"
            rows.append([name, step, *figures])
            click.echo(" | ".join(rows[-1]), err=True)
            too_steep += [f"{name}: {step}"] * (max(slower, larger) > _MOST_GROWTH)
    click.echo(table(["What", "Step", "CPU (s)", "Growth", "Memory (MB)", "Growth"], rows))
    _require(not too_steep, f"These grow faster than their input: {'; '.join(too_steep)}")


if __name__ == "__main__":
    main()
