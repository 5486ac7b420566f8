"""Servers of bookmarks, documents and papers that tagrec learns from and writes tags to."""

import os

from tagrec.errors import InputError
from tagrec.services.karakeep import Karakeep
from tagrec.services.linkding import Linkding
from tagrec.services.paperless import Paperless
from tagrec.services.service import Service
from tagrec.services.zotero import Zotero

__all__ = [
    "SERVICES",
    "Karakeep",
    "Linkding",
    "Paperless",
    "Service",
    "Zotero",
    "configured",
    "connect",
]

SERVICES: dict[str, type[Service]] = {
    kind.name: kind for kind in (Linkding, Paperless, Karakeep, Zotero)
}


def connect(name: str, address: str = "", user: str = "") -> Service:
    """The service of this name. Its token, and by default its address, are in the environment."""
    if name not in SERVICES:
        raise InputError(f"There is no service {name!r}. Choose from {', '.join(SERVICES)}.")
    if not (address := address or _variable(name, "URL")):
        raise InputError(
            f"Give the address of {name}, like {SERVICES[name].example}, or set {name.upper()}_URL."
        )
    if not (token := _variable(name, "TOKEN")):
        raise InputError(
            f"Set {name.upper()}_TOKEN to an API token or key from your {name} settings."
        )
    return SERVICES[name](address, token, user)


def configured() -> list[str]:
    """The services whose address is in the environment."""
    return [name for name in SERVICES if _variable(name, "URL")]


def _variable(name: str, ending: str) -> str:
    return os.environ.get(f"{name.upper()}_{ending}", "")
