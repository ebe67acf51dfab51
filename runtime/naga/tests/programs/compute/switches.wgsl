fn classify(value: i32) -> u32 {
    switch value {
        case -1, 0: { return 10u; }
        case 1: {}
        case 2, default: {
            if value > 50 { break; }
            return 20u;
        }
        case 7: { return 30u; }
    }
    return 40u;
}

fn run() {
    for (var i = 0u; i < 6u; i++) {
        put_word(classify(int(i)));
        switch (i + thread) % 5u {
            case 0u: { continue; }
            case 1u: {
                switch word(i) % 2u {
                    case 0u: { break; }
                    default: { put_word(1u); }
                }
            }
            case 2u: { if thread == 3u { break; } put_word(3u); }
            default: { put_word(2u); }
        }
        put_word(100u + i);
    }
}
