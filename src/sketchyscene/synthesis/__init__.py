"""Composing and varying scenes."""
