"""Gaits, journeys and the instructions that choose them."""
