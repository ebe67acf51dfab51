fn run() {
    let v = float4(0u);
    put4(floor(v));
    put4(ceil(v));
    put4(round(v));
    put4(trunc(v));
    put4(fract(v));
    put4(sign(v));
    put4(saturate(v));
    put4(v % 1.7);
    put4(step(float4(1u), v));
    put4(quantizeToF16(floor(v * 16.0)));
    let parts = modf(v);
    put4(parts.whole);
    put4(parts.fract);
    put4(ldexp(v, vec4i(word4(0u) % 9u) - 4));
    let split = frexp(abs(v) + 0.1);
    put4(split.fract);
    put_ints(split.exp);
}
