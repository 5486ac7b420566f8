"""A report as one HTML file that loads nothing else."""

from base64 import b64encode
from importlib.resources import files
from importlib.util import find_spec

from jinja2 import Environment
from markupsafe import Markup

from tagrec.errors import InputError
from tagrec.evaluation.report import Report, Table


def check_plotting() -> None:
    if not find_spec("matplotlib"):
        raise InputError("The HTML report needs matplotlib. Run: pip install 'tagrec[report]'")


def to_html(report: Report) -> str:
    check_plotting()
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string((files(__package__) / "report.html").read_text("utf-8"))
    return template.render(report=report, picture=_picture, with_code=_with_code)


def _picture(table: Table) -> str:
    from tagrec.evaluation.plots import draw

    assert table.plot, "the template asks only for tables that have one"
    return f"data:image/svg+xml;base64,{b64encode(draw(table, table.plot)).decode()}"


def _with_code(sentence: str) -> Markup:
    """Sets what stands between backticks as code."""
    parts = enumerate(sentence.split("`"))
    return Markup().join(Markup("<code>%s</code>") % text if n % 2 else text for n, text in parts)
