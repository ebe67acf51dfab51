fn run() {
    let value = word(0u) % 1000u;
    put_word(subgroupAdd(value));
    put_word(subgroupExclusiveAdd(value));
    put_word(subgroupInclusiveAdd(value));
    put_word(subgroupInclusiveMul(value % 3u + 1u));
    put_int(subgroupMin(int(0u)));
    put_word(subgroupMax(word(0u)));
    put_word(subgroupXor(value) + subgroupOr(value) + subgroupAnd(value));
    put3(subgroupAdd(float3(0u)));
    put_words(subgroupBallot(value > 5u));
    put_word(u32(subgroupAny(value == 7u)) + u32(subgroupAll(value < 999u)));
    put_word(subgroupBroadcast(value, 2u));
    put_word(subgroupShuffle(value, 7u - thread));
    put_word(subgroupShuffleXor(value, 1u));
    if thread % 3u == 1u {
        // The same call as above, among fewer lanes.
        put_word(subgroupAdd(value));
        put_word(subgroupBroadcastFirst(value));
    }
}
