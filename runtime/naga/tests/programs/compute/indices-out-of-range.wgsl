const TABLE = array(vec2(1u, 2u), vec2(3u, 4u), vec2(5u, 6u));

// An index past the end is clamped.
fn run() {
    var values = array(10u, 20u, 30u, 40u, 50u);
    var grid: array<array<f32, 3>, 2>;
    var lanes = word4(0u);
    for (var i = 0u; i < 4u; i++) {
        values[word(i)] += i;
        grid[word(i)][int(i + 1u)] = float(i);
        lanes[word(i + 2u)] = i;
        put_word(values[word(i + 3u)]);
        put_word(TABLE[word(i)].y);
        put(float4(0u)[int(i)]);
    }
    put_words(lanes);
    put3(vec3(grid[0][0], grid[0][2], grid[1][2]));
}
