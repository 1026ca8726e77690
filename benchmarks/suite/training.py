"""Training, on the CPU and from weights that need no download."""

from collections.abc import Callable

from benchmarks.suite import inputs
from benchmarks.suite.feature import Feature, Floor, Job

INKNET_BATCH, INKNET_SIDE = 1, 23 * 14
"""A square of about the 512 patches that InkNet's batches count as a scene."""
TRIPLET = {"backbone": "resnet18", "size": 96, "epochs": 1, "batch": 8}


def _bare_steps(backbone: str, batch: int, side: int, steps: int, **options: int) -> Callable[[], object]:
    import timm
    import torch

    network = timm.create_model(backbone, **options)
    optimiser, pixels = torch.optim.AdamW(network.parameters()), torch.rand(batch, 3, side, side)

    def run() -> None:
        for _ in range(steps):
            network(pixels).square().mean().backward()
            optimiser.step()
            optimiser.zero_grad()

    return run


def _bare_transformer(job: Job) -> Callable[[], object]:
    return _bare_steps("vit_small_patch14_dinov2", INKNET_BATCH, INKNET_SIDE, job.count, img_size=INKNET_SIDE)


def _bare_resnet(job: Job) -> Callable[[], object]:
    return _bare_steps(TRIPLET["backbone"], 2 * TRIPLET["batch"], TRIPLET["size"], job.count // TRIPLET["batch"])


def _train_segmenter(job: Job) -> None:
    from sketchyscene.training.train import train

    train(job.out, steps=job.count, batch=INKNET_BATCH, validation_scenes=1, seed=job.seed)


def _train_triplet(job: Job) -> None:
    from sketchyscene.training.triplet.train import train_triplet

    train_triplet(job.source, job.out / "model.safetensors", pretrained=False, **TRIPLET)


FEATURES = [
    Feature(
        "train-segmenter",
        1,
        "steps of one scene, then the export",
        lambda job: None,
        Floor("bare steps of timm's DINOv2-small", _bare_transformer),
        python=_train_segmenter,
        command="train segmenter -o {out} --steps {count} --seed {seed} --validation-scenes 1 "
        f"--batch {INKNET_BATCH}",
        needs=("timm", "accelerate"),
        slow=True,
    ),
    Feature(
        "train-triplet",
        8,
        "pairs, with ResNet-18",
        inputs.pairs,
        Floor("bare steps of timm's ResNet-18", _bare_resnet),
        python=_train_triplet,
        command="train triplet {source} -o {out}/model.safetensors --no-pretrained "
        + " ".join(f"--{name} {value}" for name, value in TRIPLET.items()),
        needs=("timm",),
    ),
]
