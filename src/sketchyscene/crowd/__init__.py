"""Crowdsourcing a dataset in the paper's three steps: gather references, compose, and pick variations."""
