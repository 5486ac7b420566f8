"""Loopback stand-ins for the parts of each service that tagrec uses, for tests and benchmarks.

They follow the source of linkding 1.46, paperless-ngx 3.0, Karakeep 0.33 and Zotero's data server,
quirks included.
"""

from benchmarks.stand_ins.karakeep import KarakeepStandIn
from benchmarks.stand_ins.linkding import LinkdingStandIn
from benchmarks.stand_ins.paperless import PaperlessStandIn
from benchmarks.stand_ins.server import TOKEN, StandIn
from benchmarks.stand_ins.zotero import ZoteroStandIn

__all__ = ["STAND_INS", "TOKEN", "StandIn"]

STAND_INS: dict[str, type[StandIn]] = {
    kind.name: kind for kind in (LinkdingStandIn, PaperlessStandIn, KarakeepStandIn, ZoteroStandIn)
}
