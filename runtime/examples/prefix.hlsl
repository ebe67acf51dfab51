// Gives each thread the number of set bits in the words before its own in the wave.

#include "dxtab.hlsli"

RWStructuredBuffer<unsigned int> Words : register(u0);

[numthreads(64, 1, 1)]
void main() {
    int id = __builtin_dx_thread_id(0);
    unsigned int count = __builtin_dx_countbits(Words[id]);
    Words[id] = __builtin_dx_wave_prefix_op(count, DX_WaveOpKind_Sum, DX_SignedOpKind_Unsigned);
}
