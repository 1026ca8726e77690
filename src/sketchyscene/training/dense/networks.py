"""FCN-8s, SegNet, DeepLab-v2 and DeepLab-v3 on timm backbones."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchyscene.core.errors import InputError, SketchySceneError

_V2_RATES, _V3_RATES, _V3_WIDTH = (6, 12, 18, 24), (6, 12, 18), 256
_FC6_KERNEL = 7


class DenseNetwork(nn.Module):
    """From (batch, 1 or 3, height, width) brightness, 0 to 1, to logits of that size. Class 0 is paper.

    Attributes:
        classifier: The layers whose shape depends on the classes.
        stride: Pictures are padded with paper to a multiple of this.
    """

    backbone: Any
    classifier: nn.ModuleList
    stride = 1

    def __init__(self, backbone: str, pretrained: bool, **options: Any) -> None:
        super().__init__()
        if not timm.is_model(backbone):
            raise InputError(f"timm has no model {backbone!r}")
        try:
            self.backbone = timm.create_model(backbone, pretrained=pretrained, **options)
        except (TypeError, AssertionError, IndexError) as error:
            raise InputError(f"{backbone} cannot be the backbone of {type(self).__name__}; try a ResNet") from error
        except Exception as error:  # a download fails in many ways
            raise SketchySceneError(
                f"the ImageNet weights of {backbone} could not be loaded ({type(error).__name__}): "
                "check the name and the connection, or start from random weights"
            ) from error
        mean, spread = (torch.tensor(self.backbone.pretrained_cfg[name]).view(-1, 1, 1) for name in ("mean", "std"))
        self.colour_mean, self.colour_spread = nn.Buffer(mean, persistent=False), nn.Buffer(spread, persistent=False)

    def scores(self, picture: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, brightness: Tensor) -> Tensor:
        height, width = brightness.shape[-2:]
        padded = functional.pad(brightness, (0, -width % self.stride, 0, -height % self.stride), value=1.0)
        return self.scores((padded - self.colour_mean) / self.colour_spread)[..., :height, :width]


class _Deconvolution(nn.Module):
    """Learned upsampling of each class's scores, which starts as bilinear."""

    def __init__(self, classes: int, factor: int) -> None:
        super().__init__()
        self.factor = factor
        ramp = 1 - (torch.arange(2 * factor) + 0.5 - factor).abs() / factor
        self.kernel = nn.Parameter(torch.outer(ramp, ramp).repeat(classes, 1, 1))

    def forward(self, scores: Tensor) -> Tensor:
        # A strided transposed convolution, written as the 2x2 one that it is for each pixel of a cell, which is faster.
        factor, (height, width) = self.factor, scores.shape[-2:]
        taps = self.kernel.view(-1, 2, factor, 2, factor).flip(1, 3).permute(0, 2, 4, 1, 3).reshape(-1, 1, 2, 2)
        padded = functional.pad(scores, (1, 1, 1, 1), mode="replicate")
        fine = functional.pixel_shuffle(functional.conv2d(padded, taps, groups=len(self.kernel)), factor)
        return fine[..., factor // 2 : factor // 2 + height * factor, factor // 2 : factor // 2 + width * factor]


def _scorer(inputs: int, classes: int, kernel: int = 1, rate: int = 1) -> nn.Conv2d:
    layer = nn.Conv2d(inputs, classes, kernel, padding=kernel // 2 * rate, dilation=rate)
    nn.init.normal_(layer.weight, std=1e-3)
    return layer


def _unit(inputs: int, outputs: int, kernel: int = 1, rate: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, padding=kernel // 2 * rate, dilation=rate, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class FCN8s(DenseNetwork):
    """Scores at strides 32, 16 and 8, fused from coarse to fine. A VGG keeps its two wide layers, as convolutions."""

    stride = 32

    def __init__(self, classes: int, backbone: str, pretrained: bool) -> None:
        self.is_vgg = backbone.startswith("vgg")
        options = {"num_classes": 0} if self.is_vgg else {"features_only": True, "out_indices": (-3, -2, -1)}
        super().__init__(backbone, pretrained, **options)
        if self.is_vgg:
            wide = self.backbone.pre_logits
            wide.fc1.padding, wide.drop.p = (_FC6_KERNEL // 2,) * 2, 0.5
            widths = [stage["num_chs"] for stage in self.backbone.feature_info[2:4]] + [wide.fc2.out_channels]
        else:
            widths = self.backbone.feature_info.channels()
        self.classifier = nn.ModuleList(_scorer(width, classes) for width in widths)
        self.upsample = nn.ModuleList(_Deconvolution(classes, factor) for factor in (8, 2, 2))

    def _features(self, picture: Tensor) -> list[Tensor]:
        if not self.is_vgg:
            return list(self.backbone(picture))
        pooled = []
        for layer in self.backbone.features:
            picture = layer(picture)
            if isinstance(layer, nn.MaxPool2d):
                pooled.append(picture)
        wide = self.backbone.pre_logits
        return [*pooled[2:4], wide.act2(wide.fc2(wide.drop(wide.act1(wide.fc1(picture)))))]

    def scores(self, picture: Tensor) -> Tensor:
        scores = picture.new_zeros(())
        for features, scorer, upsample in reversed(
            list(zip(self._features(picture), self.classifier, self.upsample, strict=True))
        ):
            scores = upsample(scorer(features) + scores)
        return scores


class SegNet(DenseNetwork):
    """A VGG and its mirror image, which puts each value back where the pooling found it."""

    stride = 32

    def __init__(self, classes: int, backbone: str, pretrained: bool) -> None:
        if not backbone.startswith("vgg"):
            raise InputError(f"SegNet needs the pooling layers of a VGG, such as vgg16_bn, not {backbone}")
        super().__init__(backbone, pretrained, num_classes=0)
        self.backbone = self.backbone.features
        first, *rest = self.backbone
        self.decoder = nn.ModuleList(
            _unit(layer.out_channels, layer.in_channels, 3) if isinstance(layer, nn.Conv2d) else nn.MaxUnpool2d(2)
            for layer in reversed(rest)
            if isinstance(layer, nn.Conv2d | nn.MaxPool2d)
        )
        self.classifier = nn.ModuleList([_scorer(first.out_channels, classes, 3)])

    def scores(self, picture: Tensor) -> Tensor:
        places = []
        for layer in self.backbone:
            if isinstance(layer, nn.MaxPool2d):
                picture, found = functional.max_pool2d(picture, 2, return_indices=True)
                places.append(found)
            else:
                picture = layer(picture)
        for layer in self.decoder:
            picture = layer(picture, places.pop()) if isinstance(layer, nn.MaxUnpool2d) else layer(picture)
        scores: Tensor = self.classifier[0](picture)
        return scores


class DeepLabV2(DenseNetwork):
    """Atrous convolutions at stride 8, and the sum of four atrous scorers."""

    def __init__(self, classes: int, backbone: str, pretrained: bool) -> None:
        super().__init__(backbone, pretrained, features_only=True, out_indices=(-1,), output_stride=8)
        (width,) = self.backbone.feature_info.channels()
        self.classifier = nn.ModuleList(_scorer(width, classes, 3, rate) for rate in _V2_RATES)
        self.upsample = _Deconvolution(classes, 8)

    def scores(self, picture: Tensor) -> Tensor:
        (features,) = self.backbone(picture)
        scores: Tensor = self.upsample(sum(scorer(features) for scorer in self.classifier))
        return scores


class DeepLabV3(DenseNetwork):
    """At stride 16, a pyramid with batch normalisation and a branch for the whole picture."""

    def __init__(self, classes: int, backbone: str, pretrained: bool) -> None:
        super().__init__(backbone, pretrained, features_only=True, out_indices=(-1,), output_stride=16)
        (width,) = self.backbone.feature_info.channels()
        self.pyramid = nn.ModuleList(
            [_unit(width, _V3_WIDTH), *(_unit(width, _V3_WIDTH, 3, rate) for rate in _V3_RATES)]
        )
        # Not normalised: in the paper's batches of one, it has a single value for each channel.
        self.whole = nn.Sequential(nn.AdaptiveAvgPool2d(1), nn.Conv2d(width, _V3_WIDTH, 1), nn.ReLU())
        self.fuse = _unit((len(self.pyramid) + 1) * _V3_WIDTH, _V3_WIDTH)
        self.classifier = nn.ModuleList([_scorer(_V3_WIDTH, classes)])
        self.upsample = _Deconvolution(classes, 16)

    def scores(self, picture: Tensor) -> Tensor:
        (features,) = self.backbone(picture)
        branches = [branch(features) for branch in self.pyramid]
        fused = self.fuse(torch.cat([*branches, self.whole(features).expand_as(branches[0])], 1))
        scores: Tensor = self.upsample(self.classifier[0](fused))
        return scores


NETWORKS = {"fcn-8s": FCN8s, "segnet": SegNet, "deeplab-v2": DeepLabV2, "deeplab-v3": DeepLabV3}
