"""Scenes as people draw them by hand: a few large things, with smaller ones on them. They serve only to train on."""
