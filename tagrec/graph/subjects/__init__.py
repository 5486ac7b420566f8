"""A collection's vocabulary: an index in the store's entries, which is laid over the counts."""

from tagrec.graph.subjects.index import Subjects, stored_subjects
from tagrec.graph.subjects.overlay import subjects_of, with_subjects

__all__ = ["Subjects", "stored_subjects", "subjects_of", "with_subjects"]
