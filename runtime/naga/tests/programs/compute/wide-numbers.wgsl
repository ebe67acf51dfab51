enable wgpu_f64;

fn put_wide(value: u64) {
    put_word(u32(value));
    put_word(u32(value >> 32u));
}

fn run() {
    let a = (u64(word(0u)) << 32u) | u64(word(1u));
    let b = u64(word(2u));
    put_wide(a * b + 1lu);
    put_wide(a / b);
    put_wide(a % b);
    put_wide(bitcast<u64>(i64(int(0u)) * -3li));
    put_wide(bitcast<u64>(min(bitcast<i64>(a), 5li)));
    put_wide(bitcast<u64>(i64(float(0u) * 1e10)));
    let exact = f64(float(0u)) + 1e-9lf;
    put(f32((exact * exact - f64(float(0u) * float(0u))) * 1e6lf));
}
