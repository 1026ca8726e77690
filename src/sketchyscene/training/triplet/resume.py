"""What an interrupted run needs to go on. It lies beside the model until the run ends."""

import pickle
from io import BytesIO
from pathlib import Path
from typing import Any

import torch

from sketchyscene.core.errors import check_version
from sketchyscene.formats.atomic import write_bytes

VERSION = 1


class Checkpoint:
    def __init__(self, model: Path) -> None:
        self.path = model.with_name(f"{model.name}.checkpoint")

    def save(self, job: str, state: dict[str, Any]) -> None:
        buffer = BytesIO()  # on a full disk, PyTorch's own writer fails without saying why
        torch.save({"version": VERSION, "job": job, "state": state}, buffer)
        write_bytes(self.path, buffer.getvalue())

    def load(self, job: str) -> dict[str, Any] | None:
        """The saved state, if it is whole and of this very job."""
        try:
            saved = torch.load(self.path, "cpu", weights_only=True)
            version, is_of_job, state = saved["version"], saved["job"] == job, dict(saved["state"])
        except (OSError, RuntimeError, EOFError, LookupError, TypeError, ValueError, pickle.UnpicklingError):
            return None
        check_version(self.path, version, VERSION)
        return state if is_of_job else None
