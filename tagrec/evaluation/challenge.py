"""The result file of the ECML PKDD Discovery Challenge 2009."""

from tagrec.evaluation.metrics import challenge_key
from tagrec.evaluation.trial import Trial

_TAGS_THAT_COUNT = 5


def result_file(trial: Trial) -> str:
    """A line for each test post: its content id, a tab, and five tags between spaces."""
    lines = []
    for post, answer in zip(trial.posts, trial.answers, strict=True):
        # The challenge ignores all but letters and digits, so closing up a phrase loses nothing.
        tags: dict[str, str] = {}
        for tag in filter(challenge_key, answer):
            tags.setdefault(challenge_key(tag), "".join(tag.split()))
        content_id = " ".join((post.id or post.natural_id()).removeprefix("ecml:").split())
        lines.append(f"{content_id}\t{' '.join([*tags.values()][:_TAGS_THAT_COUNT])}\n")
    return "".join(lines)
