struct Record {
    position: vec3f,
    weight: f32,
    frame: mat3x2f,
    @align(16) @size(12) scale: vec2f,
    pairs: array<vec3f, 2>,
}
struct Records { first: f32, items: array<Record> }

@group(0) @binding(7) var<storage> records: Records;
@group(0) @binding(8) var<storage, read_write> copies: array<Record, 2>;

fn run() {
    let count = arrayLength(&records.items);
    put_word(count);
    let record = records.items[thread % count];
    put3(record.position * record.weight + record.pairs[thread % 2u]);
    put2(record.frame * record.position + record.scale);
    put(records.items[1].frame[thread % 3u][thread % 2u]);
    if thread < 2u {
        copies[thread] = record;
        copies[thread].pairs[1].y = records.first;
        copies[thread].frame[thread] = vec2(-1.0, -2.0);
    }
}
