//! `builtins.toml` and sema against what was measured of clang.

use dxtab_runtime::TABLE;
use dxtab_runtime::sema::{Argument, Checker, Element, Type};
use dxtab_table::Target;
use dxtab_table::model::SourceVar;
use serde_json::Value;

use crate::support::{read, shared};

fn reference() -> Vec<Value> {
    let file: Value = serde_json::from_str(&read(shared("reference/builtins.json"))).unwrap();
    file["builtins"].as_array().unwrap().clone()
}

fn words(list: &Value) -> Vec<&str> {
    list.as_array().into_iter().flatten().map(|word| word.as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn each_of_clangs_builtins_has_its_facts() {
    let reference = reference();
    assert_eq!(TABLE.builtins.iter().filter(|each| each.in_clang).count(), reference.len());
    for known in &reference {
        let name = known["spelling"].as_str().unwrap();
        let ours = TABLE.builtin(name).unwrap();
        assert_eq!(ours.hlsl.as_deref(), known["hlsl"].as_str(), "{name}");
        assert_eq!(ours.languages, known["languages"].as_str().unwrap(), "{name}");
        assert_eq!(*ours.attributes, *words(&known["attributes"]), "{name}");
        assert_eq!(ours.versions.since.shader_model().to_string(), known["min_sm"], "{name}");

        let form = &ours.forms[0];
        for overload in form.overloads(SourceVar::ever, &[Some(2)]) {
            let key = overload.key(form);
            let kind = if key.is_float() {
                "float"
            } else if key.is_signed() {
                "signed"
            } else {
                "unsigned"
            };
            let emitted = [kind, &format!("{kind} vector"), "vector", "any"]
                .map(|key| known["emits"][key].as_str());
            let emitted = emitted.into_iter().flatten().next().unwrap();
            let rule = form.rule(&overload).unwrap();
            for intrinsic in
                emitted.split("llvm.").skip(1).map(|rest| rest.split('(').next().unwrap())
            {
                assert!(
                    rule.callees().chain([&*rule.intrinsic]).any(|each| each == intrinsic),
                    "{name} of {key}"
                );
            }
        }
    }
}

/// The result that a builtin's `rule` gives a call; `None` if it is refused.
fn by_rule(name: &str, rule: &Value, args: &[Type]) -> Option<String> {
    let parse = |text: &str| text.parse::<Type>().unwrap();
    if rule["arity"] != args.len() {
        return None;
    }
    let fits = match (rule["kind"].as_str()?, args) {
        ("uniform", [first, ..]) => {
            let is_in = |list: &str| words(&rule[list]).contains(&first.element().name());
            let has_width = |widths: &Vec<Value>| {
                first.lanes().is_some_and(|lanes| widths.contains(&lanes.into()))
            };
            args.iter().all(|arg| arg == first)
                && is_in("elements")
                && rule["widths"].as_array().is_none_or(has_width)
                && (first.lanes().is_none() || !is_in("scalar_only"))
        }
        ("prototype", _) => {
            let mut pairs = args.iter().zip(words(&rule["params"]));
            pairs.all(|(arg, param)| arg.lanes().is_none() || arg.lanes() >= parse(param).lanes())
        }
        (_, [_, lane]) => [Element::Int, Element::UInt].map(Type::from).contains(lane),
        (_, &[test, a, b]) if name.ends_with("select") => {
            let is_alike = |arg: Type| {
                arg.element() == a.element() && [None, test.lanes()].contains(&arg.lanes())
            };
            let fits = test.element() == Element::Bool
                && if test.lanes().is_none() { a == b } else { is_alike(a) && is_alike(b) };
            return fits.then(|| Type::shaped(a.element(), test.lanes().or(a.lanes())).to_string());
        }
        (_, &[whole, low, high]) => {
            whole.element() == Element::Double
                && [low, high] == [whole.with_element(Element::UInt); 2]
        }
        _ => panic!("{name} has an unknown kind of rule"),
    };
    let result = rule["result"].as_str().filter(|_| fits)?;
    Some(match (result, result.strip_prefix("shape(arg0,")) {
        ("arg0", _) => args[0].to_string(),
        ("elem(arg0)", _) => args[0].element().to_string(),
        (_, Some(rest)) => {
            args[0].with_element(parse(rest.trim_end_matches(')')).element()).to_string()
        }
        (fixed, _) => fixed.into(),
    })
}

#[test]
#[ignore = "needs ../shared"]
fn sema_follows_each_rule_for_every_list_of_types() {
    let shapes =
        |&element| [None, Some(2), Some(3), Some(4)].map(|lanes| Type::shaped(element, lanes));
    let types: Vec<_> = Element::ALL.iter().flat_map(shapes).collect();
    let checker = Checker::new(Target::default());
    for known in reference() {
        let name = known["spelling"].as_str().unwrap();
        let rule = &known["rule"];
        let arity = rule["arity"].as_u64().unwrap() as u32;
        let nth = |number: usize| {
            (0..arity).map(|at| types[number / types.len().pow(at) % types.len()]).collect()
        };
        let wrong_counts = (0..5).flat_map(|count| types.iter().map(move |&ty| vec![ty; count]));
        for args in (0..types.len().pow(arity)).map(nth).chain(wrong_counts) {
            let call = checker
                .check(name, &args.iter().map(|&ty| ty.into()).collect::<Vec<Argument>>())
                .ok();
            assert_eq!(call.as_ref().and_then(|call| call.warning()), None);
            let result = call.map(|call| call.result().map_or("void".into(), |ty| ty.to_string()));
            assert_eq!(result, by_rule(name, rule, &args), "{name} {args:?}");
        }
    }
}
