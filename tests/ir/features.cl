// Address spaces, images, atomics and kernel metadata.
constant float weights[3] = {0.25f, 0.5f, 0.25f};

kernel __attribute__((reqd_work_group_size(64, 1, 1)))
void smooth(global float3 *out, read_only image2d_t in, sampler_t sampler, global atomic_int *done) {
  local float4 tile[66];
  private float3 total = 0;
  size_t id = get_local_id(0);
  tile[id + 1] = read_imagef(in, sampler, (int2)(id, 0));
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < 3; i++) total += weights[i] * sin(tile[id + i].xyz);
  out[id] = total;
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __opencl_atomic_fetch_add(done, 1, __ATOMIC_RELAXED, __OPENCL_MEMORY_SCOPE_DEVICE);
}
