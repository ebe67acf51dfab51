//! A shader that makes one call of an op, and stores the result.

use std::fmt::Write;

use dxtab_runtime::TABLE;
use dxtab_table::matcher::OpFunction;
use dxtab_table::model::{
    Contents, Op, Param, Precision, RegisterClass, ResourceKindFacts, Role, Scalar, Ty, Type,
};
use dxtab_table::{Stage, Version};

use crate::random::Random;

const STAGES: [Stage; 3] = [Stage::Compute, Stage::Pixel, Stage::Vertex];
const HANDLE: &str = "%dx.types.Handle";
/// The first version with annotated handles.
const ANNOTATIONS: Version = Version::from_minor(6);
const NEWEST: Version = Version::NEWEST_RELEASED;
const F32: u32 = 9;

#[derive(Clone)]
pub struct Shader {
    pub op: &'static Op,
    version: Version,
    stage: Stage,
    threads: [u32; 3],
    native_16_bit: bool,
    overload: Vec<Ty>,
    operands: Vec<Operand>,
    /// The field that is stored, if the result is a struct.
    field: u32,
}

#[derive(Clone, Copy)]
enum Operand {
    Undef,
    Variable,
    Int(i64),
    Float(f64),
    Handle(Resource),
}

#[derive(Clone, Copy)]
struct Resource {
    kind: &'static ResourceKindFacts,
    class: RegisterClass,
    /// A `ComponentType`.
    component: u32,
    components: u32,
    samples: u32,
    size: u32,
    rasterizer_ordered: bool,
    globally_coherent: bool,
    /// One bit says that a buffer has a counter, or that a sampler compares.
    counts_or_compares: bool,
    from_heap: bool,
}

impl Shader {
    /// Ops that make handles, or need a signature or another stage, are tested elsewhere.
    pub fn can_call(op: &Op) -> bool {
        let is_plain = |param: &Param| {
            matches!(param.ty, Type::Scalar(_) | Type::Var(_))
                || param.role.is_some_and(Role::is_handle)
        };
        let yields_numbers = match op.result {
            Type::Struct(id, _) => !matches!(TABLE[id].forms[0].fields[0].ty, Type::Pointer(..)),
            _ => true,
        };
        let takes_status = op.name == "CheckAccessFullyMapped";
        op.versions.since <= NEWEST
            && STAGES.iter().any(|&stage| op.stages.at(NEWEST).contains(stage))
            && op.params.iter().all(is_plain)
            && op.vars.iter().all(|var| !var.ever().scalars.is_empty())
            && yields_numbers
            && !takes_status
            && !op.uses_signature()
    }

    /// A call whose operands suit their roles, though its resource may not suit the op.
    pub fn plausible(op: &'static Op, random: &mut Random) -> Self {
        let versions = op.versions.iter().filter(|&version| version <= NEWEST);
        let version = random.pick(&versions.collect::<Vec<_>>());
        let overload = op.vars.iter().map(|var| {
            Ty::Scalar(random.pick(&var.types.at(version).scalars.iter().collect::<Vec<_>>()))
        });
        let overload = overload.collect();
        let resource = Resource::plausible(random.pick(&kinds()), random);
        let mut operands = Vec::new();
        for (position, param) in op.params.iter().enumerate() {
            let among_role =
                op.params[..position].iter().filter(|it| it.role == param.role).count();
            operands.push(Operand::plausible(op, param, among_role, resource, random));
        }
        Self {
            op,
            version,
            stage: random.pick(&STAGES),
            threads: [4, 2, 1],
            native_16_bit: version >= Version::NATIVE_16_BIT && !random.one_in(4),
            overload,
            operands,
            field: 0,
        }
    }

    /// The same shader with one or two things changed.
    pub fn spoiled(&self, random: &mut Random) -> Self {
        let mut shader = self.clone();
        for _ in 0..=random.below(2) {
            match random.below(12) {
                0 => shader.version = Version::from_minor(random.below(10) as u8),
                1 => shader.stage = random.pick(&STAGES),
                2 => shader.threads = [0; 3].map(|_| 1 + random.below(4)),
                3 => shader.field = random.below(5),
                4 => shader.native_16_bit ^= true,
                5 | 6 => shader.spoil_one(shader.op.handle_operands().collect(), random),
                _ => shader.spoil_one((0..shader.operands.len()).collect(), random),
            }
        }
        shader
    }

    fn spoil_one(&mut self, positions: Vec<usize>, random: &mut Random) {
        if !positions.is_empty() {
            self.operands[random.pick(&positions)].spoil(random);
        }
    }

    pub fn text(&self) -> String {
        let precision = if self.native_16_bit { Precision::Native } else { Precision::Minimum };
        let function = self.op.function(&TABLE, &self.overload, precision).unwrap();
        let mut writer = Writer::new(self.version);
        let output = writer.handle(Resource::output());
        writer.line(format!(
            "%loaded = call {} @dx.op.bufferLoad.i32(i32 68, {HANDLE} {output}, i32 0, i32 undef)",
            "%dx.types.ResRet.i32"
        ));
        writer.line("%word = extractvalue %dx.types.ResRet.i32 %loaded, 0".into());

        let mut arguments = vec![format!("i32 {}", self.op.opcode)];
        for (&operand, ty) in self.operands.iter().zip(&function.params) {
            arguments.push(format!("{} {}", spell(ty), writer.operand(operand, ty)));
        }
        let call = format!(
            "call {} @{}({})",
            spell(&function.result),
            function.name,
            arguments.join(", ")
        );
        if function.result == Ty::Void {
            writer.line(call);
        } else {
            let result = writer.value(call);
            let word = writer.word_of(result, &function.result, self.field);
            writer.line(format!(
                "call void @dx.op.bufferStore.i32(i32 69, {HANDLE} {output}, i32 0, i32 undef, \
                 i32 {word}, i32 undef, i32 undef, i32 undef, i8 1)"
            ));
        }
        self.module(&function, &writer)
    }

    fn module(&self, function: &OpFunction, writer: &Writer) -> String {
        let Self { stage, threads: [x, y, z], .. } = self;
        let mut text = format!(
            "target triple = \"dxil-pc-shadermodel{}-{stage}\"\n{DECLARATIONS}",
            self.version.shader_model()
        );
        if let Ty::Named(name) = &function.result
            && !text.contains(&format!("%{name} ="))
        {
            let fields: Vec<_> = TABLE.struct_fields(name).unwrap().iter().map(spell).collect();
            writeln!(text, "%{name} = type {{ {} }}", fields.join(", ")).unwrap();
        }
        if !text.contains(&format!("@{}(", function.name)) {
            let params: String =
                function.params.iter().map(|ty| format!(", {}", spell(ty))).collect();
            writeln!(text, "declare {} @{}(i32{params})", spell(&function.result), function.name)
                .unwrap();
        }
        let mut attributes = format!("\"hlsl.shader\"=\"{stage}\"");
        if *stage == Stage::Compute {
            attributes += &format!(" \"hlsl.numthreads\"=\"{x},{y},{z}\"");
        }
        writeln!(text, "define void @main() {attributes} {{\n{}  ret void\n}}", writer.body)
            .unwrap();
        if self.native_16_bit {
            text += "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"dx.nativelowprec\", i32 1}\n";
        }
        if self.version < ANNOTATIONS {
            let lists = writer.records.each_ref().map(|records| match records[..] {
                [] => "null".into(),
                _ => format!("!{{{}}}", records.join(", ")),
            });
            writeln!(text, "!dx.resources = !{{!1}}\n!1 = !{{{}}}", lists.join(", ")).unwrap();
        }
        text
    }
}

const DECLARATIONS: &str = "\
%dx.types.Handle = type { ptr }
%dx.types.ResBind = type { i32, i32, i32, i8 }
%dx.types.ResourceProperties = type { i32, i32 }
%dx.types.ResRet.i32 = type { i32, i32, i32, i32, i32 }
declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromBinding(i32, %dx.types.ResBind, i32, i1)
declare %dx.types.Handle @dx.op.createHandleFromHeap(i32, i32, i1, i1)
declare %dx.types.Handle @dx.op.annotateHandle(i32, %dx.types.Handle, %dx.types.ResourceProperties)
declare %dx.types.ResRet.i32 @dx.op.bufferLoad.i32(i32, %dx.types.Handle, i32, i32)
declare void @dx.op.bufferStore.i32(i32, %dx.types.Handle, i32, i32, i32, i32, i32, i32, i8)
";

fn kinds() -> Vec<&'static ResourceKindFacts> {
    TABLE.resource_kinds.iter().collect()
}

fn spell(ty: &Ty) -> String {
    match ty {
        Ty::Scalar(Scalar::F16) => "half".into(),
        Ty::Scalar(Scalar::F32) => "float".into(),
        Ty::Scalar(Scalar::F64) => "double".into(),
        other => other.to_string(),
    }
}

impl Operand {
    /// `position` counts the operands of its role.
    fn plausible(
        op: &Op,
        param: &Param,
        position: usize,
        resource: Resource,
        random: &mut Random,
    ) -> Self {
        let kind = resource.kind;
        let if_below =
            |count: u8, operand| if position < count.into() { operand } else { Self::Undef };
        let sampler = |counts_or_compares, random: &mut Random| {
            let kind = TABLE.resource_kind_named("Sampler").unwrap();
            Self::Handle(Resource { counts_or_compares, ..Resource::plausible(kind, random) })
        };
        if let Some(values) = param.values {
            return Self::Int(random.pick(&TABLE[values].values).value as i64);
        }
        match param.role {
            Some(Role::Resource) if position == 0 => Self::Handle(resource),
            Some(Role::Resource) => {
                Self::Handle(Resource::plausible(random.pick(&kinds()), random))
            }
            Some(Role::Sampler | Role::AnySampler) => sampler(false, random),
            Some(Role::ComparisonSampler) => sampler(true, random),
            Some(Role::Coordinate) if op.operand_with(Role::AnySampler).is_some() => {
                if_below(kind.gradients, Self::Variable)
            }
            Some(Role::Coordinate) => if_below(kind.coordinates.max(1), Self::Variable),
            Some(Role::Offset) if resource.class == RegisterClass::Uav => Self::Undef,
            Some(Role::Offset) => if_below(kind.offsets, Self::Int(1)),
            Some(Role::GradientX | Role::GradientY) => if_below(kind.gradients, Self::Variable),
            Some(Role::Level | Role::Clamp) => random.pick(&[Self::Undef, Self::Int(0)]),
            Some(Role::Mask) => Self::Int(15),
            Some(Role::Alignment) => Self::Int(4),
            Some(Role::CounterStep) => Self::Int(1),
            _ if param.constant || param.ty == Type::Scalar(Scalar::I8) => Self::Int(0),
            _ => Self::Variable,
        }
    }

    fn spoil(&mut self, random: &mut Random) {
        if let Self::Handle(resource) = self {
            return resource.spoil(random);
        }
        let integers = [0, 1, 2, 3, 4, 5, 7, 8, 15, 16, 255, -1, -8, -9, 4096, i32::MAX.into()];
        let floats = [-0.0, 0.5, 16.0, -17.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
        *self = match random.below(6) {
            0 | 1 => Self::Undef,
            2 => Self::Variable,
            3 => Self::Float(random.pick(&floats)),
            _ => Self::Int(random.pick(&integers)),
        };
    }
}

impl Resource {
    fn output() -> Self {
        let kind = TABLE.resource_kind_named("RawBuffer").unwrap();
        Self { class: RegisterClass::Uav, ..Self::plausible(kind, &mut Random(0)) }
    }

    fn plausible(kind: &'static ResourceKindFacts, random: &mut Random) -> Self {
        Self {
            kind,
            class: random.pick(&kind.classes),
            component: F32,
            components: 1 + random.below(4),
            samples: 0,
            size: 32,
            rasterizer_ordered: false,
            globally_coherent: false,
            counts_or_compares: false,
            from_heap: false,
        }
    }

    fn spoil(&mut self, random: &mut Random) {
        match random.below(12) {
            0 => self.class = random.pick(RegisterClass::ALL),
            1 => self.component = random.below(20),
            2 => self.components = random.below(6),
            3 => self.samples = 4,
            4 => self.size = random.pick(&[0, 1, 2, 6, 16, 2048, 2052, 65536, 65552]),
            5 => self.rasterizer_ordered = true,
            6 => self.globally_coherent = true,
            7 => self.counts_or_compares ^= true,
            8 => self.from_heap = true,
            _ => *self = Self::plausible(random.pick(&kinds()), random),
        }
    }

    /// The operand of `AnnotateHandle`.
    fn properties(self) -> String {
        let first = u32::from(self.kind.number)
            | u32::from(self.class == RegisterClass::Uav) << 12
            | u32::from(self.rasterizer_ordered) << 13
            | u32::from(self.globally_coherent) << 14
            | u32::from(self.counts_or_compares) << 15;
        let second = match self.kind.contents {
            Contents::Typed => self.component | self.components << 8 | self.samples << 16,
            Contents::Structured | Contents::Constants => self.size,
            Contents::Feedback => self.samples,
            Contents::Bytes | Contents::Nothing => 0,
        };
        format!("%dx.types.ResourceProperties {{ i32 {first}, i32 {second} }}")
    }

    /// Its entry in `!dx.resources`. The id is also the register.
    fn record(self, id: usize) -> String {
        let Self { component, size, samples, counts_or_compares, .. } = self;
        let kind = self.kind.number;
        let tags = match self.kind.contents {
            Contents::Typed => format!("!{{i32 0, i32 {component}}}"),
            Contents::Structured => format!("!{{i32 1, i32 {size}}}"),
            Contents::Feedback => format!("!{{i32 2, i32 {samples}}}"),
            _ => "null".into(),
        };
        let rest = match self.class {
            RegisterClass::Srv => format!("i32 {kind}, i32 {samples}, {tags}"),
            RegisterClass::Uav => format!(
                "i32 {kind}, i1 {}, i1 {counts_or_compares}, i1 {}, {tags}",
                self.globally_coherent, self.rasterizer_ordered
            ),
            RegisterClass::CBuffer => format!("i32 {size}, null"),
            RegisterClass::Sampler => format!("i32 {}, null", u8::from(counts_or_compares)),
        };
        let symbol = format!("[{} x float] undef", self.components);
        format!("!{{i32 {id}, {symbol}, !\"\", i32 0, i32 {id}, i32 1, {rest}}}")
    }
}

/// Writes the instructions of the entry point.
struct Writer {
    version: Version,
    body: String,
    /// By class.
    records: [Vec<String>; 4],
}

impl Writer {
    fn new(version: Version) -> Self {
        Self { version, body: String::new(), records: Default::default() }
    }

    fn line(&mut self, line: String) {
        writeln!(self.body, "  {line}").unwrap();
    }

    fn value(&mut self, instruction: String) -> String {
        let name = format!("%v{}", self.body.len());
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn handle(&mut self, resource: Resource) -> String {
        let class = resource.class as usize;
        let id = self.records[class].len();
        self.records[class].push(resource.record(id));
        if self.version < ANNOTATIONS {
            return self.value(format!(
                "call {HANDLE} @dx.op.createHandle(i32 57, i8 {class}, i32 {id}, i32 {id}, i1 false)"
            ));
        }
        let created = if resource.from_heap {
            let is_sampler = resource.class == RegisterClass::Sampler;
            format!("createHandleFromHeap(i32 218, i32 {id}, i1 {is_sampler}, i1 false)")
        } else {
            let range = format!("%dx.types.ResBind {{ i32 {id}, i32 {id}, i32 0, i8 {class} }}");
            format!("createHandleFromBinding(i32 217, {range}, i32 {id}, i1 false)")
        };
        let created = self.value(format!("call {HANDLE} @dx.op.{created}"));
        let properties = resource.properties();
        self.value(format!(
            "call {HANDLE} @dx.op.annotateHandle(i32 216, {HANDLE} {created}, {properties})"
        ))
    }

    fn operand(&mut self, operand: Operand, ty: &Ty) -> String {
        let spelled = spell(ty);
        match (operand, ty.elem()) {
            (Operand::Handle(resource), _) => self.handle(resource),
            (Operand::Undef, _) | (_, None) => "undef".into(),
            (Operand::Variable, Some(Scalar::I32)) => "%word".into(),
            (Operand::Variable, Some(Scalar::I64)) => self.value("zext i32 %word to i64".into()),
            (Operand::Variable, Some(Scalar::Int(_))) => {
                self.value(format!("trunc i32 %word to {spelled}"))
            }
            (Operand::Variable, Some(Scalar::Float(_))) => {
                self.value(format!("uitofp i32 %word to {spelled}"))
            }
            // Every type of float holds these exactly.
            (Operand::Int(number), Some(Scalar::Float(_))) => format!("{}.0", number % 1024),
            (Operand::Float(number), Some(Scalar::Float(_))) => {
                format!("{:#018X}", number.to_bits())
            }
            (Operand::Int(number), Some(scalar)) => (number as u64 & scalar.mask()).to_string(),
            (Operand::Float(number), Some(scalar)) => (number as u64 & scalar.mask()).to_string(),
        }
    }

    /// An `i32` that depends on the value, or on one field of it.
    fn word_of(&mut self, value: String, ty: &Ty, field: u32) -> String {
        let spelled = spell(ty);
        match ty {
            Ty::Named(name) => {
                let fields = TABLE.struct_fields(name).unwrap();
                let field = field as usize % fields.len();
                let member = self.value(format!("extractvalue {spelled} {value}, {field}"));
                self.word_of(member, &fields[field], 0)
            }
            Ty::Scalar(Scalar::I32) => value,
            Ty::Scalar(Scalar::I64) => self.value(format!("trunc i64 {value} to i32")),
            Ty::Scalar(Scalar::Int(_)) => self.value(format!("zext {spelled} {value} to i32")),
            _ => self.value(format!("fptoui {spelled} {value} to i32")),
        }
    }
}
