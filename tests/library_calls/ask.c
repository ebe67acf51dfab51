/* Reads a target and a symbol, a line each, and prints what the target's policy says. */
#include <stdio.h>
#include <string.h>

#include "dxtab.h"

static int read_line(char *line, int size) {
    if (!fgets(line, size, stdin)) return 0;
    line[strcspn(line, "\n")] = '\0';
    return 1;
}

int main(void) {
    char target[128], symbol[128];
    while (read_line(target, sizeof target) && read_line(symbol, sizeof symbol)) {
        const dxtab_missing_function *missing = dxtab_find_missing_function(target, symbol);
        if (missing) printf("%s %s\n", missing->header, missing->intrinsic ? missing->intrinsic : "-");
        else puts(dxtab_has_library_function(target, symbol) ? "available" : "unknown");
    }
    return dxtab_has_library_function(NULL, NULL) || dxtab_find_missing_function("dxil", NULL);
}
