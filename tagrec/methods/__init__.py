"""The methods by name. Each one's module is imported only when it is used."""

import importlib
from collections.abc import Mapping
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, TypedDict

from tagrec.errors import InputError, NotFoundError
from tagrec.methods import spec

if TYPE_CHECKING:
    from tagrec.methods.base import Method

DEFAULT = "ranker"
OWN = "method"
"""The setting that names a collection's own default method."""
FITTED = "fitted:"
"""With a method's name, the setting that holds its fit."""

# name: (module.Class, summary)
_METHODS = {
    "ranker": (
        "ranker.Ranker",
        "The default: every path through the graph, ranked and calibrated.",
    ),
    "semantic": (
        "semantic.Semantic",
        "The default with sentence vectors as well: more accurate, and far slower.",
    ),
    "quick": ("quick.Quick", "Word and name edges merged by SumProb, for the most posts a second."),
    "title-to-tag": ("title_to_tag.TitleToTag", "The title words' tags, merged by SumProb."),
    "lipczak-content": (
        "lipczak.LipczakContent",
        "Lipczak's title, title-to-tag and tag-to-tag. Switches: title-to-title, popularity.",
    ),
    "harenslak": ("lipczak.Harenslak", "lipczak-content with both of Harenslak's switches on."),
    "lipczak": (
        "lipczak.Lipczak",
        "All six of Lipczak's recommenders, with URL, resource and user. The same switches.",
    ),
    "popular": ("popular.Popular", "The most used tags."),
    "user-popular": ("popular.UserPopular", "The user's most used tags, then everyone's."),
    "tfidf": ("tfidf.TfIdf", "Title words that are tags, by TF.IDF; then popular tags."),
    "tfiwf": ("tfidf.TfIwf", "tfidf with the inverse word frequency."),
    "tfiwf2": ("tfidf.TfIwf2", "tfidf with the inverse word frequency squared."),
    "wfidf": ("tfidf.WfIdf", "tfidf with the logarithm of the term frequency."),
    "btfidf": ("tfidf.BtfIdf", "tfidf with a term frequency of 0 or 1."),
    "ntfidf": ("tfidf.NtfIdf", "tfidf with a normalised term frequency: ntfidf:alpha=0.4."),
    "lsi": ("topics.Lsi", "Words of the title's LSI topic. Options: topics, pick, learn."),
    "lda": ("topics.Lda", "Words of the title's LDA topic: lda:topics=50,pick=mixture."),
    "mrosek-content": (
        "mrosek.content.Content",
        "Mrosek's meta recommender over fields, page and others' tags. Option: filter.",
    ),
    "mrosek-group2": (
        "mrosek.content.Group2",
        "Its variation, with an exponential boost and documents of similar title.",
    ),
    "mrosek-graph": (
        "mrosek.graph.Graph",
        "Mrosek's tags by resource, by user and by similar users. Option: filter.",
    ),
    "combsum": ("fusion.CombSum", "Fuses methods by the sum of scores: combsum:harenslak+tfidf."),
    "combmin": ("fusion.CombMin", "Fuses methods by the lowest score."),
    "combmax": ("fusion.CombMax", "Fuses methods by the highest score."),
    "combanz": ("fusion.CombAnz", "Fuses methods by the mean of the scores given."),
    "combmnz": ("fusion.CombMnz", "Fuses methods by the sum of scores times their number."),
    "linear": (
        "fusion.Linear",
        "Fuses methods by weights, learnt or given: linear:0.7*harenslak+0.3*tfidf.",
    ),
    "stacking": ("fusion.Stacking", "Fuses methods by a regression learnt on held-out posts."),
}
# The extra that a method needs, and the modules that each extra brings.
_EXTRAS = {"semantic": "semantic", "lsi": "topics", "lda": "topics"}
_MODULES = {"semantic": ["huggingface_hub", "onnxruntime", "tokenizers"], "topics": ["gensim"]}
_MOST_FITS = 24


class Description(TypedDict):
    name: str
    summary: str
    extra: str | None  # as in pip install 'tagrec[topics]'
    installed: bool  # whether that extra is there; true for a method that needs none


def describe() -> list[Description]:
    return [
        Description(name=name, summary=text, extra=_EXTRAS.get(name), installed=_is_installed(name))
        for name, (_, text) in _METHODS.items()
    ]


def own_in(settings: Mapping[str, Any]) -> str:
    """The method that answers for a collection when none is named."""
    return str(settings.get(OWN, DEFAULT))


def create(choice: str) -> "Method":
    """The method that a string such as `ntfidf:alpha=0.4` chooses. See spec.py."""
    name, rest = spec.split(choice)
    if "+" in name:
        raise InputError("To fuse methods, say how, as in combsum:harenslak+tfidf.")
    if name not in _METHODS:
        raise NotFoundError(f"There is no method {name!r}. `tagrec methods` lists them.")
    if not _is_installed(name):
        raise InputError(f"{name} needs an extra. Run: pip install 'tagrec[{_EXTRAS[name]}]'")
    module, _, class_name = _METHODS[name][0].rpartition(".")
    factory = getattr(importlib.import_module(f"{__name__}.{module}"), class_name)
    if _is_fusion(name):
        return _fusion(name, factory, rest)
    options = spec.read_options(name, rest, getattr(factory, "OPTIONS", {}))
    method: Method = factory(**{key.replace("-", "_"): value for key, value in options.items()})
    method.name = spec.write_options(name, options)
    return method


def _fusion(name: str, factory: Any, text: str) -> "Method":
    weights, choices = zip(*spec.read_members(name, text or factory.USUAL_MEMBERS), strict=True)
    if any(_is_fusion(spec.split(choice)[0]) for choice in choices):
        raise InputError("A member of a fusion cannot be a fusion. List its members instead.")
    members = [*map(create, choices)]
    method: Method = factory(members, weights)
    names = (member.name for member in members)
    method.name = spec.write_members(name, zip(weights, names, strict=True)) if text else name
    return method


def _is_installed(name: str) -> bool:
    return name not in _EXTRAS or all(map(find_spec, _MODULES[_EXTRAS[name]]))


def _is_fusion(name: str) -> bool:
    return name in _METHODS and _METHODS[name][0].startswith("fusion.")


def surplus_fits(settings: Mapping[str, Any], arriving: str) -> list[str]:
    """The settings to remove as a fit is stored, as options and members give endless names.

    Those fitted on the fewest posts go first. Bare names and the collection's own keep their fits.
    """
    kept = {FITTED + name for name in (*_METHODS, arriving, own_in(settings))}
    others = [key for key in settings if key.startswith(FITTED) and key not in kept]
    return sorted(others, key=lambda key: (-settings[key]["posts"], key))[_MOST_FITS - 1 :]
