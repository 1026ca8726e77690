"""Phrases that point at objects, and sentences that say what to do with them."""
