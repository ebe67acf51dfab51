//! Holds the runtime's own source to two rules: imports point one way, and an op is named only to
//! emit it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use dxtab_runtime::OpCode;

use crate::support::{read, root};

/// The runtime's modules from the bottom up. Each may import only those before it.
const LAYERS: &[&str] = &[
    "generated",
    "limits",
    "ir",
    "llvm37",
    "container",
    "resource",
    "signature",
    "root_signature",
    "entry",
    "disassemble",
    "reflection",
    "pass",
    "sema",
    "dialect",
    "calls",
    "flow",
    "memory",
    "resources",
    "handles",
    "values",
    "dxil",
    "input",
    "inspect",
    "lower",
    "builder",
];

/// The parts of these are one data structure each, whose types refer to each other.
const MAY_HAVE_CIRCLES: &[&str] = &["ir", "builder", "generated"];

/// What Rust emits for an ordering, for the builder's `mesh_payload`, and for a wide product.
const OTHER_OPS: [&str; 3] = ["Barrier", "GetMeshPayload", "UMul"];

/// The path of a module or an item from the crate's root.
type ItemPath = Vec<String>;

#[derive(Default)]
struct SourceFile {
    text: String,
    /// What each `use` brings in, by the name that it has in this file.
    imports: BTreeMap<String, ItemPath>,
}

struct Crate(BTreeMap<ItemPath, SourceFile>);

impl Crate {
    fn runtime() -> Self {
        let mut files = BTreeMap::new();
        read_folder(&root().join("runtime/src"), &[], &mut files);
        Self(files)
    }

    /// The file that defines an item, looking through re-exports.
    fn defining_file(&self, path: &[String]) -> ItemPath {
        let depth = (0..=path.len()).rfind(|&depth| self.0.contains_key(&path[..depth])).unwrap();
        let (file, rest) = path.split_at(depth);
        match rest.first().and_then(|name| self.0[file].imports.get(name)) {
            Some(original) if original != path => self.defining_file(original),
            _ => file.to_vec(),
        }
    }

    fn imported_files(&self, file: &ItemPath) -> BTreeSet<ItemPath> {
        let imports = self.0[file].imports.values().map(|path| self.defining_file(path));
        imports.filter(|imported| !imported.is_empty() && imported != file).collect()
    }
}

fn read_folder(folder: &Path, module: &[String], files: &mut BTreeMap<ItemPath, SourceFile>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let mut child = module.to_vec();
        if !["mod", "lib"].contains(&stem) {
            child.push(stem.into());
        }
        if path.is_dir() {
            read_folder(&path, &child, files);
        } else if child.first().is_some_and(|first| first == "generated") {
            files.insert(child, SourceFile::default());
        } else {
            let file = read_file(&path, &child);
            files.insert(child, file);
        }
    }
}

fn read_file(path: &Path, module: &ItemPath) -> SourceFile {
    let text = read(path);
    let items = syn::parse_file(&text).unwrap().items;
    let mut imports = BTreeMap::new();
    for item in &items {
        let syn::Item::Use(import) = item else { continue };
        let syn::UseTree::Path(first) = &import.tree else { continue };
        let is_child =
            items.iter().any(|it| matches!(it, syn::Item::Mod(it) if it.ident == first.ident));
        if is_child || ["crate", "self", "super"].iter().any(|word| first.ident == word) {
            add_imports(&import.tree, module.clone(), &mut imports);
        }
    }
    SourceFile { text, imports }
}

fn add_imports(tree: &syn::UseTree, mut path: ItemPath, imports: &mut BTreeMap<String, ItemPath>) {
    let mut follow = |name: &syn::Ident| match name.to_string().as_str() {
        "crate" => path.clear(),
        "super" => drop(path.pop()),
        "self" => {}
        name => path.push(name.into()),
    };
    match tree {
        syn::UseTree::Path(step) => {
            follow(&step.ident);
            add_imports(&step.tree, path, imports);
        }
        syn::UseTree::Name(last) => {
            follow(&last.ident);
            imports.insert(path.last().cloned().unwrap_or_default(), path);
        }
        syn::UseTree::Rename(last) => {
            follow(&last.ident);
            imports.insert(last.rename.to_string(), path);
        }
        syn::UseTree::Group(group) => {
            for item in &group.items {
                add_imports(item, path.clone(), imports);
            }
        }
        syn::UseTree::Glob(_) => drop(imports.insert(path.join("::"), path)),
    }
}

#[test]
fn a_module_imports_only_the_layers_below_it() {
    let layer = |file: &ItemPath| {
        let position = LAYERS.iter().position(|layer| *layer == file[0]);
        position.unwrap_or_else(|| panic!("give `{}` its place in LAYERS", file[0]))
    };
    let runtime = Crate::runtime();
    let mut upward = Vec::new();
    for file in runtime.0.keys().filter(|file| !file.is_empty()) {
        for imported in runtime.imported_files(file) {
            if layer(&imported) > layer(file) {
                upward.push(format!("{} imports {}", file.join("/"), imported.join("/")));
            }
        }
    }
    assert_eq!(upward, [""; 0]);
}

#[test]
fn no_files_import_each_other() {
    let runtime = Crate::runtime();
    let mut in_circles = Vec::new();
    for file in runtime.0.keys().filter(|file| !file.is_empty()) {
        let mut reached = BTreeSet::new();
        let mut pending = vec![file.clone()];
        while let Some(next) = pending.pop() {
            let imported = runtime.imported_files(&next);
            pending.extend(imported.into_iter().filter(|it| reached.insert(it.clone())));
        }
        if reached.contains(file) && !MAY_HAVE_CIRCLES.contains(&file[0].as_str()) {
            in_circles.push(file.join("/"));
        }
    }
    assert_eq!(in_circles, [""; 0]);
}

/// The ops that a file names as `OpCode::Name`, outside comments.
fn ops_named_in(file: &SourceFile) -> BTreeSet<&str> {
    let code = file.text.lines().filter(|line| !line.trim_start().starts_with("//"));
    let after_prefix =
        code.flat_map(|line| line.split("OpCode::").zip(line.split("OpCode::").skip(1)));
    let names = after_prefix
        .filter(|(before, _)| !before.ends_with(char::is_alphanumeric))
        .filter_map(|(_, after)| after.split(|c: char| !c.is_alphanumeric()).next());
    names.filter_map(OpCode::from_name).map(OpCode::name).collect()
}

#[test]
fn rust_names_only_the_ops_that_native_lowerings_emit() {
    let runtime = Crate::runtime();
    let named: BTreeSet<&str> = runtime.0.values().flat_map(ops_named_in).collect();
    assert_eq!(named, crate::natives::EMITTED_OPS.into_iter().chain(OTHER_OPS).collect());
}
