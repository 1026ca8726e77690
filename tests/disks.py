"""A disk that runs out of room."""

import resource
from contextlib import contextmanager


@contextmanager
def full_disk(room):
    """Meanwhile, this process can write no further into any file than `room` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
