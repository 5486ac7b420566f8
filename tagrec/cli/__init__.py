"""The command line: a thin layer over the library, with one module for each verb."""

import gc
import importlib
import io
import pkgutil
import sys

import click

from tagrec.cli import _utf8
from tagrec.errors import TagrecError


class _Verbs(click.Group):
    """Every public module of this package holds a `command`, imported only when it is used."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> object:
        arguments = [*ctx.args]
        _utf8.check(arguments)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # A file's name may not be UTF-8.
        try:
            return super().invoke(ctx)
        except TagrecError as error:
            raise click.ClickException(click.format_filename(str(error))) from error
        except (UnicodeEncodeError, TypeError):  # The second is orjson's.
            _utf8.check(arguments, allow_files=False)  # A file's name may have been given as text.
            raise
        except MemoryError:
            pass  # Leaving this block frees what the verb held, which makes room to say so.
        raise click.ClickException(
            "tagrec ran out of memory. Close other programs, or give it less at once."
        )


@click.group(cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tagrec")
def tagrec() -> None:
    """Suggest tags from your own tagged collection, and show why.

    \b
    Example:
      tagrec learn bookmarks.html
      tagrec suggest "Getting started with jQuery plugins" --explain
    """


def main() -> None:
    gc.set_threshold(50_000)  # Importing makes many objects and no garbage.
    try:
        tagrec(sys.argv[1:], prog_name="tagrec")
    finally:
        gc.freeze()  # Or a last search for cycles would take a quarter of a short command's time.
