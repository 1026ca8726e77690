"""Measurements. `python -m benchmarks` times every feature; `python -m benchmarks.NAME` runs one special study."""
