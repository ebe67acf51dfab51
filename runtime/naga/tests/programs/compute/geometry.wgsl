fn run() {
    let a = float3(0u);
    let b = float3(1u);
    let normal = normalize(float3(2u));
    put(dot(a, b));
    put(length(a));
    put(length(a.x));
    put(distance(a, b));
    put3(normal);
    put3(cross(a, b));
    put3(reflect(a, normal));
    put3(refract(normalize(a), normal, 0.7));
    put3(refract(normalize(a), normal, 3.0));
    put3(faceForward(a, b, normal));
    put3(mix(a, b, normal));
    put3(mix(a, b, 0.3));
    put3(fma(a, b, normal));
    put3(smoothstep(vec3(-2.0), vec3(3.0), a));
    put3(select(a, b, a < b));
    put3(clamp(a, vec3(-1.0), abs(b)));
}
