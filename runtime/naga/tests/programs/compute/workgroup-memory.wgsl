struct Tile { cells: array<vec2f, THREADS>, total: u32 }

var<workgroup> tile: Tile;
var<workgroup> sums: array<u32, THREADS>;
var<workgroup> untouched: array<u32, 100>;

fn run() {
    put_word(untouched[thread * 13u] + tile.total + 1u);
    tile.cells[thread] = float3(0u).xy;
    sums[thread] = word(0u) % 100u;
    for (var stride = 1u; stride < THREADS; stride *= 2u) {
        workgroupBarrier();
        var earlier = 0u;
        if thread >= stride { earlier = sums[thread - stride]; }
        workgroupBarrier();
        sums[thread] += earlier;
    }
    put_word(sums[thread]);
    put_word(workgroupUniformLoad(&sums[THREADS - 1u]));
    put2(tile.cells[THREADS - 1u - thread]);
}
