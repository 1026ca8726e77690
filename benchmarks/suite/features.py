"""All the features, by name."""

from benchmarks.suite import data, drawings, searching, training

FEATURES = {feature.name: feature for group in (drawings, searching, data, training) for feature in group.FEATURES}
