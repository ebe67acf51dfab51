//! Mutation of whole words and lines. Changed bytes seldom get past a parser; these often do.

const NUMBERS: &str = "0 1 2 3 4 5 7 8 16 31 32 33 63 64 65 128 255 256 1024 4096 65535 65536 -1 -2 \
    2147483647 2147483648 -2147483648 4294967295 4294967296 9223372036854775807 \
    -9223372036854775808 18446744073709551615";
const TYPES: &str = "i1,i2,i8,i16,i24,i32,i33,i64,i65,i128,half,float,double,bfloat,fp128,ptr,void,\
    f16,f32,f64,{},<1 x i1>,<3 x i8>,<2 x i64>,<5 x float>,<2 x ptr>,[0 x i32],[2 x i1],{ i8 }";
const VALUES: &str = "poison undef zeroinitializer null true 0 1 -1 0.0";

/// What `fuzz_mutator!` wants: changes `data[..size]` in place, and gives the new size.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = fastrand::Rng::with_seed(seed.into());
    let text = str::from_utf8(&data[..size]).ok();
    let changed = text.and_then(|text| match random.u8(..8) {
        0..5 => change_word(text, &mut random),
        5..7 => change_line(text, &mut random),
        _ => None,
    });
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

#[derive(PartialEq)]
enum Kind {
    Number,
    Type,
    /// A name after `%`, `@` or `!`.
    Marked(char),
    Other,
}

fn is_in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.%@!".contains(c)
}

fn kind(word: &str) -> Kind {
    match word.chars().next() {
        Some('0'..='9') => Kind::Number,
        Some(mark @ ('%' | '@' | '!')) => Kind::Marked(mark),
        _ if TYPES.split(',').any(|ty| ty == word) => Kind::Type,
        _ => Kind::Other,
    }
}

/// Replaces a word by one of its kind, in one place or in all.
fn change_word(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let words: Vec<_> = text.split(|c| !is_in_word(c)).filter(|word| !word.is_empty()).collect();
    let old = *random.choice(&words)?;
    let choices: Vec<_> = match kind(old) {
        Kind::Number => NUMBERS.split(' ').collect(),
        Kind::Type => TYPES.split(',').collect(),
        Kind::Marked('%' | '@') if random.u8(..3) == 0 => VALUES.split(' ').collect(),
        wanted => words.iter().copied().filter(|word| kind(word) == wanted).collect(),
    };
    let new = random.choice(choices)?;
    // A type must mostly change everywhere for the text to stay valid.
    let chances_in_four = if kind(old) == Kind::Type { 3 } else { 1 };
    let everywhere = random.u8(..4) < chances_in_four;
    let mut changed = String::new();
    let mut done = 0;
    for word in words.iter().filter(|&&word| std::ptr::eq(word, old) || everywhere && word == old) {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        changed.extend([&text[done..start], new]);
        done = start + word.len();
    }
    Some(changed + &text[done..])
}

/// Removes, moves or copies a line.
fn change_line(text: &str, random: &mut fastrand::Rng) -> Option<String> {
    let mut lines: Vec<_> = text.lines().collect();
    let from = random.choice(0..lines.len())?;
    let line = if random.u8(..3) == 0 { lines[from] } else { lines.remove(from) };
    if random.bool() {
        lines.insert(random.usize(..=lines.len()), line);
    }
    Some(lines.join("\n"))
}
