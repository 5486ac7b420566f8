"""Tag the backlog of a file, a folder of notes or a service, and take the tags back again."""

from tagrec.apply.arrivals import Arrivals
from tagrec.apply.files import Files
from tagrec.apply.merging import Merging
from tagrec.apply.plan import Plan, Proposal, propose
from tagrec.apply.refiling import Refiling
from tagrec.apply.remote import Remote, RemoteMerging
from tagrec.apply.runs import confirm, unconfirmed, undo, write
from tagrec.apply.target import Outcome, Target

__all__ = [
    "Arrivals",
    "Files",
    "Merging",
    "Outcome",
    "Plan",
    "Proposal",
    "Refiling",
    "Remote",
    "RemoteMerging",
    "Target",
    "confirm",
    "propose",
    "unconfirmed",
    "undo",
    "write",
]
