"""What a KB holds, as `info` gives it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from hoptrail.folder import Manifest
from hoptrail.graph.graph import Graph
from hoptrail.graph.segment import NodeKind

_CARD_FIELDS = ("encoder", "examples", "seed", "settings", "scores")


def summarise(manifest: Manifest, graph: Graph, cards: Mapping[str, Any]) -> dict[str, Any]:
    """A card that names `segments` is of a model with weights for each entity of those segments."""
    values = sum(int(np.count_nonzero(segment.kinds)) for segment in graph.segments)
    retired_values = sum(graph.kind(node) != NodeKind.ENTITY for node in graph.retired)
    return {
        "format": manifest.format,
        "facts": graph.fact_count,
        "entities": graph.node_count - values - (len(graph.retired) - retired_values),
        "values": values - retired_values,
        "files": list(manifest.files),
        "updated": manifest.updated,
        "relations": [
            {
                "id": each.id,
                "label": each.names[0],
                "facts": each.facts,
                "tails": NodeKind(each.kind).name.lower(),
                "unit": each.unit,
                "mutual": each.mutual,
            }
            for each in graph.schema.relations
        ],
        "models": {
            name: {key: card[key] for key in _CARD_FIELDS if key in card}
            | {"out_of_date": card.get("segments", manifest.segments) != manifest.segments}
            for name, card in cards.items()
        },
    }
