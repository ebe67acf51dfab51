// A float that is out of range converts to the nearest integer that a float can hold.
fn run() {
    for (var i = 0u; i < 4u; i++) {
        let large = float(i) * 1e9;
        put_int(i32(large));
        put_word(u32(large));
        put_int(i32(float(i)));
        put(f32(word(i)));
        put(f32(int(i)));
        put(f32(bool(word(i))));
        put_word(u32(bool(float(i))));
    }
    put_ints(vec4i(float4(1u) * 7e8));
    put_words(bitcast<vec4u>(float4(2u)));
}
