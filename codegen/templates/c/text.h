/* --- Text ----------------------------------------------------------------------------------- */

typedef struct dxtab_impl_text {
    char *buffer;
    size_t size, length;
} dxtab_impl_text;

DXTAB_IMPL_INLINE dxtab_impl_text dxtab_impl_open(char *buffer, size_t size) {
    dxtab_impl_text text;
    text.buffer = buffer;
    text.size = size;
    text.length = 0;
    if (size != 0) buffer[0] = '\0';
    return text;
}

DXTAB_IMPL_INLINE void dxtab_impl_put(dxtab_impl_text *text, const char *piece) {
    for (; *piece; ++piece, ++text->length) {
        if (text->length + 1 < text->size) {
            text->buffer[text->length] = *piece;
            text->buffer[text->length + 1] = '\0';
        }
    }
}

DXTAB_IMPL_INLINE void dxtab_impl_put_number(dxtab_impl_text *text, const char *before, int64_t number) {
    char digits[24] = "";
    char *first = digits + sizeof digits - 1;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do *--first = (char)('0' + rest % 10);
    while ((rest /= 10) != 0);
    if (number < 0) *--first = '-';
    dxtab_impl_put(text, before);
    dxtab_impl_put(text, first);
}

/* What follows `prefix` in `text`, or NULL if `text` starts otherwise. */
DXTAB_IMPL_INLINE const char *dxtab_impl_after(const char *text, const char *prefix) {
    for (; *prefix; ++text, ++prefix)
        if (*text != *prefix) return NULL;
    return text;
}

/* Searches rows that each start with a name, and are in order of it. */
DXTAB_IMPL_INLINE const void *dxtab_impl_search(const char *name, const void *rows, size_t count,
                                                size_t row_size) {
    size_t low = 0, high = name ? count : 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        size_t at = 0;
        const void *row = (const char *)rows + middle * row_size;
        const char *known = *(const char *const *)row;
        while (name[at] && name[at] == known[at]) ++at;
        if (name[at] == known[at]) return row;
        if ((unsigned char)name[at] < (unsigned char)known[at]) high = middle;
        else low = middle + 1;
    }
    return NULL;
}
