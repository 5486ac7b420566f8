"""Loads the queries in cypher/."""

from functools import cache

from tagrec.shipped import shipped


@cache
def query(name: str, folder: str = "store") -> str:
    return (shipped("cypher") / folder / f"{name}.cypher").read_text(encoding="utf-8")
