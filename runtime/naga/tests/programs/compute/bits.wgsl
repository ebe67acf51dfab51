fn run() {
    let a = word4(0u);
    let x = bitcast<vec4i>(a);
    put_words(countOneBits(a));
    put_words(reverseBits(a));
    put_words(countLeadingZeros(a));
    put_ints(countLeadingZeros(x));
    put_words(countTrailingZeros(a));
    put_words(firstLeadingBit(a));
    put_ints(firstLeadingBit(x));
    put_ints(firstTrailingBit(x));
    for (var i = 0u; i < 4u; i++) {
        let offset = word(i) % 40u;
        let count = word(i + 2u) % 40u;
        put_words(extractBits(a, offset, count));
        put_ints(extractBits(x, offset, count));
        put_words(insertBits(a, word4(3u), offset, count));
    }
}
