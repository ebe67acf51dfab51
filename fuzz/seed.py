"""seed.py TARGET FOLDER: writes first inputs for a fuzz target, from the tests and the tables."""

import json
import re
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
TABLES = ["ops.toml", "builtins.toml", "tests/tables/seed.toml", "tests/tablegen/builtins.toml"]


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def entries(section: str, tables: list[str] = TABLES) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in tables:
        for name, found in tomllib.loads((ROOT / path).read_text("utf-8")).get(section, {}).items():
            for entry in as_list(found):
                yield name, entry


def files(pattern: str) -> Iterator[str]:
    return (path.read_text("utf-8") for path in (ROOT / "tests").rglob(pattern))


def signatures() -> Iterator[str]:
    for _, op in entries("op"):
        yield from (f"{kind}\n{op['sig']}" for kind in ["op", "from"])
    for _, builtin in entries("builtin"):
        for sig in as_list(builtin.get("sig", [])):
            # The target's builtin gives back its parameter `a`.
            yield "builtin\n" + re.sub(r"^\(\w+:", "(a:", sig)
        if "prototype" in builtin:
            yield f"c\n{builtin['prototype']}"


def rules() -> Iterator[str]:
    stand_ins = {name: f"Takes{op['sig'].count(':')}" for name, op in entries("op", ["ops.toml"])}
    for _, rule in entries("rule"):
        if isinstance(rule.get("lower"), str):
            overloads = rule.get("overloads", {}).items()
            variables = ", ".join(f"{name} = {json.dumps(values)}" for name, values in overloads)
            formula = re.sub(r"\w+", lambda word: stand_ins.get(word[0], word[0]), rule["lower"])
            yield f"{rule['sig']}\n{variables}\n{formula}"


def containers() -> Iterator[bytes]:
    for case in sorted(Path("tests/stages").glob("*.ll")):
        command = ["cargo", "run", "--quiet", "--", "lower", str(case), "--emit", "dxil"]
        yield subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def main(target: str, folder: str) -> None:
    seeds = {
        "ir": files("*.ll"),
        "signature": signatures(),
        "rule": rules(),
        "import": files("*.json"),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    chosen = containers() if target == "container" else (text.encode() for text in seeds[target])
    for number, seed in enumerate(sorted(set(chosen))):
        Path(folder, f"seed-{number}").write_bytes(seed)


if __name__ == "__main__":
    main(*sys.argv[1:])
