"""What one running studio works with."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from sketchyscene.components.library import open_library
from sketchyscene.crowd.campaign import Campaign
from sketchyscene.inference.segmenter import shared_segmenter
from sketchyscene.retrieval.search import Index
from sketchyscene.studio.store import Store


class Studio:
    """Every path is fixed here, at the start. No request can name another.

    Args:
        data: The folder for saved scenes.
        shared: Other machines may connect, so the owner needs `token` too.
    """

    def __init__(
        self,
        data: str | PathLike[str],
        *,
        libraries: Sequence[str | PathLike[str]] = (),
        model: str | PathLike[str] | None = None,
        index: str | PathLike[str] | None = None,
        campaign: str | PathLike[str] | None = None,
        shared: bool = False,
    ) -> None:
        self.campaign = Campaign(campaign) if campaign else None
        self.index = Index(index) if index else None
        self.library = open_library(*libraries)
        self.segmenter = shared_segmenter(model)
        self.store = Store(Path(data))
        self.token = self.store.owner_token() if shared else None
