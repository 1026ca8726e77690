"""Crediting the library drawings that a picture contains."""

from PIL import Image

from sketchyscene.core.scene import Scene


def credit_of(scene: Scene) -> str:
    """The sources and licences of the scene's library drawings. Empty if it has none."""
    sources = sorted({f"{item.provenance.source} ({item.provenance.licence})" for item in scene if item.provenance})
    return "Contains drawings from " + "; ".join(sources) if sources else ""


def credited(picture: Image.Image, scene: Scene) -> Image.Image:
    """The picture, with the scene's credit as its comment."""
    if credit := credit_of(scene):
        picture.info["comment"] = credit
    return picture
