"""Compiles each NAME.hlsl of a folder with DXC 1.9, all in one process, with the flags in NAME.flags.

It writes NAME.dxil, and the nanoseconds of CPU time that DXC took to NAME.time. A shader that DXC
refuses gets neither file.
"""

import os
import sys
from pathlib import Path

from dxcheck_lib.wine import WineDxc


def cpu_time_of_children() -> int:
    """DXC runs in a child process, under Wine. Linux counts the time of each of its threads."""
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    threads = [file for child in children for file in Path("/proc", child).glob("task/*/schedstat")]
    return sum(int(file.read_text().split()[0]) for file in threads)


def main(folder: Path) -> None:
    dxc = WineDxc()
    for source in sorted(folder.glob("*.hlsl")):
        arguments = [source.name, *source.with_suffix(".flags").read_text().split()]
        # The first run loads what DXC needs, and finds the shaders that make it crash.
        if not dxc.compile(source.read_bytes(), arguments).ok:
            continue
        start = cpu_time_of_children()
        compiled = dxc.compile(source.read_bytes(), arguments)
        source.with_suffix(".time").write_text(str(cpu_time_of_children() - start))
        source.with_suffix(".dxil").write_bytes(compiled.data)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
