//! The resolved tables as JSON, for programs in other languages and for users' templates.
//!
//! Each object of the JSON is a serde type here, whose doc comments become the descriptions in its
//! schema. `docs/reference/json.md` describes the same for a reader.

mod builtins;
mod common;
mod formula;
mod layout;
mod ops;
mod platform;
mod resources;
mod rules;
mod types;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use self::layout::Layout;
use crate::Tables;
use crate::user::Fields;

/// The version of this JSON's layout. Fields may be added without changing it.
const FORMAT: u32 = 1;

/// dxtab's tables, resolved: defaults are filled in, and named sets are spelled out.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "dxtab model")]
pub(crate) struct Model<'t> {
    /// The version of this layout. Fields may be added without changing it.
    format: u32,
    /// `dxil`, or the other target that the tables describe.
    architecture: &'t str,
    newest_version: String,
    /// The tables' `[user]` sections, as one.
    user: &'t Fields,
    /// In order of opcode, with the reserved slots among them.
    ops: Vec<ops::Slot<'t>>,
    enums: Vec<types::Enum<'t>>,
    structs: Vec<types::Struct<'t>>,
    semantics: Vec<platform::Semantic<'t>>,
    resources: Vec<resources::Kind<'t>>,
    handles: Vec<resources::Handle<'t>>,
    natives: Vec<rules::Native<'t>>,
    /// What every resource of a shader must meet.
    resource_requirements: Vec<resources::Requirement<'t>>,
    shader_flags: Vec<resources::ShaderFlag<'t>>,
    /// One for each form of each intrinsic, in order of name.
    rules: Vec<rules::Rule<'t>>,
    /// What intrinsics compute, apart from how they are lowered.
    intrinsics: Vec<rules::Meaning<'t>>,
    /// In order of name.
    builtins: Vec<builtins::Builtin<'t>>,
    /// Each target's policy for calls of library functions.
    targets: Vec<platform::Policy<'t>>,
    /// What LLVM's DirectX back end is told. `null` if the ops do not fit its table.
    llvm: Option<platform::Llvm<'t>>,
}

impl<'t> Model<'t> {
    pub(crate) fn new(tables: &'t Tables) -> Self {
        let Tables { table, user, .. } = tables;
        let semantics = table.semantics.iter().map(|it| platform::Semantic::new(table, it));
        let handles = table.handle_types.iter().map(|it| resources::Handle::new(table, it));
        let llvm = match &tables.llvm {
            Ok(backend) if table.is_dxil() => Some(platform::Llvm::new(backend)),
            _ => None,
        };
        Self {
            format: FORMAT,
            architecture: table.architecture(),
            newest_version: table.newest_version().to_string(),
            user: &user.top_level,
            ops: ops::slots(tables),
            enums: table.enums.iter().map(|each| types::Enum::new(each, user)).collect(),
            structs: table.structs.iter().map(|it| types::Struct::new(table, it, user)).collect(),
            semantics: semantics.collect(),
            resources: table.resource_kinds.iter().map(resources::Kind::new).collect(),
            handles: handles.collect(),
            natives: table.natives.iter().map(rules::Native::new).collect(),
            resource_requirements: resources::Requirement::on_resources(table),
            shader_flags: resources::ShaderFlag::all(table),
            rules: table.rules.iter().map(|each| rules::Rule::new(table, each, user)).collect(),
            intrinsics: rules::Meaning::all(table),
            builtins: builtins::Builtin::all(table, user),
            targets: table.policies.iter().map(platform::Policy::new).collect(),
            llvm,
        }
    }
}

/// The model, with one entry a line. That keeps the file small, and its diffs readable.
pub(crate) fn render(tables: &Tables) -> String {
    let mut serializer = serde_json::Serializer::with_formatter(Vec::new(), Layout::default());
    Model::new(tables).serialize(&mut serializer).expect("the model is plain data");
    String::from_utf8(serializer.into_inner()).expect("JSON is UTF-8")
}

/// The JSON Schema of the model.
pub(crate) fn schema() -> String {
    let generator = SchemaSettings::draft07().for_serialize().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<Model<'_>>().to_value())
}
