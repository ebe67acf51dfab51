// vertex.ll and pixel.ll in HLSL, for DXC to compile.
struct Between {
    float4 position : SV_Position;
    float3 colour : COLOR;
    uint scale : SCALE;
    float across : ACROSS;
};

Between vertex(float2 corner : POSITION, float3 colour : COLOR) {
    Between output = {float4(corner, 0, 1), colour, 3, corner.x};
    return output;
}

float4 pixel(Between input) : SV_Target {
    return float4(input.colour * input.scale, input.across);
}
