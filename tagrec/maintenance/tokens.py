"""Tokens that reach one collection, and perhaps only to ask for suggestions.

Each is a keyed hash of the owner's token and a salt that the collection keeps. So a backup holds no
token, and a new salt, a new owner's token or the collection's removal each revokes it.
"""

import hmac
import secrets

from tagrec.collection.siblings import require
from tagrec.graph.store import State, Transaction
from tagrec.recommender import Recommender

EVERYTHING, SUGGESTING = "all", "suggest"

_SALT = "token_salt:"


def issue(recommender: Recommender, owners_token: str, scope: str, *, new: bool = False) -> str:
    """The same token each time, until a `new` one is wanted."""

    def salted(transaction: Transaction) -> str:
        if new or not (salt := transaction.state.settings.get(_SALT + scope)):
            transaction.configure(_SALT + scope, salt := secrets.token_hex(16))
        return str(salt)

    require(store := recommender.store)
    salt = (not new and recommender.setting(_SALT + scope)) or store.write(salted)
    return _token(owners_token, store.collection, scope, salt)


def collection_of(token: str) -> str:
    """The one that it claims to be for."""
    return token.partition(".")[0] if token.count(".") == 2 else ""


def scope_of(token: str, owners_token: str, state: State) -> str | None:
    """None unless it is a token of the collection that has this state."""
    collection, scope, _ = token.split(".")
    salt = state.settings.get(_SALT + scope)
    right = _token(owners_token, collection, scope, salt or "")
    return scope if salt and hmac.compare_digest(token.encode(), right.encode()) else None


def _token(owners_token: str, collection: str, scope: str, salt: str) -> str:
    proof = hmac.new(owners_token.encode(), f"{collection} {scope} {salt}".encode(), "sha256")
    return f"{collection}.{scope}.{proof.hexdigest()[:48]}"
