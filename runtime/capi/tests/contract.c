/* Holds the library to what dxtab_lower.h promises. */

#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "dxtab.h"
#include "dxtab_lower.h"

#define SHADER(intrinsic)                                                                          \
    "target triple = \"dxil-pc-shadermodel6.6-compute\"\n"                                         \
    "define void @main() \"hlsl.shader\"=\"compute\" \"hlsl.numthreads\"=\"1,1,1\" {\n"            \
    "  call void @llvm.dx." intrinsic "()\n"                                                       \
    "  ret void\n"                                                                                 \
    "}\n"                                                                                          \
    "declare void @llvm.dx." intrinsic "()\n"

static const char GOOD[] = SHADER("group.memory.barrier.with.group.sync");
static const char BAD[] = SHADER("unheard.of");
static const char WARNED[] = "define float @f(float %x) {\n"
                             "  %y = call float @cosf(float %x)\n"
                             "  ret float %y\n"
                             "}\n"
                             "declare float @cosf(float)\n";

static dxtab_result *lower(const char *text, const dxtab_options *options, uint32_t status) {
    dxtab_result *result = dxtab_lower(text, text ? strlen(text) : 1, options);
    if (dxtab_result_status(result) != status && dxtab_result_diagnostic_count(result))
        puts(dxtab_result_diagnostic(result, 0)->text);
    assert(dxtab_result_status(result) == status);
    assert((dxtab_result_output(result, NULL) != NULL) == (status == DXTAB_STATUS_OK));
    return result;
}

static void each_form_has_its_output(void) {
    static const char *const marks[] = {"declare void @dx.op.barrier", "!dx.entryPoints", "DXBC"};
    dxtab_options options = dxtab_default_options();
    options.validator_version = "1.8";
    for (options.emit = DXTAB_EMIT_LLVM; options.emit <= DXTAB_EMIT_DXIL; ++options.emit) {
        dxtab_result *result = lower(GOOD, &options, DXTAB_STATUS_OK);
        size_t length;
        const char *output = dxtab_result_output(result, &length);
        assert(strstr(output, marks[options.emit]) && output[length] == '\0');
        assert((strlen(output) == length) == (options.emit != DXTAB_EMIT_DXIL));
        dxtab_result_free(result);
    }
}

static void diagnostics_have_their_places(void) {
    dxtab_options options = dxtab_default_options();
    options.file_name = "in.ll";
    dxtab_result *result = lower(BAD, &options, DXTAB_STATUS_REFUSED);
    const dxtab_diagnostic *first = dxtab_result_diagnostic(result, 0);
    assert(first->severity == DXTAB_SEVERITY_ERROR && first->line == 3 && first->column == 3);
    assert(!strcmp(first->file, "in.ll") && strstr(first->message, "llvm.dx.unheard.of"));
    assert(strstr(first->text, "in.ll:3:3: error: ") == first->text);
    assert(dxtab_result_diagnostic_count(result) == 1 && !dxtab_result_diagnostic(result, 1));
    dxtab_result_free(result);

    options.triple = "dxil-pc-shadermodel6.6-library";
    result = lower(WARNED, &options, DXTAB_STATUS_OK);
    assert(dxtab_result_diagnostic(result, 0)->severity == DXTAB_SEVERITY_WARNING);
    dxtab_result_free(result);
}

static void refuses(const char *text, const dxtab_options *options, const char *reason) {
    dxtab_result *result = lower(text, options, DXTAB_STATUS_BAD_ARGUMENT);
    assert(strstr(dxtab_result_diagnostic(result, 0)->message, reason));
    dxtab_result_free(result);
}

static void bad_arguments_are_named(void) {
    dxtab_options options = dxtab_default_options();
    refuses(NULL, NULL, "`source`");
    options.emit = 9;
    refuses(GOOD, &options, "`emit`");
    options.validator_version = "6.8";
    refuses(GOOD, &options, "`validator_version`");
    options.triple = "\xFF";
    refuses(GOOD, &options, "`triple`");
    options.size = 0;
    refuses(GOOD, &options, "`size`");

    size_t length = 1;
    assert(dxtab_result_status(NULL) == DXTAB_STATUS_BAD_ARGUMENT);
    assert(!dxtab_result_output(NULL, &length) && length == 0);
    assert(!dxtab_result_diagnostic_count(NULL) && !dxtab_result_diagnostic(NULL, 0));
    dxtab_result_free(NULL);
}

static void a_newer_caller_works_until_it_sets_a_newer_option(void) {
    struct {
        dxtab_options known;
        uint64_t later;
    } newer = {dxtab_default_options(), 0};
    newer.known.size = sizeof newer;
    dxtab_result_free(lower(GOOD, &newer.known, DXTAB_STATUS_OK));
    newer.later = 1;
    refuses(GOOD, &newer.known, "this release");
}

static void an_older_caller_has_no_newer_option(void) {
    dxtab_options options = dxtab_default_options();
    options.size = offsetof(dxtab_options, reserved);
    options.reserved = 1;
    dxtab_result_free(lower(GOOD, &options, DXTAB_STATUS_OK));
}

static void a_container_is_described(void) {
    static const char shader[] =
        "target triple = \"dxil-pc-shadermodel6.0-vertex\"\n"
        "@name = private constant [4 x i8] c\"Log\\00\"\n"
        "define void @main() \"hlsl.shader\"=\"vertex\" {\n"
        "  %log = call target(\"dx.RawBuffer\", float, 1, 0) @llvm.dx.resource.handlefrombinding(\n"
        "      i32 1, i32 2, i32 1, i32 0, ptr @name)\n"
        "  %first = call ptr @llvm.dx.resource.getpointer(\n"
        "      target(\"dx.RawBuffer\", float, 1, 0) %log, i32 0)\n"
        "  store float 1.0, ptr %first\n"
        "  ret void\n"
        "}\n"
        "!dx.semantic.signatures = !{!{ptr @main, !{!0}, null}}\n"
        "!0 = !{i32 0, !\"UV\", i32 9, i32 0, !{i32 5}, i32 0, i32 1, i8 2, i32 -1, i8 -1,\n"
        "       i8 0, i8 0, i32 0}\n";
    enum { UAVS_AT_EVERY_STAGE = 4 };
    dxtab_options options = dxtab_default_options();
    options.emit = DXTAB_EMIT_DXIL;
    dxtab_result *result = lower(shader, &options, DXTAB_STATUS_OK);
    const dxtab_binding *log = dxtab_result_binding(result, 0);
    const dxtab_signature_row *uv = dxtab_result_signature_row(result, DXTAB_SIGNATURE_INPUT, 0);
    assert(dxtab_result_features(result) == UAVS_AT_EVERY_STAGE);
    assert(!strcmp(log->name, "Log") && log->space == 1 && log->first_register == 2);
    assert(!strcmp(uv->semantic, "UV") && uv->index == 5 && uv->mask == 3);
    assert(!dxtab_result_binding(result, 1) && !dxtab_result_binding(NULL, 0));
    assert(!dxtab_result_signature_row(result, DXTAB_SIGNATURE_OUTPUT, 0));
    assert(!dxtab_result_signature_row(result, 3, 0));
    dxtab_result_free(result);

    options.strip_reflection = 1;
    result = lower(shader, &options, DXTAB_STATUS_OK);
    assert(!strcmp(dxtab_result_binding(result, 0)->name, ""));
    dxtab_result_free(result);
}

static void loaded_tables_are_used(void) {
    dxtab_table_file file = {"mine.toml", "format = 1\n"
                                          "[rule.\"dx.unheard.of\"]\n"
                                          "sig = \"() -> void\"\n"
                                          "lower = \"Barrier(BarrierMode::TGSMFence)\"\n"};
    dxtab_options options = dxtab_default_options();
    dxtab_result *result, *loaded = dxtab_load_tables(&file, 1, DXTAB_TABLES_EXTEND);
    assert(dxtab_result_status(loaded) == DXTAB_STATUS_OK);
    options.tables = dxtab_result_tables(loaded);
    result = lower(BAD, &options, DXTAB_STATUS_OK);
    assert(strstr(dxtab_result_output(result, NULL), "@dx.op.barrier(i32 80, i32 8)"));
    assert(!dxtab_result_tables(result) && !dxtab_result_tables(NULL));
    dxtab_result_free(result);
    dxtab_result_free(loaded);

    /* Without the built-in tables there is no `Barrier`. */
    loaded = dxtab_load_tables(&file, 1, DXTAB_TABLES_REPLACE);
    assert(dxtab_result_status(loaded) == DXTAB_STATUS_REFUSED && !dxtab_result_tables(loaded));
    assert(!strcmp(dxtab_result_diagnostic(loaded, 0)->file, "mine.toml"));
    assert(dxtab_result_diagnostic(loaded, 0)->line == 4);
    dxtab_result_free(loaded);

    loaded = dxtab_load_tables(NULL, 1, DXTAB_TABLES_EXTEND);
    assert(dxtab_result_status(loaded) == DXTAB_STATUS_BAD_ARGUMENT);
    dxtab_result_free(loaded);
}

static void the_version_macros_are_the_librarys(void) {
    char numbers[32];
    snprintf(numbers, sizeof numbers, "%d.%d.%d", DXTAB_VERSION_MAJOR, DXTAB_VERSION_MINOR, DXTAB_VERSION_PATCH);
    assert(!strcmp(numbers, DXTAB_VERSION) && !strcmp(dxtab_library_version(), DXTAB_VERSION));
}

static void *lower_again(void *first) {
    for (int round = 0; round < 20; ++round) {
        dxtab_result *result = lower(GOOD, NULL, DXTAB_STATUS_OK);
        assert(!strcmp(dxtab_result_output(result, NULL), dxtab_result_output(first, NULL)));
        dxtab_result_free(result);
    }
    return NULL;
}

static void threads_agree(void) {
    enum { THREADS = 4 };
    pthread_t threads[THREADS];
    dxtab_result *first = lower(GOOD, NULL, DXTAB_STATUS_OK);
    for (int at = 0; at < THREADS; ++at) assert(!pthread_create(threads + at, NULL, lower_again, first));
    for (int at = 0; at < THREADS; ++at) assert(!pthread_join(threads[at], NULL));
    dxtab_result_free(first);
}

int main(void) {
    each_form_has_its_output();
    diagnostics_have_their_places();
    bad_arguments_are_named();
    a_newer_caller_works_until_it_sets_a_newer_option();
    an_older_caller_has_no_newer_option();
    a_container_is_described();
    loaded_tables_are_used();
    the_version_macros_are_the_librarys();
    threads_agree();
    puts(dxtab_library_version());
    return 0;
}
