"""Outcomes, errors and the cache of downloads."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

CONTAINER_MAGIC, BITCODE_MAGIC = b"DXBC", b"BC\xc0\xde"
TIME_LIMIT_S = 60


class SetupError(Exception):
    """The library cannot be found, fetched or loaded."""


class Rejected(Exception):
    """One input cannot be processed."""


@dataclass(frozen=True)
class Outcome:
    """The result of one operation on one input."""

    ok: bool
    messages: str = ""
    data: bytes = b""

    @staticmethod
    def of(status: int, errors: bytes, data: bytes) -> Outcome:
        """From an HRESULT and the library's two buffers."""
        messages = errors.replace(b"\0", b"").decode(errors="replace").strip()
        if status >= 0:
            return Outcome(True, messages, data)
        messages = messages.removesuffix("Validation failed.").strip()
        return Outcome(False, messages or f"HRESULT 0x{status & 0xFFFFFFFF:08X}")

    def with_note(self, note: str) -> Outcome:
        return Outcome(self.ok, f"{self.messages}\n{note}".strip(), self.data)


def cache_folder() -> Path:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "dxcheck"
    folder.mkdir(parents=True, exist_ok=True)
    return folder.resolve()


def download(requirement: str, sha256: str, options: Sequence[str], folder: Path) -> None:
    """Has pip fetch one archive, and check its hash before it runs anything in it."""
    pin = folder / "pin.txt"
    pin.write_text(f"{requirement} --hash=sha256:{sha256}\n")
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *options]
    command += ["--dest", str(folder), "--requirement", str(pin)]
    pip = subprocess.run(command, capture_output=True, text=True, check=False)
    if pip.returncode != 0:
        raise SetupError(f"pip download failed\n{pip.stderr.strip()}")
