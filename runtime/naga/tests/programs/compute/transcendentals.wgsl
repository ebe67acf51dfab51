fn run() {
    let v = float3(0u);
    let small = v / 10.0;
    let positive = abs(v) + 0.5;
    put3(sin(v));
    put3(cos(v));
    put3(tan(small));
    put3(asin(small));
    put3(acos(small));
    put3(atan(v));
    put3(atan2(v, float3(1u) + 0.01));
    put3(sinh(small));
    put3(cosh(small));
    put3(tanh(v));
    put3(asinh(small));
    put3(acosh(positive + 1.0));
    put3(atanh(small));
    put3(exp(v));
    put3(exp2(v));
    put3(log(positive));
    put3(log2(positive));
    put3(pow(positive, small));
    put3(sqrt(positive));
    put3(inverseSqrt(positive));
    put3(degrees(v));
    put3(radians(v));
}
