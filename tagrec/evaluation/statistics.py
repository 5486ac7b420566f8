"""The size and sparsity of a collection: table 2.1 of Harenslak 2014."""

from collections import defaultdict
from collections.abc import Sequence

from tagrec.analysis.clues import resource_of
from tagrec.evaluation.report import Column, Table
from tagrec.post import Post, fold


def statistics(posts: Sequence[Post]) -> list[Table]:
    """Posts without a user share one. A post without a resource or URL is its own resource."""
    rows = [
        (post.user, resource_of(post) or place, {*map(fold, post.tags)})
        for place, post in enumerate(posts)
    ]
    tag_sets: dict[str, list[set[str]]] = defaultdict(list)
    for _, _, own in rows:
        for tag in own:
            tag_sets[tag].append(own)
    users, resources = (len({row[column] for row in rows}) for column in (0, 1))
    tags, triplets = len(tag_sets), sum(len(own) for _, _, own in rows)
    user_resource = len({(user, resource) for user, resource, _ in rows})
    user_tag = len({(user, tag) for user, _, own in rows for tag in own})
    resource_tag = len({(resource, tag) for _, resource, own in rows for tag in own})
    pairs = sum(len(own) * (len(own) - 1) for _, _, own in rows)
    tag_tag = sum(len(set().union(*sets)) - 1 for sets in tag_sets.values())

    sizes = {
        "Posts": len(rows),
        "User-resource-tag triplets": triplets,
        "Users": users,
        "Resources": resources,
        "Tags": tags,
        "Tags used once": sum(len(sets) == 1 for sets in tag_sets.values()),
    }
    # name: (links, distinct links, how many there are at the near end, and at the far end)
    relations = {
        "Tags per post": (triplets, triplets, len(rows), tags),
        "Users per resource": (len(rows), user_resource, resources, users),
        "Tags per resource": (triplets, resource_tag, resources, tags),
        "Resources per user": (len(rows), user_resource, users, resources),
        "Tags per user": (triplets, user_tag, users, tags),
        "Users per tag": (triplets, user_tag, tags, users),
        "Resources per tag": (triplets, resource_tag, tags, resources),
        "Related tags per tag": (pairs, tag_tag, tags, tags),
    }
    return [
        Table(
            "sizes",
            "Size",
            [Column("name", "What"), Column("number", "Number", ",")],
            [{"name": name, "number": number} for name, number in sizes.items()],
        ),
        Table(
            "relations",
            "Relations",
            [
                Column("name", "Relation"),
                Column("mean", "Mean", ",.2f"),
                Column("distinct", "Mean distinct", ",.2f"),
                Column("density", "Density", ".5%"),
            ],
            [
                {
                    "name": name,
                    "mean": links / near,
                    "distinct": distinct / near,
                    "density": distinct / (near * far),
                }
                for name, (links, distinct, near, far) in relations.items()
            ],
            "Density is the share of all possible pairs that occur.",
        ),
    ]
