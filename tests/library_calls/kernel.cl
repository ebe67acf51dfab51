// What clang really writes for amdgcn: address spaces, kernel metadata and calling conventions.
kernel void shade(global float4 *out, constant float *in, local float3 *shared, double wide) {
    size_t id = get_global_id(0);
    float cosine;
    float sine = sincos(in[id], &cosine);
    shared[id] = exp2(shared[id + 1]) + sincos(shared[0], &shared[1]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add((volatile global int *)out, 1);
    out[id] = powr(out[id], (float4)(sine)) + rsqrt(cosine) + cosh(sine) + (float)cos(wide);
}
