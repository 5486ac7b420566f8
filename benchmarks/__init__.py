"""Measurements of tagrec, alone and beside its peers. See docs/benchmarks.md."""
