// Every way to declare an input or an output.

namespace mesh {
struct Skin {
  float2 weights;
  uint bone;
};
}
typedef float3x4 Affine;
struct Base {
  float fade : FADE;
};
typedef struct {
  sample float coverage : COVER;
} Unnamed;

struct Input : Base {
  float4 position : SV_Position;
  nointerpolation float id : TEXCOORD2;
  centroid noperspective float2 uv[2] : UV;
  mesh::Skin skin : SKIN3;
  Affine by_columns : COLUMNS;
  row_major float2x3 by_rows : ROWS;
  bool is_front : sv_isfrontface;
};

[RootSignature("RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT)")]
float4 main(Input input, Unnamed other, uint mask : SV_Coverage, uint index : SV_SampleIndex,
            out float depth : SV_Depth, out uint2 ids : SV_Target3) : SV_Target1 {
  depth = input.fade * other.coverage;
  ids = uint2(input.skin.bone + input.is_front, mask >> index);
  return input.by_columns[1] * input.by_rows[1][2] + input.uv[1].y * input.id;
}

void pass_on(uint vertex : SV_VertexID, uint instance : SV_InstanceID, inout float2 uv : UV1,
             out float4 position : SV_Position, out float2 distances : SV_ClipDistance) {
  position = float4(uv, vertex, 1);
  distances = instance;
}

[earlydepthstencil] float4 early() : SV_Target {
  return 1;
}
