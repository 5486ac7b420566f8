"""The notes that a note links to, each by the name of its file."""

import re
from urllib.parse import unquote

from tagrec.formats._inline_tags import prose

_ENDING = r"\.(?:md|markdown|org)"
_MAYBE_LINK = re.compile(rf"\[\[|{_ENDING}[#)>]")
_CODE_OR_LINK = re.compile(
    r"(?<!`)`++[^`]*+`++|\[\[(?P<page>[^\s\[\]|#^][^\[\]|#^]*+)[^\[\]]*+\]\]"
    rf"|\]\(<?(?P<file>[^()<>\[\]#:]{{1,300}}{_ENDING})[#)>]"
)
_ORG_LINK = re.compile(rf"\[\[(?:file:([^\[\]:]{{1,300}}{_ENDING})|(id:[\w-]++))")
_ATTACHMENT = re.compile(r"(?i)\.(?:png|jpe?g|gif|svg|webp|pdf|mp[34]|webm|mov|wav|m4a)$")


def in_markdown(body: str) -> list[str]:
    """`[[Rye|a grain]]` and `[a grain](../Rye.md)` both link to Rye."""
    lines = prose(body) if _MAYBE_LINK.search(body) else []
    links = (link for line in lines for link in _CODE_OR_LINK.finditer(line))
    targets = filter(None, (link["page"] or unquote(link["file"] or "") for link in links))
    return _names([target for target in targets if not _ATTACHMENT.search(target)])


def in_org(note: str) -> list[str]:
    """Org-roam links to a note's id, which then stands for its name."""
    return _names([file or note_id for file, note_id in _ORG_LINK.findall(note)])


def _names(targets: list[str]) -> list[str]:
    # In a table, the bar before a link's text has a backslash.
    names = (target.rstrip("\\/ ").rpartition("/")[2] for target in targets)
    return [*dict.fromkeys(re.sub(f"{_ENDING}$", "", name) for name in names)]
