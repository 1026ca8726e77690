"""Which names go together, for a model file to carry. It comes from the composer's themes, and from no real scene."""

from collections import Counter

from sketchyscene.synthesis.themes import THEMES

_SKY = ("sun", "cloud", "cloud", "moon", "star", "rain", "rainbow", "bird")


def settings() -> tuple[dict[str, int], ...]:
    """See `ModelInfo.settings`."""
    return tuple(
        dict(Counter(theme.core + theme.field + theme.objects + theme.filler + _SKY * theme.outdoors))
        for theme in THEMES.values()
    )
