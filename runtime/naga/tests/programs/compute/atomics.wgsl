struct Totals { unsigned: array<atomic<u32>, 6>, signed: array<atomic<i32>, 2>, own: array<atomic<u32>, 8> }

@group(0) @binding(8) var<storage, read_write> totals: Totals;
var<workgroup> highest: atomic<i32>;
var<workgroup> slots: array<atomic<u32>, THREADS>;

fn run() {
    atomicAdd(&totals.unsigned[0], word(0u));
    atomicSub(&totals.unsigned[1], word(1u));
    atomicMax(&totals.unsigned[2], word(2u));
    atomicOr(&totals.unsigned[3], 1u << thread);
    atomicXor(&totals.unsigned[4], word(3u));
    atomicMin(&totals.signed[0], int(0u));
    atomicMax(&totals.signed[1], int(1u));
    atomicStore(&totals.own[thread], 0xffu);
    put_word(atomicAnd(&totals.own[thread], word(0u)));
    put_word(atomicExchange(&totals.own[thread], thread));
    let swap = atomicCompareExchangeWeak(&totals.own[thread], 3u, 77u);
    put_word(swap.old_value + 100u * u32(swap.exchanged));

    atomicMax(&highest, int(2u));
    put_word(atomicSub(&slots[thread], 2u));
    put_word(u32(atomicCompareExchangeWeak(&slots[thread], 0xfffffffeu, thread).exchanged));
    workgroupBarrier();
    put_int(atomicLoad(&highest));
    put_word(atomicLoad(&slots[(thread + 1u) % THREADS]));
}
