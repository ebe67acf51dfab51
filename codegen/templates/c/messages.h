/* --- Verdicts in words ---------------------------------------------------------------------- */

DXTAB_IMPL_INLINE void dxtab_impl_put_type(dxtab_impl_text *text, const char *before, dxtab_type type) {
    dxtab_impl_put(text, before);
    if ((unsigned)type.element < (unsigned)DXTAB_ELEMENT_COUNT)
        dxtab_impl_put(text, dxtab_impl_element_names()[type.element]);
    if (type.lanes) dxtab_impl_put_number(text, "", type.lanes);
}

/* Writes the name of a type, such as float3. */
DXTAB_IMPL_INLINE size_t dxtab_type_name(dxtab_type type, char *buffer, size_t size) {
    dxtab_impl_text text = dxtab_impl_open(buffer, size);
    dxtab_impl_put_type(&text, "", type);
    return text.length;
}

/* Writes the name of the function to call in IR for an accepted call, which dxtab lowers. */
DXTAB_IMPL_INLINE size_t dxtab_call_symbol(const dxtab_call *call, char *buffer, size_t size) {
    dxtab_impl_text text = dxtab_impl_open(buffer, size);
    size_t at;
    if (call->problem != DXTAB_PROBLEM_NONE) return 0;
    dxtab_impl_put(&text, call->builtin->name);
    for (at = 0; at < call->argument_count; ++at) dxtab_impl_put_type(&text, ".", call->operands[at]);
    return text.length;
}

DXTAB_IMPL_INLINE int dxtab_impl_has_several(uint32_t set) {
    return (set & (set - 1)) != 0;
}

/* Writes a set of elements, as in "half, float or double". */
DXTAB_IMPL_INLINE void dxtab_impl_put_elements(dxtab_impl_text *text, uint32_t elements) {
    const char *separator = "";
    int element;
    for (element = 0; element < DXTAB_ELEMENT_COUNT; ++element) {
        if (!dxtab_impl_is_in(elements, element)) continue;
        dxtab_impl_put_type(text, separator, dxtab_make_type((dxtab_element)element, 0));
        separator = dxtab_impl_has_several(elements >> (element + 1)) ? ", " : " or ";
    }
}

/* Writes a run of lengths, as in " with 2, 3 or 4 lanes". */
DXTAB_IMPL_INLINE void dxtab_impl_put_lengths(dxtab_impl_text *text, const uint16_t *length) {
    dxtab_impl_put_number(text, " with ", *length);
    for (++length; *length; ++length) dxtab_impl_put_number(text, length[1] ? ", " : " or ", *length);
    dxtab_impl_put(text, " lanes");
}

/* Writes the types that an argument could have had. */
DXTAB_IMPL_INLINE void dxtab_impl_put_expected(dxtab_impl_text *text, const dxtab_call *call) {
    int lanes = call->expected_lanes;
    int lengths = call->form->impl_lengths;
    if (lanes >= 0 && call->limit != 0 && !dxtab_impl_has_several(call->limit)) {
        dxtab_impl_put(text, "`");
        dxtab_impl_put_elements(text, call->limit);
        if (lanes > 0) dxtab_impl_put_number(text, "", lanes);
        dxtab_impl_put(text, "`");
        return;
    }
    if (lanes == 0) dxtab_impl_put(text, "a scalar of ");
    else if (lanes < 0 && lengths == DXTAB_IMPL_ANY_LENGTH) dxtab_impl_put(text, "a scalar or vector of ");
    else dxtab_impl_put(text, "a vector of ");
    dxtab_impl_put_elements(text, call->limit);
    if (lanes > 0) {
        dxtab_impl_put_number(text, " with ", lanes);
        dxtab_impl_put(text, " lanes");
    } else if (lanes < 0 && lengths >= 0) {
        dxtab_impl_put_lengths(text, dxtab_impl_lengths() + lengths);
    }
}

DXTAB_IMPL_INLINE void dxtab_impl_put_warning(dxtab_impl_text *text, const dxtab_call *call) {
    dxtab_impl_put_type(text, "of `", dxtab_make_type((dxtab_element)call->impl_key, 0));
    dxtab_impl_put(text, call->impl_gap->long_only ? "` in more than {{ short_lanes }} lanes" : "`");
    dxtab_impl_put(text, " is accepted, but cannot be lowered to DXIL");
    if (call->impl_gap->before != DXTAB_NEVER)
        dxtab_impl_put_number(text, " before shader model 6.", call->impl_gap->before);
}

DXTAB_IMPL_INLINE void dxtab_impl_put_problem(dxtab_impl_text *text, const dxtab_call *call) {
    switch (call->problem) {
    case DXTAB_PROBLEM_NONE:
        dxtab_impl_put_warning(text, call);
        break;
    case DXTAB_PROBLEM_UNKNOWN_BUILTIN:
        dxtab_impl_put(text, "there is no builtin of that name");
        break;
    case DXTAB_PROBLEM_NO_SIGNATURE:
        dxtab_impl_put(text, "has no `sig` in the table to check against");
        break;
    case DXTAB_PROBLEM_LANGUAGE:
        dxtab_impl_put(text, "is not available in ");
        dxtab_impl_put(text, call->target.language == DXTAB_LANGUAGE_C ? "C" : "HLSL");
        break;
    case DXTAB_PROBLEM_SHADER_MODEL:
    case DXTAB_PROBLEM_REMOVED:
        dxtab_impl_put(text, call->problem == DXTAB_PROBLEM_REMOVED ? "exists only before" : "needs");
        dxtab_impl_put_number(text, " shader model 6.", call->limit);
        dxtab_impl_put_number(text, ", and the target is 6.", call->target.version);
        break;
    case DXTAB_PROBLEM_STAGE:
        dxtab_impl_put(text, "is not allowed in the ");
        if (dxtab_stage_name(call->target.stage)) dxtab_impl_put(text, dxtab_stage_name(call->target.stage));
        dxtab_impl_put(text, " stage");
        break;
    case DXTAB_PROBLEM_NEEDS_16_BIT:
        dxtab_impl_put(text, "needs native 16-bit types");
        break;
    case DXTAB_PROBLEM_ARITY:
        dxtab_impl_put_number(text, "takes ", call->limit);
        dxtab_impl_put(text, call->limit == 1 ? " argument" : " arguments");
        dxtab_impl_put_number(text, ", but gets ", (int64_t)call->argument_count);
        break;
    case DXTAB_PROBLEM_TYPE:
        dxtab_impl_put_type(text, "is `", call->found.type);
        dxtab_impl_put(text, call->form->operands[call->argument].passing == DXTAB_PASSING_CONVERTED
                                 ? "`, but must convert to "
                                 : "`, but must be ");
        dxtab_impl_put_expected(text, call);
        break;
    case DXTAB_PROBLEM_NOT_CONSTANT:
        dxtab_impl_put(text, "must be a constant");
        break;
    case DXTAB_PROBLEM_OUT_OF_RANGE:
        dxtab_impl_put_number(text, "is ", call->found.value);
        dxtab_impl_put_number(text, ", but must be from 0 to ", call->limit);
        break;
    case DXTAB_PROBLEM_NOT_IN_ENUM:
        dxtab_impl_put_number(text, "is ", call->found.value);
        dxtab_impl_put(text, ", which is not a value of `");
        dxtab_impl_put(text, dxtab_impl_enums()[call->form->operands[call->argument].impl_enum].name);
        dxtab_impl_put(text, "`");
        break;
    case DXTAB_PROBLEM_NOT_ASSIGNABLE:
        dxtab_impl_put(text, "is written to, so it must be a variable");
        break;
    case DXTAB_PROBLEM_INVALID:
        dxtab_impl_put(text, "is described with a field that is out of range");
        break;
    }
}

/* Writes why a call is refused, or its warning. For any other call the text is empty. */
DXTAB_IMPL_INLINE size_t dxtab_message(const dxtab_call *call, char *buffer, size_t size) {
    dxtab_impl_text text = dxtab_impl_open(buffer, size);
    if (call->problem == DXTAB_PROBLEM_NONE && !call->has_warning) return 0;
    if (call->argument >= 0) {
        dxtab_impl_put_number(&text, "argument ", call->argument + 1);
        dxtab_impl_put(&text, " of ");
    }
    if (call->builtin) {
        dxtab_impl_put(&text, "`");
        dxtab_impl_put(&text, call->builtin->name);
        dxtab_impl_put(&text, "` ");
    }
    dxtab_impl_put_problem(&text, call);
    return text.length;
}
