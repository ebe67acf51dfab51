"""A few ops in the layout of DXC's database, written for the tests."""

from types import SimpleNamespace as Record


def operand(llvm_type, name="", **more):
    fields = {"is_const": False, "enum_name": "", "max_value": None} | more
    return Record(llvm_type=llvm_type, name=name, **fields)


def op(opcode, name, dxil_class, overloads, attribute, result, *operands, **more):
    fields = {
        "category": "",
        "doc": "",
        "shader_stages": (),
        "shader_model": (6, 0),
        "shader_model_translated": (),
    }
    return Record(
        name=name,
        dxil_opid=opcode,
        dxil_class=dxil_class,
        oload_types=overloads,
        fn_attr=attribute,
        ops=[operand(result), operand("i32", "opcode"), *operands],
        is_dxil_op=True,
        **(fields | more),
    )


SIGN = operand("i8", "sop", is_const=True, enum_name="SignedOpKind")

OPS = [
    op(8, "IsNaN", "IsSpecialFloat", "hf<", "rn", "$o_i1", operand("$o", "value")),
    op(
        57,
        "CreateHandle",
        "CreateHandle",
        "v",
        "ro",
        "res",
        operand("i8", "resourceClass", is_const=True),
        operand("i32", "rangeId", is_const=True),
        operand("i32", "index"),
        operand("i1", "nonUniformIndex", is_const=True),
    ),
    op(100, "GSInstanceID", "GSInstanceID", "i", "rn", "$o"),
    # The overload is not in the signature, and the shader model is left at its default.
    op(138, "ViewID", "ViewID", "i", "rn", "i32", shader_stages=("vertex", "pixel")),
    op(226, "Reserved0", "Reserved", "v", "", "v"),
    op(
        227,
        "WaveMedian",
        "WaveMedian",
        "fi<f",
        "",
        "$o",
        operand("$o", "value"),
        SIGN,
        operand("u32", "lane", max_value=3),
        category="Wave",
        doc='the "middle" value',
        is_wave=True,
        shader_model=(6, 11),
    ),
    op(
        0x8000_0100,
        "MatrixSpill",
        "MatrixSpill",
        "o,hf",
        "nd",
        "fouri32",
        operand("$x0", "matrix"),
        operand("$x_gs1", "memory"),
        shader_model=(6, 10),
    ),
]


class db_dxil:
    def __init__(self):
        print("loading")
        self.populate_extended_docs()
        signs = [Record(name="Signed", value=0), Record(name="Unsigned", value=1)]
        self.enums = [Record(name="SignedOpKind", values=signs), Record(name="Unused", values=[])]
        counts = {(1, 0): 137, (1, 1): 139}
        self.enum_idx = {"OpCode": Record(dxil_version_info=counts)}

    def populate_extended_docs(self):
        raise FileNotFoundError("the second file is not here")

    def get_dxil_ops(self):
        return OPS
