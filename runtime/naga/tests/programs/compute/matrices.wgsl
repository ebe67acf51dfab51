fn run() {
    let a = mat3x3f(float3(0u), float3(1u), float3(2u));
    let wide = mat4x3f(float3(3u), float3(4u), float3(5u), float3(6u));
    var square = mat4x4f(float4(0u), float4(2u), float4(7u), float4(9u));
    put3(a * float3(7u));
    put4(float3(8u) * wide);
    let product = a * wide * square;
    for (var column = 0; column < 4; column++) {
        put3(product[column]);
    }
    put4(transpose(wide)[thread % 3u]);
    put3((a * 2.0 - transpose(a) + 0.5 * a)[1]);
    put(determinant(mat2x2f(a[0].xy, a[1].xy)));
    put(determinant(a));
    put(determinant(square));
    square[thread % 4u] = float4(1u);
    square[1][thread % 4u] = 42.0;
    put4(square * vec4(1.0, 2.0, 3.0, 4.0));
}
