/* --- Checking a call ------------------------------------------------------------------------ */

typedef enum dxtab_argument_kind {
    DXTAB_ARGUMENT_VARIABLE,
    DXTAB_ARGUMENT_VALUE,   /* Neither constant nor assignable. */
    DXTAB_ARGUMENT_CONSTANT /* A scalar. */
} dxtab_argument_kind;

typedef struct dxtab_argument {
    dxtab_type type;
    dxtab_argument_kind kind;
    /* The value of a constant that is not a float. */
    int64_t value;
} dxtab_argument;

DXTAB_IMPL_INLINE dxtab_argument dxtab_variable(dxtab_element element, unsigned lanes) {
    dxtab_argument argument;
    argument.type = dxtab_make_type(element, lanes);
    argument.kind = DXTAB_ARGUMENT_VARIABLE;
    argument.value = 0;
    return argument;
}

DXTAB_IMPL_INLINE dxtab_argument dxtab_constant(dxtab_element element, int64_t value) {
    dxtab_argument argument = dxtab_variable(element, 0);
    argument.kind = DXTAB_ARGUMENT_CONSTANT;
    argument.value = value;
    return argument;
}

typedef enum dxtab_problem {
    DXTAB_PROBLEM_NONE,
    DXTAB_PROBLEM_UNKNOWN_BUILTIN,
    DXTAB_PROBLEM_NO_SIGNATURE,
    DXTAB_PROBLEM_LANGUAGE,
    DXTAB_PROBLEM_SHADER_MODEL, /* `limit` is the first version that would do. */
    DXTAB_PROBLEM_REMOVED,      /* `limit` is the first version without it. */
    DXTAB_PROBLEM_STAGE,        /* `limit` is the set of stages that would do. */
    DXTAB_PROBLEM_NEEDS_16_BIT,
    DXTAB_PROBLEM_ARITY, /* `limit` is the number of arguments that would do. */
    DXTAB_PROBLEM_TYPE,  /* `limit` is the set of elements that would do. */
    DXTAB_PROBLEM_NOT_CONSTANT,
    DXTAB_PROBLEM_OUT_OF_RANGE, /* `limit` is the greatest value that would do. */
    DXTAB_PROBLEM_NOT_IN_ENUM,
    DXTAB_PROBLEM_NOT_ASSIGNABLE,
    DXTAB_PROBLEM_INVALID /* The target or the argument has a field that is out of range. */
} dxtab_problem;

/* The verdict on a call. */
typedef struct dxtab_call {
    const dxtab_builtin *builtin;
    dxtab_target target;
    size_t argument_count;
    /* The form that fits, or that came nearest. NULL if none was tried. */
    const dxtab_form *form;

    dxtab_problem problem;
    /* The position from 0 of the argument that is wrong, and a copy of it; -1 for the whole call. */
    ptrdiff_t argument;
    dxtab_argument found;
    uint32_t limit;
    /* For DXTAB_PROBLEM_TYPE: the lanes that would do, or -1 if several would. */
    int expected_lanes;

    /* The rest is for an accepted call. It has no result if it is void. */
    int has_result;
    dxtab_type result;
    /* The type to convert each argument to; dxtab_conversion says how. */
    dxtab_type operands[DXTAB_MAX_OPERANDS];
    /* It is valid source code, but cannot be lowered. dxtab_message has the warning. */
    int has_warning;

    const dxtab_impl_gap *impl_gap;
    /* The element of each variable and the lanes of the call, or -1 while they are not chosen. */
    int impl_elements[DXTAB_MAX_VARIABLES], impl_lanes;
    /* The element that chooses the lowering. */
    int impl_key;
} dxtab_call;

/* The steps of a conversion, in the order to apply them. */
enum { DXTAB_CONVERT_TRUNCATE = 1, DXTAB_CONVERT_ELEMENT = 2, DXTAB_CONVERT_SPLAT = 4 };

/* The steps that make an argument of type `from` an operand of type `to`; 0 for none. */
DXTAB_IMPL_INLINE int dxtab_conversion(dxtab_type from, dxtab_type to) {
    return (from.lanes > to.lanes ? DXTAB_CONVERT_TRUNCATE : 0) |
           (from.element != to.element ? DXTAB_CONVERT_ELEMENT : 0) |
           (from.lanes < to.lanes ? DXTAB_CONVERT_SPLAT : 0);
}

/* Records the error and returns 0, so that a check can return it at once. */
DXTAB_IMPL_INLINE int dxtab_impl_refuse(dxtab_call *call, dxtab_problem problem, uint32_t limit) {
    call->problem = problem;
    call->limit = limit;
    return 0;
}

DXTAB_IMPL_INLINE int dxtab_impl_is_in(uint32_t elements, int element) {
    return (int)(elements >> element & 1);
}

DXTAB_IMPL_INLINE int dxtab_impl_has_element(dxtab_target target, int element) {
    return !dxtab_impl_is_in(DXTAB_IMPL_16_BIT, element) ||
           (target.native_16_bit && target.version >= DXTAB_FIRST_16_BIT);
}

/* Whether the types that the form names outright all exist. */
DXTAB_IMPL_INLINE int dxtab_impl_has_types_of(dxtab_target target, const dxtab_form *form) {
    size_t at;
    for (at = 0; at < form->operand_count; ++at)
        if (!dxtab_impl_has_element(target, form->operands[at].impl_type.element)) return 0;
    return !form->has_result || dxtab_impl_has_element(target, form->impl_result.element);
}

/* Checks the target against a range of versions and a set of stages. */
DXTAB_IMPL_INLINE int dxtab_impl_check_target(dxtab_call *call, unsigned since, unsigned before,
                                              uint32_t stages) {
    if (call->target.version < since)
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_SHADER_MODEL, since);
    if (before != DXTAB_NEVER && call->target.version >= before)
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_REMOVED, before);
    if (!dxtab_impl_allows_stage(stages, call->target.stage))
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_STAGE, stages);
    return 1;
}

/* Starts a verdict, and says whether the target has the builtin. */
DXTAB_IMPL_INLINE int dxtab_impl_start(dxtab_call *call, const dxtab_builtin *builtin, size_t count,
                                       dxtab_target target) {
    static const dxtab_call blank = DXTAB_IMPL_END;
    size_t at;
    *call = blank;
    call->builtin = builtin;
    call->target = target;
    call->argument_count = count;
    call->argument = -1;
    if (!builtin) return dxtab_impl_refuse(call, DXTAB_PROBLEM_UNKNOWN_BUILTIN, 0);
    if (!dxtab_stage_name(target.stage)) return dxtab_impl_refuse(call, DXTAB_PROBLEM_INVALID, 0);
    if (!(target.language == DXTAB_LANGUAGE_C ? builtin->in_c : builtin->in_hlsl))
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_LANGUAGE, 0);
    if (!dxtab_impl_check_target(call, builtin->since, builtin->before,
                                 dxtab_impl_at(builtin->impl_stages, target.version)))
        return 0;
    if (builtin->form_count == 0) return 1;
    for (at = 0; at < builtin->form_count; ++at)
        if (dxtab_impl_has_types_of(target, builtin->forms + at)) return 1;
    return dxtab_impl_refuse(call, DXTAB_PROBLEM_NEEDS_16_BIT, 0);
}

/* Whether the target has the builtin with this name, as __has_builtin would ask. */
DXTAB_IMPL_INLINE int dxtab_has_builtin(const char *name, dxtab_target target) {
    dxtab_call call;
    return dxtab_impl_start(&call, dxtab_find_builtin(name), 0, target);
}

/* The element and the lanes of a pattern, or -1 if they are not chosen yet. */
DXTAB_IMPL_INLINE int dxtab_impl_element_of(const dxtab_call *call, dxtab_impl_pattern pattern) {
    int variable = pattern.element - DXTAB_ELEMENT_COUNT;
    return variable < 0 ? pattern.element : call->impl_elements[variable];
}

DXTAB_IMPL_INLINE int dxtab_impl_lanes_of(const dxtab_call *call, dxtab_impl_pattern pattern) {
    return pattern.lanes == DXTAB_IMPL_CALL_SHAPE ? call->impl_lanes : pattern.lanes;
}

DXTAB_IMPL_INLINE dxtab_type dxtab_impl_type_of(const dxtab_call *call, dxtab_impl_pattern pattern) {
    return dxtab_make_type((dxtab_element)dxtab_impl_element_of(call, pattern),
                           (unsigned)dxtab_impl_lanes_of(call, pattern));
}

/* The type that a literal takes from what is chosen. It never loses a fraction. */
DXTAB_IMPL_INLINE dxtab_type dxtab_impl_adapt(const dxtab_call *call, dxtab_impl_pattern pattern,
                                              dxtab_type literal) {
    int from = (int)literal.element;
    int to = dxtab_impl_element_of(call, pattern);
    int lanes = dxtab_impl_lanes_of(call, pattern);
    if (to >= 0 && from != DXTAB_BOOL && to != DXTAB_BOOL) {
        int loses_fraction = dxtab_impl_is_in(DXTAB_IMPL_FLOATS, from) && !dxtab_impl_is_in(DXTAB_IMPL_FLOATS, to);
        if (!loses_fraction) literal.element = (dxtab_element)to;
    }
    literal.lanes = lanes < 0 ? 0 : (unsigned)lanes;
    return literal;
}

DXTAB_IMPL_INLINE int dxtab_impl_allows_lanes(const dxtab_form *form, unsigned lanes) {
    const uint16_t *length;
    if (form->impl_lengths == DXTAB_IMPL_ANY_LENGTH) return 1;
    if (form->impl_lengths == DXTAB_IMPL_ANY_VECTOR) return lanes > 1;
    for (length = dxtab_impl_lengths() + form->impl_lengths; *length; ++length)
        if (*length == (lanes ? lanes : 1)) return 1;
    return 0;
}

/* The set of elements that a pattern can still have. */
DXTAB_IMPL_INLINE uint32_t dxtab_impl_elements_for(const dxtab_call *call, dxtab_impl_pattern pattern) {
    int chosen = dxtab_impl_element_of(call, pattern);
    int variable = pattern.element - DXTAB_ELEMENT_COUNT;
    uint32_t elements;
    if (chosen >= 0) return 1u << chosen;
    elements = dxtab_impl_at(call->form->impl_elements[variable], call->target.version);
    if (call->target.language == DXTAB_LANGUAGE_C) elements |= call->form->impl_also_in_c[variable];
    return elements;
}

/* Matches the type of one argument, which chooses what its operand's pattern leaves open. */
DXTAB_IMPL_INLINE int dxtab_impl_match_argument(dxtab_call *call, const dxtab_operand *operand, dxtab_type found) {
    const dxtab_form *form = call->form;
    dxtab_impl_pattern pattern = operand->impl_type;
    int variable = pattern.element - DXTAB_ELEMENT_COUNT;
    int chosen = dxtab_impl_element_of(call, pattern);
    int lanes = dxtab_impl_lanes_of(call, pattern);
    int element = (int)found.element;
    int shape_fits = lanes < 0 ? dxtab_impl_allows_lanes(form, found.lanes) : lanes == (int)found.lanes;
    uint32_t elements = dxtab_impl_elements_for(call, pattern);
    if (operand->passing == DXTAB_PASSING_CONVERTED) {
        /* A scalar converts to anything. Only HLSL converts a vector, to one that is no longer. */
        if (found.lanes == 0) return 1;
        if (call->target.language != DXTAB_LANGUAGE_C && (int)found.lanes >= lanes) return 1;
    }
    if (shape_fits && dxtab_impl_is_in(elements, element)) {
        if (variable >= 0) call->impl_elements[variable] = element;
        if (pattern.lanes == DXTAB_IMPL_CALL_SHAPE) call->impl_lanes = (int)found.lanes;
        return 1;
    }
    if (shape_fits && chosen < 0) {
        /* If a later version has the element, the error names that version. */
        const dxtab_impl_change *change = dxtab_impl_changes() + form->impl_elements[variable];
        for (; change->since != DXTAB_NEVER; ++change)
            if (change->since > call->target.version && dxtab_impl_is_in(change->bits, element))
                return dxtab_impl_refuse(call, DXTAB_PROBLEM_SHADER_MODEL, change->since);
    }
    call->expected_lanes = lanes;
    return dxtab_impl_refuse(call, DXTAB_PROBLEM_TYPE, elements);
}

/* Makes this the argument that an error would be about. */
DXTAB_IMPL_INLINE void dxtab_impl_blame(dxtab_call *call, const dxtab_argument *arguments, size_t at) {
    call->argument = (ptrdiff_t)at;
    call->found = arguments[at];
}

/* Matches the types of the arguments against call->form. */
DXTAB_IMPL_INLINE int dxtab_impl_match_form(dxtab_call *call, const dxtab_argument *arguments) {
    const dxtab_form *form = call->form;
    int literals;
    size_t at;
    if (call->argument_count != form->operand_count)
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_ARITY, form->operand_count);
    if (!dxtab_impl_has_types_of(call->target, form))
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_NEEDS_16_BIT, 0);
    call->impl_lanes = -1;
    for (at = 0; at < DXTAB_MAX_VARIABLES; ++at) call->impl_elements[at] = -1;
    /* Literals go last, so that they follow the other arguments. */
    for (literals = 0; literals < 2; ++literals) {
        for (at = 0; at < call->argument_count; ++at) {
            const dxtab_operand *operand = form->operands + at;
            dxtab_type type = arguments[at].type;
            int is_literal = operand->passing == DXTAB_PASSING_LITERAL && arguments[at].kind == DXTAB_ARGUMENT_CONSTANT;
            if (is_literal != literals) continue;
            dxtab_impl_blame(call, arguments, at);
            if (is_literal) type = dxtab_impl_adapt(call, operand->impl_type, type);
            if (!dxtab_impl_match_argument(call, operand, type)) return 0;
        }
    }
    return 1;
}

DXTAB_IMPL_INLINE int dxtab_impl_check_enum(dxtab_call *call, const dxtab_impl_enum *known, uint64_t bits) {
    const dxtab_impl_value *need = dxtab_impl_unmet_need(known, bits, call->target);
    if (!dxtab_impl_is_in_enum(known, bits)) return dxtab_impl_refuse(call, DXTAB_PROBLEM_NOT_IN_ENUM, 0);
    if (!need) return 1;
    return dxtab_impl_check_target(call, need->since, DXTAB_NEVER, need->stages);
}

/* Checks what the type of call->found does not say. */
DXTAB_IMPL_INLINE int dxtab_impl_check_value(dxtab_call *call, const dxtab_operand *operand) {
    const dxtab_argument *found = &call->found;
    int is_constant = found->kind == DXTAB_ARGUMENT_CONSTANT;
    int element = dxtab_impl_element_of(call, operand->impl_type);
    if (operand->passing == DXTAB_PASSING_OUT) {
        if (found->kind == DXTAB_ARGUMENT_VARIABLE) return 1;
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_NOT_ASSIGNABLE, 0);
    }
    if (is_constant && dxtab_impl_is_in(DXTAB_IMPL_FLOATS, element)) return 1;
    if (!is_constant || dxtab_impl_is_in(DXTAB_IMPL_FLOATS, (int)found->type.element)) {
        /* The argument has no integer value to check. */
        if (!operand->is_constant) return 1;
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_NOT_CONSTANT, 0);
    }
    if (operand->max >= 0 && (found->value < 0 || found->value > operand->max))
        return dxtab_impl_refuse(call, DXTAB_PROBLEM_OUT_OF_RANGE, (uint32_t)operand->max);
    if (operand->impl_enum < 0) return 1;
    return dxtab_impl_check_enum(call, dxtab_impl_enums() + operand->impl_enum, (uint64_t)found->value);
}

/* Finishes the verdict on a call whose types fit. */
DXTAB_IMPL_INLINE int dxtab_impl_accept(dxtab_call *call, const dxtab_argument *arguments) {
    const dxtab_form *form = call->form;
    size_t at;
    for (at = 0; at < call->argument_count; ++at) {
        dxtab_impl_blame(call, arguments, at);
        if (!dxtab_impl_check_value(call, form->operands + at)) return 0;
        call->operands[at] = dxtab_impl_type_of(call, form->operands[at].impl_type);
    }
    call->argument = -1;
    call->has_result = form->has_result;
    if (form->has_result) call->result = dxtab_impl_type_of(call, form->impl_result);
    call->impl_key = form->impl_variable_count ? call->impl_elements[0] : (int)call->operands[0].element;
    for (at = 0; at < form->impl_gap_count && !call->has_warning; ++at) {
        const dxtab_impl_gap *gap = dxtab_impl_gaps() + form->impl_first_gap + at;
        call->impl_gap = gap;
        call->has_warning = dxtab_impl_is_in(gap->keys, call->impl_key) &&
                            (!gap->long_only || call->impl_lanes > {{ short_lanes }}) &&
                            (gap->before == DXTAB_NEVER || call->target.version < gap->before);
    }
    return 1;
}

/* Checks a call of `builtin`, which may be NULL, and fills `call`. Returns whether it is accepted. */
DXTAB_IMPL_INLINE int dxtab_check(const dxtab_builtin *builtin, const dxtab_argument *arguments,
                                  size_t count, dxtab_target target, dxtab_call *call) {
    dxtab_call fresh;
    size_t at;
    if (!dxtab_impl_start(call, builtin, count, target)) return 0;
    fresh = *call;
    for (at = 0; at < count; ++at) {
        dxtab_type type = arguments[at].type;
        unsigned max_lanes = arguments[at].kind == DXTAB_ARGUMENT_CONSTANT ? 0 : {{ max_lanes }};
        dxtab_impl_blame(call, arguments, at);
        if ((unsigned)type.element >= (unsigned)DXTAB_ELEMENT_COUNT || type.lanes > max_lanes)
            return dxtab_impl_refuse(call, DXTAB_PROBLEM_INVALID, 0);
        if (!dxtab_impl_has_element(target, (int)type.element))
            return dxtab_impl_refuse(call, DXTAB_PROBLEM_NEEDS_16_BIT, 0);
    }
    *call = fresh;
    call->problem = DXTAB_PROBLEM_NO_SIGNATURE;
    for (at = 0; at < builtin->form_count; ++at) {
        dxtab_call attempt = fresh;
        attempt.form = builtin->forms + at;
        if (dxtab_impl_match_form(&attempt, arguments)) {
            *call = attempt;
            return dxtab_impl_accept(call, arguments);
        }
        /* The form that got furthest is most likely the one that was meant. */
        if (at == 0 || attempt.argument > call->argument) *call = attempt;
    }
    return 0;
}
