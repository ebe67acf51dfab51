"""Prints the ops of DXC's hctdb.py as JSON, in the database's own notation."""

import contextlib
import json
import os
import runpy
import sys
from typing import Any


def load(path: str) -> Any:
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    database = runpy.run_path(path).get("db_dxil")
    if database is None:
        sys.exit("it has no class `db_dxil`, so it is not DXC's hctdb.py")
    # The long descriptions are in a second file, and no table needs them.
    database.populate_extended_docs = lambda self: None
    return database()


def describe_operand(operand: Any) -> "dict[str, Any]":
    return {
        "name": operand.name,
        "type": operand.llvm_type,
        "constant": bool(operand.is_const),
        "enum": operand.enum_name or None,
        "max": operand.max_value,
    }


def describe_op(op: Any, counts: "dict[tuple[int, int], int]") -> "dict[str, Any]":
    # An op whose shader model was left at the default still came with some version.
    earlier = [minor for (_, minor), count in counts.items() if op.dxil_opid >= count]
    is_core = op.dxil_opid >> 16 == 0
    introduced = max(earlier) + 1 if earlier and is_core else 0
    result, _opcode, *operands = op.ops
    return {
        "name": op.name,
        "opcode": op.dxil_opid,
        "reserved": op.dxil_class == "Reserved",
        "class": op.dxil_class,
        "category": op.category,
        "doc": op.doc,
        "result": result.llvm_type,
        "operands": [describe_operand(operand) for operand in operands],
        "overloads": op.oload_types,
        "attribute": op.fn_attr,
        "properties": sorted(key for key, value in vars(op).items() if value is True),
        "translated": bool(op.shader_model_translated),
        "stages": list(op.shader_stages),
        "since": max(op.shader_model[1], introduced),
    }


def opcode_counts(database: Any) -> "dict[tuple[int, int], int]":
    """How many opcodes each version has. Older databases keep this outside the enum."""
    if hasattr(database, "dxil_version_info"):
        versions = database.dxil_version_info.items()
        return {version: info["NumOpCodes"] for version, info in versions}
    return dict(database.enum_idx["OpCode"].dxil_version_info)


def describe(database: Any) -> "dict[str, Any]":
    if hasattr(database, "get_dxil_ops"):
        ops = list(database.get_dxil_ops())
    else:
        ops = [op for op in database.instr if op.is_dxil_op]
    counts = opcode_counts(database)
    return {
        "ops": [describe_op(op, counts) for op in ops],
        "enums": {
            enum.name: [[value.name, value.value] for value in enum.values]
            for enum in database.enums
            if any(operand.enum_name == enum.name for op in ops for operand in op.ops)
        },
    }


if __name__ == "__main__":
    with contextlib.redirect_stdout(sys.stderr):
        description = describe(load(sys.argv[1]))
    json.dump(description, sys.stdout)
