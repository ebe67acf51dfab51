/* Lowers a module in memory, and prints the result or what is wrong. */

#include <stdio.h>
#include <string.h>

#include "dxtab_lower.h"

static const char MODULE[] = "define float @wave(float %x) {\n"
                             "  %y = call float @llvm.sin.f32(float %x)\n"
                             "  ret float %y\n"
                             "}\n"
                             "declare float @llvm.sin.f32(float)\n";

int main(void) {
    dxtab_options options = dxtab_default_options();
    options.file_name = "wave.ll";
    options.triple = "dxil-pc-shadermodel6.6-library";

    dxtab_result *result = dxtab_lower(MODULE, strlen(MODULE), &options);
    for (size_t at = 0; at < dxtab_result_diagnostic_count(result); ++at)
        fprintf(stderr, "%s\n", dxtab_result_diagnostic(result, at)->text);

    size_t length;
    const char *output = dxtab_result_output(result, &length);
    int is_done = output && fwrite(output, 1, length, stdout) == length;
    dxtab_result_free(result);
    return is_done ? 0 : 1;
}
