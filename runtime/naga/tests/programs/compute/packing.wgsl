fn run() {
    // The offset keeps the values away from a tie, which may be rounded either way.
    let v = float4(0u) * 0.37 + 0.0123;
    put_word(pack4x8snorm(v));
    put_word(pack4x8unorm(v));
    put_word(pack2x16snorm(v.xy));
    put_word(pack2x16unorm(v.zw));
    put_word(pack2x16float(floor(v.xy * 64.0) / 64.0));
    let a = word4(0u);
    put_word(pack4xU8(a));
    put_word(pack4xI8(bitcast<vec4i>(a)));
    put_word(pack4xU8Clamp(a));
    put_word(pack4xI8Clamp(bitcast<vec4i>(a)));
    put_words(unpack4xU8(a.x));
    put_ints(unpack4xI8(a.y));
    put_word(dot4U8Packed(a.x, a.y));
    put_int(dot4I8Packed(a.z, a.w));
    put4(unpack4x8unorm(a.x));
    put4(unpack4x8snorm(a.y & 0x7f7f7f7fu));
    put2(unpack2x16unorm(a.z));
    put2(unpack2x16snorm(a.w & 0x7fff7fffu));
    put2(unpack2x16float(a.x & 0xbbffbbffu));
}
