"""The contract that each of the paper's models keeps."""

import numpy as np
import pytest

from sketchyscene import segment
from sketchyscene.core.categories import PAPER_CATEGORIES
from sketchyscene.core.errors import InputError
from sketchyscene.core.sketch import Sketch
from sketchyscene.inference.dense import pixel_logits
from sketchyscene.inference.model import Model
from sketchyscene.synthesis.synth import synth
from sketchyscene.training.settings import BACKBONES, Settings
from tests.drawings import INK
from tests.training.examples import RECIPE, SIDE, TINY

torch = pytest.importorskip("torch", reason="needs the train extra")
timm = pytest.importorskip("timm", reason="needs the train extra")

from sketchyscene.training.batches import fixed_batches  # noqa: E402
from sketchyscene.training.dense.networks import NETWORKS, _Deconvolution  # noqa: E402
from sketchyscene.training.dense.task import DenseExamples, DenseTask, PixelLoss  # noqa: E402
from sketchyscene.training.scenes import open_scenes  # noqa: E402

SCENES = list(synth(2, recipe=RECIPE))


@timm.models.register_model
def vgg_slim(pretrained=False, **options):
    """Five poolings and two wide layers like any VGG's, with few weights."""
    network = timm.models.VGG([8, "M", 8, "M", 16, "M", 16, 16, "M", 16, "M"], mlp_ratio=0.01, num_classes=0)
    network.pretrained_cfg = timm.get_pretrained_cfg("vgg16").to_dict()
    return network


@pytest.mark.parametrize("architecture", NETWORKS)
def test_it_learns_and_exports_a_file_that_segment_runs(architecture, tmp_path):
    torch.manual_seed(0)
    backbone = "vgg_slim" if "vgg" in BACKBONES[architecture] else TINY["backbone"]
    settings = Settings.of(**TINY | {"architecture": architecture, "backbone": backbone, "batch": 1})
    task = DenseTask(settings, open_scenes(settings, 0, 0), torch.device("cpu"), None)
    batch, _ = fixed_batches(SCENES, task.plain_examples)
    optimiser, losses = torch.optim.Adam(task.network.parameters(), 3e-3), []
    for _ in range(15):
        optimiser.zero_grad()
        losses.append(task.objective.train()(batch).loss)
        losses[-1].backward()
        optimiser.step()
    assert losses[-1] < 0.9 * losses[0]
    assert all(parameter.grad is not None for parameter in task.network.parameters())  # or several GPUs would hang

    path = tmp_path / "model.onnx"
    assert task.export(path, SCENES) > 0.99
    ink = SCENES[0].truth.sketch.ink
    classes = pixel_logits(Model(path), ink).argmax(axis=1) + 1
    assert np.array_equal(segment(SCENES[0].truth.sketch, model=path).semantic_map()[ink], classes)
    for page in (INK, ink[:31, :50] | np.eye(31, 50, dtype=bool)):
        result = segment(Sketch(page), model=path)
        assert np.array_equal(result.instances > 0, page)
        assert {found.category for found in result} <= set(PAPER_CATEGORIES)


@pytest.mark.parametrize(
    ("architecture", "millions"), [("fcn-8s", 134), ("segnet", 29), ("deeplab-v2", 46), ("deeplab-v3", 58)]
)
def test_the_papers_backbones_give_scores_at_the_papers_size(architecture, millions):
    with torch.device("meta"):
        network = NETWORKS[architecture](47, BACKBONES[architecture], False)
        assert network(torch.ones(1, 1, 750, 750)).shape == (1, 47, 750, 750)
    assert sum(parameter.numel() for parameter in network.parameters()) / 1e6 == pytest.approx(millions, abs=1)


@pytest.mark.parametrize("factor", [2, 8])
def test_the_deconvolution_starts_as_bilinear_and_is_a_transposed_convolution(factor):
    layer, scores = _Deconvolution(3, factor), torch.randn(2, 3, 5, 4)
    bilinear = torch.nn.functional.interpolate(scores, scale_factor=factor, mode="bilinear")
    assert torch.allclose(layer(scores), bilinear, atol=1e-5)
    torch.nn.init.normal_(layer.kernel)
    plain = torch.conv_transpose2d(scores, layer.kernel[:, None], stride=factor, padding=factor // 2, groups=3)
    inside = ..., slice(factor, -factor), slice(factor, -factor)
    assert torch.allclose(layer(scores)[inside], plain[inside], atol=1e-5)


@pytest.mark.parametrize("background", [False, True])
def test_paper_counts_in_the_loss_only_when_asked(background):
    (batch,) = fixed_batches(SCENES, DenseExamples(SIDE, 2, augment=True))
    assert torch.equal(batch["picture"][:, 0] == 0, batch["classes"] > 0)
    scores = torch.randn(2, 47, SIDE, SIDE, requires_grad=True)
    PixelLoss(lambda picture: scores, background, False)(batch).loss.backward()
    assert torch.equal(scores.grad.any(dim=1), (batch["classes"] > 0) | background)


@pytest.mark.parametrize(
    ("architecture", "backbone"), [("segnet", "test_resnet"), ("deeplab-v2", "test_vit"), ("fcn-8s", "resnet7")]
)
def test_an_unfit_backbone_is_refused(architecture, backbone):
    with pytest.raises(InputError, match=backbone):
        NETWORKS[architecture](47, backbone, False)
