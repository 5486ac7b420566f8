"""The systems under test, behind one interface. Each is imported only in its own process."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

from benchmarks.corpora import Post

OURS = {"tagrec": "tagrec:Ranker", "tagrec-quick": "tagrec:Quick", "tagrec-neo4j": "tagrec:OnNeo4j"}
PEERS = {
    "annif": "annif:Annif",
    "omikuji": "omikuji:Omikuji",
    "napkinxc": "napkinxc:NapkinXC",
    "fasttext": "fasttext:FastText",
}
TITLES = {
    "tagrec": "tagrec",
    "tagrec-quick": "tagrec quick",
    "tagrec-neo4j": "tagrec on Neo4j",
    "annif": "Annif",
    "omikuji": "Omikuji",
    "napkinxc": "napkinXC",
    "fasttext": "fastText",
}
# These are also measured from a cold process, and so are `Served`.
SERVED = ("tagrec", "annif")

Answers = list[list[str]]


class System(ABC):
    """Takes raw posts and gives five tags for each. Its files go in `folder`."""

    def __init__(self, folder: Path, language: str) -> None:
        self.folder = folder
        self.language = language
        folder.mkdir(parents=True, exist_ok=True)

    @staticmethod  # noqa: B027
    def load_code() -> None:
        """Load any compiled code that importing the system does not."""

    @abstractmethod
    def learn(self, posts: list[Post]) -> None: ...

    @abstractmethod
    def suggest_many(self, posts: list[Post]) -> Answers: ...

    def suggest(self, post: Post) -> list[str]:
        return self.suggest_many([post])[0]

    def warm_up(self, questions: list[Post]) -> None:  # noqa: B027
        """Bring any server that it uses to the speed that it then keeps."""

    def close(self) -> None:  # noqa: B027
        """Let go of whatever another process will need."""


class Sampled(System):
    """Too slow to time on a whole test part."""

    @abstractmethod
    def attempts(self, posts: list[Post]) -> Iterator[Answers]:
        """Sets of answers, made in any way and untimed. The best one is the system's score."""


class Served(System):
    """Keeps its model on disk, and has a command that answers from it."""

    @abstractmethod
    def load(self) -> None: ...

    @abstractmethod
    def run_command(self, title: str) -> None: ...


def system_class(name: str) -> type[System]:
    found: type[System] = pkgutil.resolve_name(f"{__name__}.{(OURS | PEERS)[name]}")
    return found
