"""How many scenes one worker prepares for InkNet in a second of processor time, which bounds a GPU run.

python -m benchmarks.training_data [LIBRARY...]
"""

import sys
import time
from collections import Counter

import cv2
import numpy as np

from sketchyscene.training.scenes import open_scenes
from sketchyscene.training.settings import Settings
from sketchyscene.training.sparse.examples import InkExamples

WARM_UP, SCENES = 300, 500


def main(libraries: list[str]) -> None:
    cv2.setNumThreads(1)
    scenes = open_scenes(Settings.of(libraries=libraries), 0, 0)
    examples = InkExamples({name: index for index, name in enumerate(scenes.categories)}, batch=72, augment=True)
    totals = Counter()
    for index in range(WARM_UP + SCENES):
        began = time.process_time()
        scene = scenes.draw(index)
        composed = time.process_time()
        example = examples.make(scene, np.random.default_rng(index))
        if index >= WARM_UP and example:
            totals.update(composing=composed - began, preparing=time.process_time() - composed)
            totals.update(scenes=1, inked=int(example["inked"]), tokens=len(example["places"]))
    seconds = totals["composing"] + totals["preparing"]
    print(f"{totals['scenes'] / seconds:.0f} scenes a second; composing takes {totals['composing'] / seconds:.0%}")
    print(f"{totals['tokens'] / totals['scenes']:.0f} tokens a scene; {1 - totals['inked'] / totals['tokens']:.0%} pad")


if __name__ == "__main__":
    main(sys.argv[1:])
