"""Crediting the library drawings that a picture contains."""

from PIL import Image

from sketchyscene.core.scene import Scene


def credited(picture: Image.Image, scene: Scene) -> Image.Image:
    """The picture, with the sources and licences of the scene's library drawings as its comment."""
    if sources := sorted(
        {f"{item.provenance.source} ({item.provenance.licence})" for item in scene if item.provenance}
    ):
        picture.info["comment"] = "Contains drawings from " + "; ".join(sources)
    return picture
