//! Holds every field of `dxtab emit json` against DXC's database of ops.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::{dxtab, read, shared};

fn both() -> (Value, Value) {
    let reference = serde_json::from_str(&read(shared("reference/dxil-ops.json"))).unwrap();
    (dxtab(["emit", "json"]).succeeds().json(), reference)
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn set(value: &Value) -> BTreeSet<String> {
    list(value).iter().map(|each| text(each).to_owned()).collect()
}

fn minor(version: &Value) -> u32 {
    text(version)[2..].parse().unwrap()
}

/// What a list of changes says about DXIL 1.`version`.
fn at<'v>(changes: &'v Value, version: u32, key: &str) -> &'v Value {
    &list(changes).iter().rfind(|change| minor(&change["since"]) <= version).unwrap()[key]
}

/// One of our types in the database's notation.
fn their_type(ours: &Value, ty: &str, vars: &[&str]) -> String {
    let inner = |ty: &str| their_type(ours, ty, vars);
    if let Some(index) = vars.iter().position(|var| *var == ty) {
        return format!("${index}");
    }
    if let Some((elem, lanes)) =
        ty.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once("; "))
    {
        return format!("<{lanes} x {}>", inner(elem));
    }
    let named = list(&ours["structs"]).iter().find(|each| each["name"] == ty);
    match (ty.strip_suffix('>').and_then(|rest| rest.split_once('<')), ty) {
        (Some(("Ptr", pointee)), _) => match pointee.split_once(", ") {
            Some((pointee, space)) => format!("{} addrspace({space})*", inner(pointee)),
            None => format!("{}*", inner(pointee)),
        },
        (Some((name, argument)), _) => format!("{}({})", name.to_lowercase(), inner(argument)),
        (_, "f16") => "half".into(),
        (_, "f32") => "float".into(),
        (_, "f64") => "double".into(),
        _ => named.map_or(ty.into(), |each| format!("%{}", text(&each["forms"][0]["name"]))),
    }
}

/// The database does not say from which version an overload exists. `late_overloads` asks DXC.
fn overloads_of(dimension: &Value) -> BTreeSet<String> {
    let vectors = set(&dimension["vector"]).into_iter().map(|ty| format!("[{ty}]"));
    let others =
        ["udt", "object"].into_iter().filter(|kind| dimension[kind] == true).map(String::from);
    set(&dimension["scalar"]).into_iter().chain(vectors).chain(others).collect()
}

fn stages_in(reference: &Value, op: &Value, version: u32) -> BTreeSet<String> {
    let mut stages =
        set(if op["stages"] == "all" { &reference["all_stages"] } else { &op["stages"] });
    if version < 6 && set(&op["flags"]).contains("gradient") {
        stages.retain(|stage| !["compute", "amplification", "mesh"].contains(&stage.as_str()));
    }
    stages
}

#[test]
#[ignore = "needs ../shared"]
fn ops_equal_the_database() {
    let (ours, reference) = both();
    assert_eq!(ours["format"], 1);
    assert_eq!(list(&ours["ops"]).len(), list(&reference["ops"]).len());
    // The table has more flags than the database, which has other fields for these three.
    let mut known_flags = set(&json!(["noduplicate", "noreturn", "translated"]));
    for op in list(&reference["ops"]) {
        known_flags.extend(set(&op["flags"]));
    }
    for (op, theirs) in list(&ours["ops"]).iter().zip(list(&reference["ops"])) {
        let name = text(&theirs["name"]);
        for key in ["name", "opcode", "reserved"] {
            assert_eq!(op[key], theirs[key], "{name}");
        }
        if op["reserved"] == true {
            continue;
        }
        assert_eq!(op["class"], theirs["class"], "{name}");
        assert!(text(&op["doc"]).ends_with('.') && op["subject"] != "Other", "{name}");
        let shares_class =
            theirs["note"].as_str().is_some_and(|note| note.starts_with("shares class"));
        assert_eq!(op["class_exception"].is_string(), shares_class, "{name}");
        check_signature(&ours, op, theirs);

        let mut flags = set(&theirs["flags"]);
        let attribute = text(&theirs["attr"]);
        flags.extend(
            ["noduplicate", "noreturn"]
                .into_iter()
                .filter(|flag| *flag == attribute)
                .map(String::from),
        );
        if theirs.get("min_sm_translated").is_some() {
            flags.insert("translated".into());
        }
        let mut own_flags = set(&op["flags"]);
        own_flags.retain(|flag| known_flags.contains(flag));
        assert_eq!(own_flags != flags, op["differs_from_dxc"]["flags"].is_string(), "{name}");
        let memory = match attribute {
            "readnone" => "none",
            "readonly" => "read",
            "argmemonly" => "arguments",
            _ => "any",
        };
        assert_eq!(op["memory"], memory, "{name}");
        assert_eq!(set(&op["shader_flags"]).contains("WaveOps"), flags.contains("wave"), "{name}");

        let since = minor(&theirs["min_sm"]).max(theirs.get("since_dxil").map_or(0, minor));
        assert_eq!(op["versions"]["since"], format!("1.{since}"), "{name}");
        let has_last_version = op["versions"]["before"].is_string();
        assert_eq!(op["differs_from_dxc"]["versions"].is_string(), has_last_version, "{name}");
        assert_eq!(list(&op["overloads"]).len(), list(&theirs["overloads"]).len(), "{name}");
        for version in since..=minor(&reference["source"]["dxil_version"]) {
            let case = format!("{name} in 1.{version}");
            assert_eq!(
                set(at(&op["stages"], version, "stages")),
                stages_in(&reference, theirs, version),
                "{case}"
            );
        }
        for (var, dimension) in list(&op["overloads"]).iter().zip(list(&theirs["overloads"])) {
            let newest = list(&var["versions"]).last().unwrap();
            assert_eq!(set(&newest["types"]), overloads_of(dimension), "{name}");
        }
    }
}

fn check_signature(ours: &Value, op: &Value, theirs: &Value) {
    let vars: Vec<_> = list(&op["overloads"]).iter().map(|var| text(&var["name"])).collect();
    let params = list(&op["params"]).iter().map(|param| {
        let ty = their_type(ours, text(&param["type"]), &vars);
        json!([param["name"], ty, param["unsigned"], param["constant"], param["enum"]])
    });
    let wanted = list(&theirs["params"]).iter().map(|param| {
        let values = param.get("enum").unwrap_or(&param["enum_hint"]);
        json!([
            param["name"],
            param["type"],
            param["unsigned"] == true,
            param["const"] == true,
            values
        ])
    });
    assert_eq!(params.collect::<Value>(), wanted.collect::<Value>(), "{}", op["name"]);
    let limits =
        |op: &Value| Value::from_iter(list(&op["params"]).iter().map(|p| p["max"].clone()));
    let is_declared = op["differs_from_dxc"]["operands"].is_string();
    assert_eq!(limits(op) != limits(theirs), is_declared, "{}", op["name"]);

    // Our scalar results always take the shape of a vector overload.
    let mut result = their_type(ours, text(&op["result"]), &vars);
    let dimensions = list(&theirs["overloads"]);
    if matches!(dimensions, [only] if only.get("vector").is_some())
        && ["i1", "i32"].contains(&&*result)
    {
        result = format!("shape($0,{result})");
    }
    // An `i1` in the shape of `i1`, the only overload, is that overload.
    let only_bool = theirs["overloads"] == json!([{ "scalar": ["i1"] }]);
    let wanted = if only_bool && theirs["result"] == "shape($0,i1)" {
        "$0"
    } else {
        text(&theirs["result"])
    };
    assert_eq!(result, wanted, "{}", op["name"]);
}

#[test]
#[ignore = "needs ../shared"]
fn enums_and_structs_equal_the_database() {
    let (ours, reference) = both();
    // The others describe containers and signatures, and no op takes them.
    let is_listed = |each: &&Value| reference["enums"].get(text(&each["name"])).is_some();
    let enums = list(&ours["enums"]).iter().filter(is_listed);
    let enums = enums.map(|each| (text(&each["name"]), json!([each["flags"], each["values"]])));
    let wanted = reference["enums"].as_object().unwrap().iter();
    let wanted =
        wanted.map(|(name, each)| (name, json!([each["kind"] == "flags", each["values"]])));
    assert_eq!(enums.collect::<Value>(), wanted.collect::<Value>());

    let mut structs = json!({});
    for form in list(&ours["structs"]).iter().flat_map(|each| list(&each["forms"])) {
        let arguments = set(&form["types"])
            .into_iter()
            .chain(list(&form["types"]).is_empty().then(String::new));
        for argument in arguments.filter(|ty| !ty.starts_with('[')) {
            let fields = list(&form["fields"]).iter().map(|field| {
                let ty = if field["type"] == "T" { &argument } else { text(&field["type"]) };
                json!({ "name": field["name"], "type": their_type(&ours, ty, &[]) })
            });
            structs[format!("%{}", text(&form["name"]).replace("{T}", &argument))] =
                fields.collect();
        }
    }
    assert_eq!(structs, reference["structs"]);
}

#[test]
#[ignore = "needs ../shared"]
fn aliases_are_the_names_that_llvm_has() {
    let (ours, _) = both();
    let page = read(shared("reference/llvm-vs-dxc.md"));
    let rows = page.lines().map(|line| line.split('|').map(str::trim).collect::<Vec<_>>());
    let renames = rows.filter(|cells| cells.len() == 5 && cells[1].parse::<u32>().is_ok());
    let wanted =
        renames.map(|cells| (cells[3], cells[2].to_owned())).chain([("Countbits", "CBits".into())]);
    let aliases = list(&ours["ops"])
        .iter()
        .flat_map(|op| set(&op["aliases"]).into_iter().map(|alias| (text(&op["name"]), alias)));
    assert_eq!(aliases.collect::<BTreeSet<_>>(), wanted.collect());
}

#[test]
#[ignore = "needs ../shared"]
fn every_intrinsic_has_its_rule() {
    let (ours, _) = both();
    let intrinsics: Value =
        serde_json::from_str(&read(shared("reference/intrinsics.json"))).unwrap();
    for intrinsic in list(&intrinsics["intrinsics"]) {
        let name = &text(&intrinsic["name"])["llvm.".len()..];
        let lowering = &intrinsic["lowering"];
        let forms: Vec<_> =
            list(&ours["rules"]).iter().filter(|rule| rule["intrinsic"] == name).collect();
        let fits = |rule: &&Value| match text(&lowering["kind"]) {
            "op" if rule["kind"] == "refused" => {
                ["dx.load.input", "dx.store.output"].contains(&name)
            }
            "op" => rule["ops"] == json!([lowering["op"]]),
            "expand" => rule["kind"] == "formula",
            _ => rule["kind"] == "native",
        };
        assert!(forms.iter().any(fits), "{name}: {forms:?}");
    }
}
