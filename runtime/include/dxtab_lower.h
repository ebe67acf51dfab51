/* Lowers LLVM IR to DXIL, in memory. Link the static or the shared library dxtab_capi.
 *
 * Threads: the library has no shared state. Any number of threads may lower at once, and may read
 * one result at once.
 *
 * Stack: call dxtab_lower with 512 KiB of stack free. No input makes it use more. Some systems give
 * a new thread less than that, so set its size.
 *
 * Memory: you own what you pass, and dxtab_lower keeps none of it. You own the result that it
 * returns, and free it with dxtab_result_free. Every pointer that you get from a result belongs
 * to the result and lasts as long as it does.
 *
 * Faults: a bug in dxtab is a status. Nothing unwinds into your code. Only running out of memory
 * ends the process.
 *
 * Later releases only add functions, constants, and fields at the end of structs. */

#ifndef DXTAB_LOWER_H
#define DXTAB_LOWER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The release that this header is from. dxtab_library_version() gives the library's. */
#define DXTAB_VERSION "0.1.0"
#define DXTAB_VERSION_MAJOR 0
#define DXTAB_VERSION_MINOR 1
#define DXTAB_VERSION_PATCH 0

/* Tables that dxtab_load_tables has checked. */
typedef struct dxtab_tables dxtab_tables;

/* The form of the output. */
enum {
    DXTAB_EMIT_LLVM = 0,      /* The text that today's LLVM reads. */
    DXTAB_EMIT_DXIL_TEXT = 1, /* The text of a DXIL module, in the dialect of LLVM 3.7. */
    DXTAB_EMIT_DXIL = 2       /* A DXIL container, ready for Direct3D. */
};

/* Start from dxtab_default_options(). Zero or NULL is the default of each field. Texts are UTF-8. */
typedef struct dxtab_options {
    /* sizeof(dxtab_options), which tells the library what fields you know of. */
    size_t size;
    /* What messages call the input. */
    const char *file_name;
    /* A target triple to use instead of the module's own. */
    const char *triple;
    /* The validator that DXIL output is for, such as "1.8". */
    const char *validator_version;
    /* For amdgcn: the OpenCL functions to replace by their native_ forms, with commas, or "all". */
    const char *use_native;
    /* A DXTAB_EMIT_ constant. */
    uint32_t emit;
    /* For amdgcn: nonzero if the library is not linked yet, so a native_ form may be declared. */
    uint32_t prelink;
    /* Must be 0. */
    uint32_t reserved;
    /* Nonzero to leave the names of resources and the types of their data out of DXIL output. */
    uint32_t strip_reflection;
    /* The tables to lower with, from dxtab_result_tables, instead of the built-in ones. */
    const dxtab_tables *tables;
} dxtab_options;

#if defined(__GNUC__) || defined(__clang__)
__attribute__((unused))
#endif
static inline dxtab_options dxtab_default_options(void) {
    dxtab_options options = {
        sizeof(dxtab_options), NULL, NULL, NULL, NULL, DXTAB_EMIT_LLVM, 0, 0, 0, NULL};
    return options;
}

/* How a run ended. Treat a status that you do not know as a failure. */
enum {
    DXTAB_STATUS_OK = 0,           /* There is an output, and there may be warnings. */
    DXTAB_STATUS_REFUSED = 1,      /* The diagnostics say what is wrong with the module. */
    DXTAB_STATUS_BAD_ARGUMENT = 2, /* A diagnostic says what is wrong with the call. */
    DXTAB_STATUS_BUG = 3           /* dxtab failed. Please report it, with the diagnostic. */
};

enum { DXTAB_SEVERITY_ERROR = 0, DXTAB_SEVERITY_WARNING = 1 };

/* An error or a warning. Texts are UTF-8 and never NULL. */
typedef struct dxtab_diagnostic {
    /* A DXTAB_SEVERITY_ constant. */
    uint32_t severity;
    /* From 1, with the column in characters. Both are 0 if it has no place. */
    uint32_t line, column;
    const char *file;
    /* What is wrong, in one line. */
    const char *message;
    /* All of it, ready to print: "file:line:column: error: message", then notes and help. */
    const char *text;
} dxtab_diagnostic;

/* The count of an unbounded array, and the register of a system value that takes none. */
#define DXTAB_NONE 0xFFFFFFFFu

/* A resource, or an array of them. dxtab.h has the enums. */
typedef struct dxtab_binding {
    /* UTF-8, and "" if it has none. */
    const char *name;
    /* A ResourceClass and a ResourceKind. */
    uint32_t resource_class, kind;
    uint32_t space, first_register, count;
    /* The bytes of a cbuffer or of a structured buffer's element. Otherwise 0. */
    uint32_t size;
} dxtab_binding;

enum {
    DXTAB_SIGNATURE_INPUT = 0,
    DXTAB_SIGNATURE_OUTPUT = 1,
    DXTAB_SIGNATURE_PATCH_CONSTANT = 2 /* Or a mesh shader's primitive outputs. */
};

/* One row of an element of a signature. */
typedef struct dxtab_signature_row {
    /* The semantic, such as "TEXCOORD", and its index. */
    const char *semantic;
    uint32_t index;
    /* Direct3D's D3D_NAME, which is 0 for a user's own semantic. */
    uint32_t system_value;
    /* A ComponentType, or 0 if the container does not say. */
    uint32_t component_type;
    /* Its register, and a bit for each component that it takes there. */
    uint32_t register_index, mask;
    /* The stream of a geometry shader's output. Otherwise 0. */
    uint32_t stream;
} dxtab_signature_row;

typedef struct dxtab_result dxtab_result;

/* Lowers `length` bytes of LLVM text or DXIL. `options` may be NULL. The result is never NULL. */
dxtab_result *dxtab_lower(const void *source, size_t length, const dxtab_options *options);

/* A table in TOML. Both texts are UTF-8, and the name is only for messages. */
typedef struct dxtab_table_file {
    const char *name, *text;
} dxtab_table_file;

enum {
    DXTAB_TABLES_EXTEND = 0, /* The files add to the built-in tables, as with --extend. */
    DXTAB_TABLES_REPLACE = 1 /* They are used instead, as with --table. */
};

/* Checks `count` files. `mode` is a DXTAB_TABLES_ constant. The result is never NULL, and its
 * diagnostics are the files' mistakes. This starts a thread and waits for it, and takes far longer
 * than lowering a shader does, so load once and keep the result. */
dxtab_result *dxtab_load_tables(const dxtab_table_file *files, size_t count, uint32_t mode);

/* The tables that were loaded, or NULL. Any number of threads may lower with them at once. */
const dxtab_tables *dxtab_result_tables(const dxtab_result *result);

/* A DXTAB_STATUS_ constant. For NULL it is DXTAB_STATUS_BAD_ARGUMENT. */
uint32_t dxtab_result_status(const dxtab_result *result);

/* The lowered module, or NULL if the status is not DXTAB_STATUS_OK. Its length goes to `length`
 * unless that is NULL. A zero byte follows it and is not counted, so text is also a C string. */
const char *dxtab_result_output(const dxtab_result *result, size_t *length);

size_t dxtab_result_diagnostic_count(const dxtab_result *result);

/* The diagnostics are in the order of the input. NULL if `index` is out of range. */
const dxtab_diagnostic *dxtab_result_diagnostic(const dxtab_result *result, size_t index);

/* The next three describe a container. For any other result they give 0 or NULL. */

/* The optional features that the GPU must have, as Direct3D's D3D_SHADER_REQUIRES_* bits. */
uint64_t dxtab_result_features(const dxtab_result *result);

/* The resources, from index 0 until it gives NULL. */
const dxtab_binding *dxtab_result_binding(const dxtab_result *result, size_t index);

/* The rows of the signature that a DXTAB_SIGNATURE_ constant names, from index 0 until it gives
 * NULL. */
const dxtab_signature_row *dxtab_result_signature_row(const dxtab_result *result,
                                                      uint32_t signature, size_t index);

/* Does nothing for NULL. */
void dxtab_result_free(dxtab_result *result);

/* The library's version, such as "0.1.0". Do not free it. */
const char *dxtab_library_version(void);

#ifdef __cplusplus
}
#endif

#endif /* DXTAB_LOWER_H */
