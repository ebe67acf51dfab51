struct Pair { low: u32, high: array<u32, 3> }

var<private> counter = 5u;

fn next() -> bool {
    counter++;
    return counter % 2u == 0u;
}

fn exchange(a: ptr<function, u32>, b: ptr<function, u32>) {
    let kept = *a;
    *a = *b;
    *b = kept;
}

fn grow(pair: ptr<function, Pair>, by: ptr<private, u32>) {
    (*pair).high[thread % 3u] += *by;
    *by *= 2u;
}

fn run() {
    var pair = Pair(word(0u), array(1u, 2u, 3u));
    var other = word(1u);
    exchange(&pair.low, &other);
    let before = pair;
    grow(&pair, &counter);
    put_words(vec4(pair.low, pair.high[0], pair.high[1], pair.high[2]));
    put_word(before.high[thread % 3u] + other);
    // The right side runs only when it has to.
    put_word(u32(thread > 3u && next()) + u32(thread > 5u || next()));
    put_word(counter);
}
