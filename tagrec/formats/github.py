"""GitHub's issues, from its API or from `gh issue list --json`. Labels are their tags."""

import re
from collections.abc import Iterator

from tagrec.formats import _html, _json
from tagrec.formats._reading import Row, Skipped, tidy_row
from tagrec.formats._source import Source
from tagrec.formats._tag_lists import own_tags

_ADDRESS = re.compile(r'"(html_)?url"\s*:\s*"[^"]*/(issues|pulls?)/\d+"')


def recognises(source: Source) -> bool:
    listed = source.first_line.startswith("[") or '"total_count"' in source.head[:100]
    labelled = re.search(r'"labels"\s*:\s*\[', source.head)
    return bool(listed and labelled and _ADDRESS.search(source.head)) and not source.options.columns


def read(source: Source) -> Iterator[Row | Skipped]:
    for item in _json.objects(_json.items(source, "items")):
        if isinstance(item, Skipped):
            yield item
            continue
        place, issue = item
        yield tidy_row(
            place,
            title=issue.get("title"),
            url=issue.get("html_url") or issue.get("url"),
            text=_html.without_tags(str(issue.get("body") or "")),
            tags=own_tags(_json.list_at(issue, "labels")),
            time=issue.get("created_at") or issue.get("createdAt"),
            evidence=[("author", issue.get("user") or issue.get("author"))],
        )


EDITOR = _json.EDITOR._replace(caution="GitHub cannot import this file, so no issue gains a label.")
