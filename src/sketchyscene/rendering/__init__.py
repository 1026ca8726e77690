"""Turning strokes, scenes and results into pixels."""
