"""Decides which resource each register names: by the pipeline, or by a root signature."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from typing import NamedTuple

from .pipeline import Failure, Node, Pipeline

TABLE, CONSTANTS = 0, 1  # Kinds of root parameter; a root CBV, SRV and UAV follow.
APPEND = 0xFFFFFFFF
ADDRESS_MODES = ["Repeat", "Mirror", "Clamp", "Border", "MirrorOnce"]
COMPARISONS = [
    "Never",
    "Less",
    "Equal",
    "LessEqual",
    "Greater",
    "NotEqual",
    "GreaterEqual",
    "Always",
]


class Register(NamedTuple):
    letter: str
    space: int
    number: int


class Element(NamedTuple):
    """One descriptor: a resource, and an index into its array."""

    resource: Node
    position: int = 0


def elements(pipeline: Pipeline, resource: Node) -> list[Element]:
    kind = resource["Kind"]
    count = 1 if kind == "Sampler" else len(pipeline.buffer(resource["Name"]).contents)
    return [Element(resource, position) for position in range(count)]


def resource_sets(pipeline: Pipeline) -> list[list[Node]]:
    return [item["Resources"] or [] for item in pipeline.node.get("DescriptorSets") or []]


def letter_of(kind: str) -> str:
    return {"Sampler": "s", "ConstantBuffer": "b"}.get(kind, "u" if kind[:2] == "RW" else "t")


def root_signature(container: bytes) -> bytes | None:
    if not container.startswith(b"DXBC"):
        raise Failure("the shader is not a DXIL container")
    (count,) = struct.unpack_from("<I", container, 28)
    parts = struct.unpack_from(f"<{count}I", container, 32)
    return next((container[at + 8 :] for at in parts if container[at : at + 4] == b"RTS0"), None)


def bind(pipeline: Pipeline, container: bytes) -> dict[Register, Element]:
    if signature := root_signature(container):
        return dict([*by_root_parameters(pipeline, signature), *static_samplers(signature)])
    if root_parameters(pipeline):
        raise Failure("the pipeline has root parameters, and the shader has no root signature")
    return dict(by_pipeline(pipeline))


def by_pipeline(pipeline: Pipeline) -> Iterator[tuple[Register, Element]]:
    for resources in resource_sets(pipeline):
        for resource in resources:
            if place := resource.get("DirectXBinding"):
                letter, space = letter_of(resource["Kind"]), int(place["Space"])
                for element in elements(pipeline, resource):
                    number = int(place["Register"]) + element.position
                    yield Register(letter, space, number), element


def root_parameters(pipeline: Pipeline) -> list[Node]:
    settings = pipeline.node.get("RuntimeSettings", {}).get("DirectX", {})
    return list(settings.get("RootParameters", []))


def by_root_parameters(pipeline: Pipeline, signature: bytes) -> Iterator[tuple[Register, Element]]:
    def words(at: int, count: int) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}I", signature, at)

    version, count, start = words(0, 3)
    sets = resource_sets(pipeline)
    arguments = root_parameters(pipeline) or [{"Kind": "DescriptorTable"}] * len(sets)
    if len(arguments) != count:
        raise Failure(f"the root signature has {count} parameters, the pipeline {len(arguments)}")
    for position, argument in enumerate(arguments):
        kind, _visibility, body = words(start + 12 * position, 3)
        wanted = {TABLE: "DescriptorTable", CONSTANTS: "Constant"}.get(kind, "RootDescriptor")
        if argument["Kind"] != wanted:
            raise Failure(f"root parameter {position} is a {wanted}, not a {argument['Kind']}")
        if kind != TABLE:
            number, space = words(body, 2)
            resource = argument.get("Resource") or {**argument, "Kind": "ConstantBuffer"}
            yield Register("bbtu"[kind - CONSTANTS], space, number), Element(resource)
            continue
        table = [element for resource in sets.pop(0) for element in elements(pipeline, resource)]
        (ranges, first), length, end = words(body, 2), 5 if version == 1 else 6, 0
        for at in range(first, first + 4 * length * ranges, 4 * length):
            letter, size, number, space, *_flags, offset = words(at, length)
            offset = end if offset == APPEND else offset
            end = offset + size
            for step, element in enumerate(table[offset:end]):
                yield Register("tubs"[letter], space, number + step), element


def static_samplers(signature: bytes) -> Iterator[tuple[Register, Element]]:
    version, _, _, count, start = struct.unpack_from("<5I", signature)
    size = 52 if version < 3 else 56
    for position in range(count):
        fields = struct.unpack_from("<4If3I2f2I", signature, start + position * size)
        filters, u, v, _, bias, _, comparison, _, least, most, number, space = fields
        sampler = {
            "MinFilter": "Linear" if filters & 0x10 else "Nearest",
            "MagFilter": "Linear" if filters & 0x04 else "Nearest",
            "Address": ADDRESS_MODES[u - 1],
            "AddressV": ADDRESS_MODES[v - 1],
            "ComparisonOp": COMPARISONS[comparison - 1] if filters & 0x180 == 0x80 else "Never",
            "MinLOD": least,
            "MaxLOD": most,
            "MipLODBias": bias,
        }
        yield Register("s", space, number), Element({"Kind": "Sampler", "Static": sampler})
