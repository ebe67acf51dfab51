//! However deep a table nests, it loads or is refused on the stack of an ordinary thread.

use dxtab_codegen::{Error, Loader, Tables};

fn load(entries: &str) -> Result<Tables, Error> {
    let loader = Loader::new().table("deep.toml", format!("format = 1\n{entries}"));
    let thread = std::thread::Builder::new().stack_size(2 << 20);
    thread.spawn(move || loader.load()).unwrap().join().unwrap()
}

fn rule(name: &str, formula: &str) -> String {
    format!("[rule.'dx.{name}']\nsig = '(x: i32, v: [i32; 4]) -> i32'\nlower = '''{formula}'''\n")
}

/// A start, what is repeated before the middle, the middle, and what is repeated after it.
/// The brackets in comments would fool a count of characters.
const NESTINGS: &[[&str; 4]] = &[
    ["", "(", "x", ")"],
    ["", "(/*)*/", "x", "/*(*/)"],
    ["", "{/*}*/", "x", "/*{*/}"],
    ["", "[/*]*/", "x", "/*[*/]"],
    ["", "f(/*)*/", "x", "/*(*/)"],
    ["", "-{", "x", "}"],
    ["", "x|x^x&x+x*(", "x", ")"],
    ["", "match x {_=>", "x", "}"],
    ["", "{let a=/*}*/", "x", ";a/*{*/}"],
    ["", "mod a{/*}*/", "", "/*{*/}"],
    ["", "fn a(){/*}*/", "", "/*{*/}"],
    ["", "-", "x", ""],
    ["", "!", "x", ""],
    ["", "&", "x", ""],
    ["", "..", "x", ""],
    ["", "x+", "x", ""],
    ["", "x=", "x", ""],
    ["", "x||", "x", ""],
    ["", "", "x", " as i32"],
    ["", "", "x", ".a"],
    ["", "", "x", ".a()"],
    ["", "", "x", "[0]"],
    ["", "", "x", "()"],
    ["", "", "x", "?"],
    ["", "||", "x", ""],
    ["", "|a,b|", "x", ""],
    ["", "#[a]|a,b|", "x", ""],
    ["", "return ", "x", ""],
    ["", "break ", "x", ""],
    ["", "if ", "x", "{}"],
    ["", "match ", "x", "{}"],
    ["", "if x{}else ", "{}", ""],
    ["", "<", "T", ">::A"],
    ["x as ", "A<", "T", ">"],
    ["x as ", "A<B,", "T", ">"],
    ["x as ", "A<B:", "T", ">"],
    ["x as ", "A<B<C>,", "T", ">"],
    ["x as ", "&", "T", ""],
    ["x as ", "(/*)*/", "T", "/*(*/)"],
    ["x as ", "fn()->", "T", ""],
    ["x as ", "dyn F()->", "T", ""],
    ["let ", "a@", "b=x;", ""],
    ["let ", "&", "b=x;", ""],
    ["use ", "a::", "b;", ""],
];

#[test]
fn a_formula_that_nests_in_any_way_is_refused_where_it_gets_too_deep() {
    for [start, before, middle, after] in NESTINGS {
        let formula =
            |count| format!("{start}{}{middle}{}", before.repeat(count), after.repeat(count));
        let is_too_deep = |count| {
            let Err(error) = load(&rule("deep", &formula(count))) else { return false };
            let error = &error.diagnostics()[0];
            assert_eq!(error.labels[0].line, 4, "{error}");
            error.message.contains("too deep") || error.message.contains("brackets nest")
        };
        // The search ends on both sides of the limit, so it parses the deepest that is let through.
        let counts: Vec<usize> = (1..4000 / (before.len() + after.len())).collect();
        let accepted = counts.partition_point(|&count| !is_too_deep(count));
        assert!((8..counts.len()).contains(&accepted), "{accepted} of {}", formula(2));
    }
}

#[test]
fn long_formulas_of_an_ordinary_kind_load() {
    let list = |item: &str, count, separator| vec![item; count].join(separator);
    let formulas = [
        list("x", 64, " + "),
        list("v[0] * v[1]", 48, " + "),
        list("zext::<i32>(x) << 8", 16, " | "),
        "x + x * (".repeat(20) + "x" + &")".repeat(20),
        "let x = -x * x + 1;".repeat(58) + "x",
        format!("[{}][0]", list("-zext::<i32>(x) << 1 | x", 128, ", ")),
    ];
    for formula in formulas {
        load(&rule("long", &formula)).unwrap();
    }
}

#[test]
fn rules_that_call_each_other_share_one_limit() {
    let nestings = [("-", ""), ("fold(x, x, |x, y| ", ")"), ("[", "][0]"), ("dx.r0(", ", v)")];
    for (before, after) in nestings {
        let mut table = rule("r0", "x");
        for index in 1..16 {
            let formula =
                format!("{}dx.r{}(x, v){}", before.repeat(12), index - 1, after.repeat(12));
            table += &rule(&format!("r{index}"), &formula);
        }
        let error = load(&table).unwrap_err().to_string();
        assert!(error.contains("the expansion"), "{error}");
    }
}

#[test]
fn brackets_and_dotted_keys_of_toml_share_one_limit() {
    let nested = |keys: usize, tables| {
        let opening = format!("{{ {} = ", vec!["a"; keys].join("."));
        format!("user = {}1{}", opening.repeat(tables), " }".repeat(tables))
    };
    load(&nested(4, 8)).unwrap();
    let deep = nested(20, 70);
    for table in [nested(4, 9), nested(70, 70), deep.replace("a = ", "a\n=\n"), deep] {
        let error = load(&table).unwrap_err().to_string();
        assert!(error.starts_with("deep.toml:") && error.contains("32 deep"), "{error}");
    }
}

#[test]
fn stray_brackets_do_not_hide_deep_toml() {
    let keys = vec!["a"; 25].join(".");
    for stray in ["]", ",", "]]"] {
        let opening = format!("{{ {keys} {stray} = ").repeat(75);
        let error = load(&format!("user = {opening}1{}", " }".repeat(75))).unwrap_err();
        assert_eq!(error.diagnostics()[0].labels[0].line, 2, "{error}");
    }
}
