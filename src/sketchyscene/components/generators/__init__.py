"""Seeded generators of line drawings. Each draws with y upwards, about 100 units tall, and faces right."""
