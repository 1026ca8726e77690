"""A Scene's drawing, with exact labels."""

from dataclasses import dataclass

import numpy as np

from sketchyscene.core.geometry import Mask
from sketchyscene.core.scene import Item, Scene
from sketchyscene.core.segmentation import InstanceMap, Segmentation
from sketchyscene.core.sketch import Sketch
from sketchyscene.rendering.place import Placed, place


@dataclass(frozen=True, eq=False)
class Layer:
    """One item as it lies in a rendered scene.

    Attributes:
        order: 0 is the back.
        placed: Its whole ink and silhouette on the page, as if nothing hid them.
        hidden: The share of that ink, from 0 to 1, that nearer items hide.
    """

    item: Item
    order: int
    placed: Placed
    hidden: float


class Rendering(Segmentation):
    """The exact Segmentation of a Scene. An object's id is its item's; items with no ink in sight are left out.

    Attributes:
        layers: Every item, from back to front.
    """

    def __init__(self, scene: Scene) -> None:
        scene.check_cover()
        instances: InstanceMap = np.zeros((scene.height, scene.width), np.uint8 if scene.next_id <= 256 else np.uint16)
        placed = [place(item, (scene.width, scene.height)) for item in scene]
        for item, pixels in zip(scene, placed, strict=True):
            window = instances[pixels.box.slices]
            # Arithmetic, because it is several times faster than assigning through a mask.
            window *= (~(pixels.silhouette if item.opaque else pixels.ink)).view(np.uint8)
            window += pixels.ink.view(np.uint8) * instances.dtype.type(item.id)
        sketch = Sketch(instances > 0, page=scene.page)
        super().__init__(sketch, instances, {item.id: item.naming for item in scene})
        visible = {found.id: found.area for found in self}
        self.scene = scene
        self.layers = tuple(
            Layer(item, order, pixels, _hidden_share(pixels, visible.get(item.id, 0)))
            for order, (item, pixels) in enumerate(zip(scene, placed, strict=True))
        )

    @property
    def credit(self) -> str:
        return self.scene.credit

    def unhidden_mask(self, item_id: int) -> Mask:
        """An item's ink at the page's size, as if nothing hid it."""
        placed = self.layers[self.scene.layer(item_id)].placed
        mask = np.zeros(self.instances.shape, np.bool_)
        mask[placed.box.slices] = placed.ink
        return mask


def _hidden_share(placed: Placed, visible: int) -> float:
    whole = int(np.count_nonzero(placed.ink))
    return 1 - visible / whole if whole else 0.0


def render(scene: Scene) -> Rendering:
    """Draw a scene. The result is a Segmentation: `.sketch.ink`, `.instances`, `.semantic_map()`, and `.layers`."""
    return Rendering(scene)
