//! `dxtab render`, the fields under `user`, and tables for other targets.

use crate::support::{Scratch, dxtab, read};

const TABLE: &str = r#"
format = 1
user = { vendor = "Example", released = 2024-05-01 }

[enum.Order]
values = { Zulu = 3, Alpha = 1, Mike = 2, Bravo = 0 }
user.kind = "order"

[op.WaveSum]
opcode = 119
doc = 'Adds "lanes" | */ <all>'
sig = "(x: f32, order: Order, skip: i32) -> f32"
from."dx.sum" = { order = "Mike", skip = "undef" }
user = { cycles = 4 }

[rule."dx.twice"]
sig = "(x: f32) -> f32"
lower = "let y = WaveSum(x, Alpha, 0); y + y"
user.cost = 2
"#;

fn render(template: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("ops.toml", TABLE);
    scratch.write("out.html", template);
    scratch.dxtab(["render", "out.html", "--table", "ops.toml"]).succeeds().stdout
}

#[test]
fn filters_spell_and_escape() {
    let cases = [
        ("name | snake_case", "wave_sum"),
        ("name | upper_snake_case", "WAVE_SUM"),
        ("name | kebab_case", "wave-sum"),
        ("name | camel_case", "waveSum"),
        ("class | pascal_case", "WaveSum"),
        ("opcode | hex", "0x77"),
        ("opcode | hex(width=4)", "0x0077"),
        ("doc", r#"Adds "lanes" | */ <all>"#),
        ("doc | c_string", r#""Adds \"lanes\" | */ <all>""#),
        ("doc | c_comment", r#"Adds "lanes" | * / <all>"#),
        ("doc | markdown", r#"Adds "lanes" \| \*/ \<all\>"#),
        ("versions | json", r#"{"since":"1.0","before":null}"#),
    ];
    let template: String = cases.map(|(text, _)| format!("{{{{ ops[0].{text} }}}}\n")).concat();
    assert_eq!(render(&template).lines().collect::<Vec<_>>(), cases.map(|(_, expected)| expected));
}

#[test]
fn a_template_sees_the_whole_model_in_the_table_s_order() {
    let template = "\
        {% for name, value in enums[0].values %}{{ name }}={{ value }} {% endfor %}\n\
        {{ user.vendor }} {{ user.released }} {{ ops[0].user.cycles }} {{ enums[0].user.kind }} \
        {{ rules[1].user.cost }}\n\
        {{ rules[0].pinned | json }}\n\
        {% for node in rules[1].formula.nodes %}{{ node.kind }}{{ node.operands | json }} {% endfor %}";
    let expected = "\
        Zulu=3 Alpha=1 Mike=2 Bravo=0 \n\
        Example 2024-05-01 4 order 2\n\
        {\"order\":2,\"skip\":null}\n\
        operand[] enum[] int[] op[0,1,2] local[] local[] binary[4,5] let[3,6] ";
    assert_eq!(render(template), expected);
}

#[test]
fn includes_are_found_beside_the_template_and_listed_in_the_depfile() {
    let scratch = Scratch::new();
    scratch.write("ops.toml", TABLE);
    scratch.write("t/main.tera", "{% extends \"base.tera\" %}{% block body %}B{% endblock %}");
    scratch
        .write("t/base.tera", "{%- include \"parts/head.tera\" %} {% block body %}{% endblock %}");
    scratch.write("t/parts/head.tera", "{{ ops | length }}");
    let render = || scratch.dxtab(["render", "t/main.tera", "--table", "ops.toml"]);
    render().args(["-o", "out.txt", "--depfile", "out.d"]).succeeds();
    assert_eq!(scratch.read("out.txt"), "1 B");
    let rule = scratch.read("out.d").replace('\\', "/");
    for input in ["t/main.tera", "t/base.tera", "t/parts/head.tera", "ops.toml"] {
        assert!(rule.contains(input), "{rule}");
    }
    render().args(["-o", "t/base.tera"]).exits(2).says("would overwrite the input");
}

#[test]
fn a_mistake_is_shown_at_its_line_and_nothing_is_written() {
    let scratch = Scratch::new();
    scratch.write("ops.toml", TABLE);
    scratch.write("main.tera", "{% include \"part.tera\" %}");
    let cases = [
        ("{{ opz }}", "opz"),
        ("{{ ops[0].name | snake }}", "snake"),
        ("{% if %}", "part.tera"),
        ("{% include \"gone.tera\" %}", "gone.tera"),
        ("{{ ops[0].name | hex }}", "string"),
    ];
    for (line, word) in cases {
        scratch.write("part.tera", format!("é\n{line}\n"));
        let render = scratch.dxtab(["render", "main.tera", "--table", "ops.toml", "-o", "out.txt"]);
        render.refuses().says("part.tera:2:").says(word);
        assert!(!scratch.path("out.txt").exists());
    }
}

#[test]
fn the_markdown_example_has_a_row_for_each_op() {
    let page = dxtab(["render", "examples/templates/ops.md.tera"]).succeeds();
    page.prints("| 13 | Sin | (value: T) -\\> T | 1.0 |");
    let rows = page.stdout.lines().filter(|line| line.starts_with("| ")).count();
    assert_eq!(rows, dxtab_runtime::TABLE.all_ops().len() + 1);
}

fn examples(language: &str) -> Vec<String> {
    let page = read("docs/guides/templates.md");
    let blocks =
        page.split(&format!("```{language}\n")).skip(1).map(String::from).collect::<Vec<_>>();
    blocks.iter().map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn the_manual_s_template_and_fields_work() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", format!("format = 1\n{}", examples("toml")[0]));
    let cycles = "{% for op in ops %}{% if not op.reserved %}\
        {{ op.name }}={{ op.user.cycles | default(value=1) }} {% endif %}{% endfor %}";
    scratch.write("ops.tera", examples("jinja").concat() + cycles);
    let output = scratch.dxtab(["render", "ops.tera", "--extend", "mine.toml"]).succeeds();
    output.prints("    prefetch = 0x80000120,\n").prints(" Cos=8 Sin=1 ").prints(" Prefetch=4 ");
}

#[test]
fn a_table_for_another_target_has_its_own_names() {
    let scratch = Scratch::new();
    let table = &examples("toml")[1];
    scratch.write("toy.toml", table);
    let run = |args: &[&str]| scratch.dxtab(args).args(["--table", "toy.toml"]);
    for output in ["rust", "c-header", "json", "html"] {
        let text = run(&["emit", output]).succeeds().stdout;
        assert!(text.contains("__builtin_toy_cos") && !text.contains("dx.op."), "{output}");
    }
    run(&["explain", "Cos"]).succeeds().prints("toy.op.cos.<T>");
    run(&["sema", "__builtin_toy_cos", "float3"]).succeeds().prints("float3");
    run(&["emit", "llvm-ops"]).refuses().says("not `toy`");
    let module = "target triple = \"dxil-pc-shadermodel6.6-library\"";
    run(&["lower", "-"]).stdin(module).refuses().says("only to DXIL");

    scratch.dxtab(["check", "--extend", "toy.toml"]).refuses().says("but the first is for `dxil`");
    scratch.write("toy.toml", table.replace("architecture = \"toy\"", ""));
    run(&["check"]).refuses().says("is released as opcode 12").says("architecture = ");
}
