// Emits a compute shader that samples a texture, through LLVM's API. All that it knows of DXIL's
// ops comes from dxtab.h: their functions, types, attributes and handle properties.

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include <llvm-c/Core.h>

#include "dxtab.h"

namespace {

const dxtab_target target = dxtab_make_target(6, DXTAB_STAGE_Compute);
LLVMContextRef context = LLVMContextCreate();
LLVMModuleRef module = LLVMModuleCreateWithNameInContext("sample", context);
LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);

using Overload = std::vector<dxtab_ir_type>;
using Values = std::vector<LLVMValueRef>;

LLVMTypeRef llvm_type(dxtab_value_type type);

LLVMTypeRef llvm_struct(dxtab_value_type type) {
    char name[128];
    dxtab_struct_name(type, name, sizeof name);
    if (LLVMTypeRef known = LLVMGetTypeByName2(context, name)) return known;
    std::vector<LLVMTypeRef> fields;
    for (unsigned at = 0; at < type.field_count; ++at) fields.push_back(llvm_type(dxtab_field_type(type, at)));
    LLVMTypeRef made = LLVMStructCreateNamed(context, name);
    LLVMStructSetBody(made, fields.data(), type.field_count, false);
    return made;
}

LLVMTypeRef llvm_type(dxtab_value_type type) {
    if (type.is_pointer) return LLVMPointerTypeInContext(context, type.address_space);
    if (type.kind == DXTAB_VALUE_VOID) return LLVMVoidTypeInContext(context);
    if (type.kind == DXTAB_VALUE_STRUCT) return llvm_struct(type);
    LLVMTypeRef scalar = LLVMIntTypeInContext(context, type.bits);
    if (type.kind == DXTAB_VALUE_FLOAT) {
        if (type.bits == 16) scalar = LLVMHalfTypeInContext(context);
        if (type.bits == 32) scalar = LLVMFloatTypeInContext(context);
        if (type.bits == 64) scalar = LLVMDoubleTypeInContext(context);
    }
    return type.lanes ? LLVMVectorType(scalar, type.lanes) : scalar;
}

LLVMValueRef integer(unsigned bits, uint64_t value) {
    return LLVMConstInt(LLVMIntTypeInContext(context, bits), value, false);
}

LLVMValueRef real(double value) { return LLVMConstReal(LLVMFloatTypeInContext(context), value); }

void add_attribute(LLVMValueRef function, const char *name, uint64_t value) {
    unsigned kind = LLVMGetEnumAttributeKindForName(name, std::strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex, LLVMCreateEnumAttribute(context, kind, value));
}

LLVMValueRef declare(const dxtab_op *op, const Overload &overload) {
    char name[128];
    dxtab_op_function_name(op, overload.data(), overload.size(), name, sizeof name);
    if (LLVMValueRef known = LLVMGetNamedFunction(module, name)) return known;

    std::vector<LLVMTypeRef> params = {LLVMInt32TypeInContext(context)};
    for (size_t at = 0; at < op->operand_count; ++at)
        params.push_back(llvm_type(dxtab_op_param(op, overload.data(), overload.size(), target, at)));
    LLVMTypeRef result = llvm_type(dxtab_op_result(op, overload.data(), overload.size(), target));
    LLVMValueRef function =
        LLVMAddFunction(module, name, LLVMFunctionType(result, params.data(), op->operand_count + 1, false));

    // LLVM's C API has no stable way to say `memory(read)`. Lowering adds what is left out.
    uint32_t attributes = dxtab_op_attributes(op);
    for (uint32_t bit : {DXTAB_ATTRIBUTE_NOUNWIND, DXTAB_ATTRIBUTE_NODUPLICATE, DXTAB_ATTRIBUTE_NORETURN})
        if (attributes & bit) add_attribute(function, dxtab_attribute_name(bit), 0);
    return function;
}

// Checks a call and emits it. A null operand is `undef`.
LLVMValueRef call(uint32_t opcode, const Overload &overload, Values operands) {
    const dxtab_op *op = dxtab_find_op(opcode);
    std::vector<dxtab_op_argument> arguments;
    for (LLVMValueRef operand : operands) {
        bool is_integer = operand && LLVMIsAConstantInt(operand);
        arguments.push_back({!operand || LLVMIsConstant(operand), is_integer ? LLVMConstIntGetZExtValue(operand) : 0});
    }
    dxtab_op_verdict verdict =
        dxtab_check_op(op, overload.data(), overload.size(), arguments.data(), arguments.size(), target);
    if (verdict.problem != DXTAB_OP_CALL_OK) {
        std::fprintf(stderr, "%s: %s\n", op->name, verdict.message);
        std::exit(1);
    }

    LLVMValueRef function = declare(op, overload);
    operands.insert(operands.begin(), integer(32, opcode));
    for (unsigned at = 0; at < operands.size(); ++at)
        if (!operands[at]) operands[at] = LLVMGetUndef(LLVMTypeOf(LLVMGetParam(function, at)));
    return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, operands.data(),
                          op->operand_count + 1, "");
}

// A constant of the struct that an operand of an op takes.
LLVMValueRef constant_for(uint32_t opcode, size_t operand, Values fields) {
    LLVMTypeRef type = llvm_type(dxtab_op_param(dxtab_find_op(opcode), nullptr, 0, target, operand));
    return LLVMConstNamedStruct(type, fields.data(), static_cast<unsigned>(fields.size()));
}

// A handle for register 0 of the resource's class.
LLVMValueRef bind(const dxtab_resource &resource) {
    uint32_t words[2];
    if (!dxtab_resource_properties(&resource, words)) std::abort();
    LLVMValueRef zero = integer(32, 0);
    LLVMValueRef range =
        constant_for(DXTAB_OP_CreateHandleFromBinding, 0, {zero, zero, zero, integer(8, resource.resource_class)});
    LLVMValueRef handle = call(DXTAB_OP_CreateHandleFromBinding, {}, {range, zero, integer(1, 0)});
    LLVMValueRef properties =
        constant_for(DXTAB_OP_AnnotateHandle, 1, {integer(32, words[0]), integer(32, words[1])});
    return call(DXTAB_OP_AnnotateHandle, {}, {handle, properties});
}

} // namespace

int main() {
    LLVMSetTarget(module, "dxil-pc-shadermodel6.6-compute");
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(context), nullptr, 0, false);
    LLVMValueRef shader = LLVMAddFunction(module, "main", type);
    LLVMAddTargetDependentFunctionAttr(shader, "hlsl.shader", "compute");
    LLVMAddTargetDependentFunctionAttr(shader, "hlsl.numthreads", "1,1,1");
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlockInContext(context, shader, ""));

    dxtab_resource texture = {};
    texture.resource_class = DXTAB_ResourceClass_SRV;
    texture.kind = DXTAB_ResourceKind_Texture2D;
    texture.component_type = DXTAB_ComponentType_F32;
    texture.component_count = 4;
    dxtab_resource sampler = {};
    sampler.resource_class = DXTAB_ResourceClass_Sampler;
    sampler.kind = DXTAB_ResourceKind_Sampler;
    dxtab_resource buffer = {};
    buffer.resource_class = DXTAB_ResourceClass_UAV;
    buffer.kind = DXTAB_ResourceKind_StructuredBuffer;
    buffer.size = 4;

    const Overload f32 = {{DXTAB_IR_F32, 0, nullptr}};
    LLVMValueRef zero = integer(32, 0);
    LLVMValueRef texel = call(DXTAB_OP_SampleLevel, f32,
                              {bind(texture), bind(sampler), real(0.5), real(0.5), nullptr, nullptr, zero, zero,
                               nullptr, real(0)});
    LLVMValueRef red = LLVMBuildExtractValue(builder, texel, 0, "red");
    call(DXTAB_OP_RawBufferStore, f32,
         {bind(buffer), zero, zero, red, nullptr, nullptr, nullptr, integer(8, 1), integer(32, 4)});
    LLVMBuildRetVoid(builder);

    char *text = LLVMPrintModuleToString(module);
    std::fputs(text, stdout);
    LLVMDisposeMessage(text);
    LLVMDisposeBuilder(builder);
    LLVMContextDispose(context);
}
