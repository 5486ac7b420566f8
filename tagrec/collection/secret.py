"""Keyed hashes, by which a collection knows something again without keeping it."""

import secrets
from hashlib import blake2b

from tagrec.graph.store import State, Transaction

_SETTING = "secret"


def of(state: State) -> str:
    """Empty until it is first needed."""
    return str(state.settings.get(_SETTING, ""))


def made(transaction: Transaction) -> str:
    if not (secret := of(transaction.state)):
        transaction.configure(_SETTING, secret := secrets.token_hex(16))
    return secret


def keyed_hash(secret: str, text: str) -> str:
    return blake2b(text.encode(), key=secret.encode(), digest_size=12).hexdigest()
