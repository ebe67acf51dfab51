// A divisor of zero, and the lowest integer over -1, have defined results.
fn run() {
    for (var i = 0u; i < 8u; i++) {
        put_word(word(i) / word(i + 1u));
        put_word(word(i) % word(i + 1u));
        put_int(int(i) / int(i + 1u));
        put_int(int(i) % int(i + 1u));
    }
    put_ints(bitcast<vec4i>(word4(0u)) / bitcast<vec4i>(word4(1u)));
    put_ints(bitcast<vec4i>(word4(2u)) % int(0u));
    put_words(word(3u) / word4(1u));
    put_int(int(0u) / 7);
    put_int(int(1u) % -3);
}
