"""Telling marks from paper in a picture."""
