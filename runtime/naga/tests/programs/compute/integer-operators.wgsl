fn run() {
    let a = word4(0u);
    let b = word4(1u);
    let x = bitcast<vec4i>(a);
    let y = bitcast<vec4i>(b);
    put_words(a + b);
    put_words(a - b);
    put_words(a * b);
    put_words((a & b) | (~a ^ b));
    put_words(a << b);
    put_words(a >> b);
    put_ints(x >> b);
    put_ints(-x);
    put_ints(abs(x));
    put_ints(sign(x));
    put_ints(min(x, y));
    put_words(max(a, b));
    put_ints(clamp(x, vec4(-5), vec4(40)));
    put_words(vec4u(a < b));
    put_words(vec4u(x >= y));
    put_word(dot(a, b));
    put_int(dot(x, y));
    put_word(u32(any(a == b)) + 2u * u32(all(x != y)));
}
