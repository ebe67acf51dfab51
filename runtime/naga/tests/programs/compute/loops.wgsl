fn run() {
    var n = word(0u) % 50u + 1u;
    var steps = 0u;
    while n != 1u {
        n = select(3u * n + 1u, n / 2u, n % 2u == 0u);
        steps++;
    }
    put_word(steps);

    var sum = 0u;
    for (var i = 0u; i < 6u; i++) {
        if i == thread { continue; }
        for (var j = 0u; ; j++) {
            // A variable in a loop starts anew each time.
            var fresh: u32;
            fresh += j;
            if j > i { break; }
            sum += fresh * i;
        }
    }
    put_word(sum);

    var k = 0u;
    loop {
        let doubled = k * 2u;
        if doubled % 3u == 0u { continue; }
        put_word(doubled);
        continuing {
            k++;
            break if k > thread + 1u;
        }
    }
}
