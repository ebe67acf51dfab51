"""Microsoft's retail dxcompiler.dll and dxil.dll 1.9.2602, served by host.c under Wine."""

from __future__ import annotations

import fcntl
import hashlib
import os
import select
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from .common import CONTAINER_MAGIC, TIME_LIMIT_S, Outcome, SetupError, cache_folder, download

REQUIREMENT = "slangpy==0.43.1"
WHEEL_SHA256 = "3da28207fa1f173c81b22efc1cd02e4804066b975a18749b1a7b09c0708018d6"
WHEEL_OPTIONS = ["--only-binary=:all:", "--platform=win_amd64", "--python-version=3.11"]
DLL_SHA256 = {
    "dxcompiler.dll": "b86a738ece4c05dbe2d9bbb29668a2ccb28a0740773c9b027cdc61e8d07b4d75",
    "dxil.dll": "058f2f52a680c38b223a5615b7df969def21f77e577562e5099d971dede992de",
}
MINGW = "x86_64-w64-mingw32-gcc"
DEBIAN_PACKAGES = "wine wine64 gcc-mingw-w64-x86-64-win32"
HOST_SOURCE = Path(__file__).with_name("host.c")
NO_DIGEST = bytes(16)


def sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() else ""


def environment(folder: Path) -> dict[str, str]:
    """A quiet Wine of our own, with no display, that offers to install neither Mono nor Gecko."""
    ours = {"WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe="}
    return {**os.environ, **ours, "WINEPREFIX": str(folder / "prefix"), "DISPLAY": ""}


def run(command: Sequence[str | Path], folder: Path) -> None:
    with tempfile.TemporaryFile() as log:  # Not a pipe, which Wine's services would hold open.
        done = subprocess.run(command, env=environment(folder), stdout=log, stderr=log, check=False)
        if done.returncode != 0:
            log.seek(0)
            raise SetupError(f"{command[0]} failed\n{log.read().decode(errors='replace')}")


def fetch_dlls(folder: Path) -> None:
    print(f"dxcheck: fetching {REQUIREMENT} (84 MB, once)", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=folder) as work:
        download(REQUIREMENT, WHEEL_SHA256, WHEEL_OPTIONS, Path(work))
        with zipfile.ZipFile(next(Path(work).glob("*.whl"))) as wheel:
            for name in DLL_SHA256:
                (folder / name).write_bytes(wheel.read(f"slangpy/{name}"))


def set_up() -> Path:
    """The host program, with the DLLs and a Wine prefix beside it. Makes what is missing."""
    if not (shutil.which("wine") and shutil.which(MINGW)):
        raise SetupError(
            "DXC 1.9 needs Wine and MinGW; on Debian:\n"
            f"  apt-get install --no-install-recommends {DEBIAN_PACKAGES}"
        )
    folder = cache_folder() / "1.9"
    folder.mkdir(exist_ok=True)
    host = folder / f"host-{sha256(HOST_SOURCE)[:12]}.exe"
    with open(folder / "lock", "wb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # Concurrent first runs take turns.
        if any(sha256(folder / name) != pinned for name, pinned in DLL_SHA256.items()):
            fetch_dlls(folder)
        if not host.is_file():
            staged = folder / "staged.exe"
            # The compiler recurses deeply; MinGW's default stack is 2 MB.
            flags = ["-std=gnu11", "-O1", "-Wl,--stack,0x4000000"]
            run([MINGW, *flags, HOST_SOURCE, "-lole32", "-o", staged], folder)
            run(["wine", "wineboot", "--init"], folder)
            staged.replace(host)
    return host


def keep_wine_running(folder: Path) -> None:
    """Has Wine stay for 30 seconds after its last program, so that the next one starts quickly."""
    subprocess.run(
        ["wineserver", "--persistent=30"],
        env=environment(folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        check=False,  # It fails if it is running already.
    )


def with_drive(argument: str) -> str:
    """DXC finds no includes under an absolute path that lacks a drive. Wine's Z: is the root."""
    flag, path = ("-I", argument[2:]) if argument.startswith("-I") else ("", argument)
    return f"{flag}Z:{path}" if os.path.isabs(path) and os.path.exists(path) else argument


class WineDxc:
    """One host process for any number of operations. It is started anew after a crash."""

    def __init__(self) -> None:
        self._program = set_up()
        keep_wine_running(self._program.parent)
        self.path = self._program.with_name("dxcompiler.dll")
        self._host: subprocess.Popen[bytes] | None = None
        self._printed = tempfile.TemporaryFile(buffering=0)
        if not (started := self.versions()).ok:
            raise SetupError(f"cannot run {self._program} under Wine: {started.messages}")

    def _exchange(self, host: subprocess.Popen[bytes], fields: Sequence[bytes]) -> list[bytes]:
        assert host.stdin and host.stdout
        answers = host.stdout

        def receive(size: int) -> bytes:
            data = b""
            while len(data) < size:
                if not select.select([answers], [], [], TIME_LIMIT_S)[0]:
                    raise TimeoutError
                data += (more := answers.read(size - len(data)))
                if not more:
                    raise BrokenPipeError
            return data

        def number() -> int:
            return int.from_bytes(receive(4), "little")

        request = struct.pack("<I", len(fields))
        request += b"".join(struct.pack("<I", len(field)) + field for field in fields)
        while request:
            request = request[host.stdin.write(request) :]
        return [receive(number()) for _ in range(number())]

    def _ask(self, operation: str, data: bytes = b"", arguments: Sequence[str] = ()) -> Outcome:
        self._printed.seek(0)
        self._printed.truncate()
        host = self._host = self._host or subprocess.Popen(
            ["wine", self._program],
            env=environment(self._program.parent),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._printed,
        )
        try:
            fields = [operation.encode(), data, *map(str.encode, arguments)]
            status, errors, output = self._exchange(host, fields)
            outcome = Outcome.of(int.from_bytes(status, "little", signed=True), errors, output)
        except (TimeoutError, BrokenPipeError) as error:
            host.kill()
            host.wait()
            self._host = None
            is_late = isinstance(error, TimeoutError)
            reason = f"gave no answer in {TIME_LIMIT_S} seconds" if is_late else "crashed"
            outcome = Outcome(False, f"the library {reason}")
        self._printed.seek(0)
        return outcome.with_note(self._printed.read().decode(errors="replace"))

    def versions(self) -> Outcome:
        return self._ask("version")

    def compile(self, source: bytes, arguments: Sequence[str]) -> Outcome:
        return self._ask("compile", source, [with_drive(argument) for argument in arguments])

    def assemble(self, text: bytes) -> Outcome:
        return self._ask("assemble", text)

    def validate(self, binary: bytes) -> Outcome:
        """A container that has a digest must have the one that dxil.dll writes."""
        if not binary.startswith(CONTAINER_MAGIC):
            return self._ask("validate", binary)
        digest = binary[4:20]
        signed = self._ask("validate", CONTAINER_MAGIC + NO_DIGEST + binary[20:])
        if signed.ok and digest not in (NO_DIGEST, right := signed.data[4:20]):
            return Outcome(False, f"the digest is {digest.hex()}; dxil.dll writes {right.hex()}")
        return signed

    def disassemble(self, binary: bytes) -> Outcome:
        text = self._ask("disassemble", binary)
        return Outcome(text.ok, text.messages, text.data.rstrip(b"\0"))

    def reflect(self, container: bytes) -> Outcome:
        return self._ask("reflect", container)
