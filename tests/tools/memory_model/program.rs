//! Random functions that fold what they load into a hash, and store values made from it. They
//! stay within their objects and never read padding, so their results are defined.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::types::Ty;
use crate::support::random::Random;

pub fn module(random: &mut Random, functions: usize) -> String {
    let mut writer = Writer {
        random,
        text: String::new(),
        globals: BTreeSet::new(),
        objects: Vec::new(),
        hash: String::new(),
        count: 0,
        registers: 0,
        block: String::new(),
    };
    for number in 0..functions {
        writer.function(number);
    }
    writer.text + &writer.globals.into_iter().collect::<Vec<_>>().join("\n") + "\n"
}

#[derive(Clone)]
struct Object {
    pointer: String,
    space: u32,
    ty: Ty,
}

/// A pointer, and the objects and offsets that it may have.
#[derive(Clone)]
struct Place {
    pointer: String,
    space: u32,
    ty: Ty,
    targets: Vec<(usize, u32)>,
}

impl Place {
    fn operand(&self) -> String {
        format!("ptr addrspace({}) {}", self.space, self.pointer)
    }

    fn align(&self) -> u32 {
        1 << self.targets.iter().fold(16, |bits, (_, offset)| bits | offset).trailing_zeros()
    }
}

struct Writer<'r> {
    random: &'r mut Random,
    text: String,
    globals: BTreeSet<String>,
    objects: Vec<Object>,
    hash: String,
    block: String,
    count: u32,
    registers: u32,
}

impl Writer<'_> {
    fn line(&mut self, text: String) {
        writeln!(self.text, "  {text}").unwrap();
    }

    fn name(&mut self) -> String {
        self.count += 1;
        format!("v{}", self.count)
    }

    fn value(&mut self, text: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {text}"));
        name
    }

    fn start(&mut self, block: &str) {
        writeln!(self.text, "{block}:").unwrap();
        self.block = block.into();
    }

    /// A number below `bound` that is not known until the program runs.
    fn unknown(&mut self, bound: u32) -> String {
        let source = self.random.pick(&["%a", "%b", &self.hash]).to_owned();
        self.value(format!("urem i32 {source}, {bound}"))
    }

    fn function(&mut self, number: usize) {
        writeln!(self.text, "define i32 @f{number}(i32 %a, i32 %b) {{").unwrap();
        self.start("entry");
        self.hash = "%a".into();
        self.objects = Vec::new();
        for _ in 0..1 + self.random.below(3) {
            self.add_objects();
        }
        for _ in 0..2 + self.random.below(10) {
            self.step();
        }
        for index in 0..self.objects.len() {
            let whole = self.whole(index);
            for (at, ty) in whole.ty.leaves() {
                let place = self.moved(&whole, at, ty.clone());
                self.load(&place);
            }
        }
        writeln!(self.text, "  ret i32 {}\n}}\n", self.hash).unwrap();
    }

    /// Adds one or two objects of a type, so that whole copies and merges have somewhere to go.
    fn add_objects(&mut self) {
        let ty = std::iter::repeat_with(|| Ty::random(self.random, 3))
            .find(|ty| ty.leaves().len() < 150 && ty.size() < 4000)
            .unwrap();
        for _ in 0..1 + self.random.below(2) {
            let kind = self.random.below(6);
            let name = format!("@{}", self.name());
            let space = if kind == 1 { 3 } else { 0 };
            let pointer = match kind {
                0 | 1 => {
                    let value = ty.constant(self.random);
                    self.globals.insert(format!(
                        "{name} = internal addrspace({space}) global {ty} {value}, align 16"
                    ));
                    name
                }
                2 if self.registers < 60 && ty != Ty::Scalar("i8", 1) => self.add_element(&ty),
                _ => self.value(format!("alloca {ty}, align 16")),
            };
            self.objects.push(Object { pointer, space, ty: ty.clone() });
            if kind > 1 {
                let whole = self.whole(self.objects.len() - 1);
                self.fill(&whole, &ty.size().to_string());
            }
        }
    }

    fn add_element(&mut self, ty: &Ty) -> String {
        let is_typed = ty.size() <= 16 && matches!(ty, Ty::Vector(lane, _) if lane.size() > 1);
        let handle = if is_typed {
            format!("target(\"dx.TypedBuffer\", {ty}, 1, 0, 0)")
        } else {
            format!("target(\"dx.RawBuffer\", {ty}, 1, 0)")
        };
        let suffix = format!("tdx.Buffer_{}t", self.name());
        let bind = format!("@llvm.dx.resource.handlefrombinding.{suffix}");
        let point = format!("@llvm.dx.resource.getpointer.{suffix}");
        self.globals.insert(format!("declare {handle} {bind}(i32, i32, i32, i32, ptr)"));
        self.globals.insert(format!("declare ptr {point}({handle}, i32)"));
        let count = 1 + self.random.below(2);
        let mut handles = Vec::new();
        for register in self.registers..self.registers + count {
            handles.push(self.value(format!(
                "call {handle} {bind}(i32 0, i32 {register}, i32 1, i32 0, ptr null)"
            )));
        }
        self.registers += count;
        let condition = self.condition();
        let index = self.unknown(4);
        let chosen = self.value(format!(
            "select i1 {condition}, {handle} {}, {handle} {}",
            handles[0],
            handles[handles.len() - 1]
        ));
        self.value(format!("call ptr {point}({handle} {chosen}, i32 {index})"))
    }

    fn condition(&mut self) -> String {
        let number = self.unknown(3);
        self.value(format!("icmp eq i32 {number}, 1"))
    }

    fn whole(&self, index: usize) -> Place {
        let Object { pointer, space, ty } = self.objects[index].clone();
        Place { pointer, space, ty, targets: vec![(index, 0)] }
    }

    fn moved(&mut self, place: &Place, bytes: u32, ty: Ty) -> Place {
        let pointer = self.value(format!("getelementptr i8, {}, i32 {bytes}", place.operand()));
        let targets = place.targets.iter().map(|&(object, at)| (object, at + bytes)).collect();
        Place { pointer, ty, targets, ..*place }
    }

    /// A member, by a fixed or variable index, and by each of the spellings that LLVM has.
    fn member(&mut self, place: &Place) -> Place {
        let members = place.ty.members();
        let len = members.len() as u32;
        let operand = place.operand();
        let fixed = self.random.below(len);
        let is_struct = matches!(place.ty, Ty::Struct(..));
        let is_fixed = is_struct || self.random.one_in(2);
        let (index, reached) = if is_fixed {
            (fixed.to_string(), &members[fixed as usize..][..1])
        } else {
            (self.unknown(len), &members[..])
        };
        let (at, ty) = reached[0];
        let pointer = match self.random.below(3) {
            0 if is_fixed => return self.moved(place, at, ty.clone()),
            0 => {
                let flags = self.random.pick(&["", "nuw nsw"]);
                let bytes = self.value(format!("mul {flags} i32 {index}, {}", ty.size()));
                self.value(format!("getelementptr i8, {operand}, i32 {bytes}"))
            }
            1 if !is_struct => self.value(format!("getelementptr {ty}, {operand}, i32 {index}")),
            _ => self.value(format!("getelementptr {}, {operand}, i32 0, i32 {index}", place.ty)),
        };
        let targets = place
            .targets
            .iter()
            .flat_map(|&(object, start)| reached.iter().map(move |(at, _)| (object, start + at)));
        Place { pointer, ty: ty.clone(), targets: targets.collect(), ..*place }
    }

    fn simple_place(&mut self) -> Place {
        let index = self.random.below(self.objects.len() as u32);
        let mut place = self.whole(index as usize);
        while !place.ty.members().is_empty() && !self.random.one_in(4) {
            place = self.member(&place);
        }
        place
    }

    /// A place, or a select or phi of two.
    fn place(&mut self) -> Place {
        let mut place = self.simple_place();
        while self.random.one_in(3) {
            let other = self.simple_place();
            if other.space != place.space
                || other.ty != place.ty && !self.holds(&other, place.ty.size())
            {
                continue;
            }
            let condition = self.condition();
            place.pointer = if self.random.one_in(2) {
                self.value(format!(
                    "select i1 {condition}, {}, {}",
                    place.operand(),
                    other.operand()
                ))
            } else {
                let from = self.block.clone();
                let side = self.name();
                let join = self.name();
                self.line(format!("br i1 {condition}, label %{side}, label %{join}"));
                self.start(&side);
                self.line(format!("br label %{join}"));
                self.start(&join);
                self.value(format!(
                    "phi ptr addrspace({}) [ {}, %{from} ], [ {}, %{side} ]",
                    place.space, place.pointer, other.pointer
                ))
            };
            place.targets.extend(other.targets);
        }
        place
    }

    /// Whether so many bytes from a place are all data.
    fn holds(&self, place: &Place, bytes: u32) -> bool {
        let data: Vec<_> = self.objects.iter().map(|object| object.ty.data()).collect();
        place.targets.iter().all(|&(object, at)| {
            data[object]
                .get(at as usize..(at + bytes) as usize)
                .is_some_and(|data| !data.contains(&false))
        })
    }

    fn step(&mut self) {
        let mut place = self.place();
        if self.random.one_in(3) {
            let odd = [
                Ty::Scalar("i24", 3),
                Ty::Scalar("i48", 6),
                Ty::random(self.random, 0),
                Ty::scalar(self.random),
            ];
            let ty = self.random.pick(&odd);
            let bytes = self.random.pick(&[0, 0, 1, 2, 4]);
            let punned = self.moved(&place, bytes, ty);
            if self.holds(&punned, punned.ty.size()) {
                place = punned;
            }
        }
        match self.random.below(10) {
            0 | 1 => self.copy(&place),
            8 | 9 => self.shift(),
            2 => self.walk(&place),
            _ if place.ty.leaves().len() > 20 => self.fill(&place, &place.ty.size().to_string()),
            3 | 4 => self.load(&place),
            _ => self.store(&place),
        }
    }

    fn load(&mut self, place: &Place) {
        let value =
            self.value(format!("load {}, {}, align {}", place.ty, place.operand(), place.align()));
        self.absorb(&place.ty, value);
    }

    fn absorb(&mut self, ty: &Ty, value: String) {
        for (index, (_, member)) in ty.members().into_iter().enumerate() {
            let (op, prefix) = if let Ty::Vector(..) = ty {
                ("extractelement", "i32 ")
            } else {
                ("extractvalue", "")
            };
            let part = self.value(format!("{op} {ty} {value}, {prefix}{index}"));
            self.absorb(member, part);
        }
        let Ty::Scalar(_, size) = *ty else { return };
        let bits = self.value(format!("bitcast {ty} {value} to i{}", 8 * size));
        let wide = self.value(format!(
            "{} i{} {bits} to i64",
            if size < 8 { "zext" } else { "bitcast" },
            8 * size
        ));
        let rest = self.value(format!("urem i64 {wide}, 4294967291"));
        let word = self.value(format!("trunc i64 {rest} to i32"));
        let scaled = self.value(format!("mul i32 {}, 16777619", self.hash));
        self.hash = self.value(format!("xor i32 {scaled}, {word}"));
    }

    fn store(&mut self, place: &Place) {
        let value = self.invent(&place.ty);
        self.line(format!(
            "store {} {value}, {}, align {}",
            place.ty,
            place.operand(),
            place.align()
        ));
    }

    fn invent(&mut self, ty: &Ty) -> String {
        if let Ty::Scalar(_, size) = *ty {
            let wide = self.value(format!("zext i32 {} to i64", self.hash));
            let salt = self.random.below(1 << 30);
            let mixed = self.value(format!("mul i64 {wide}, {salt}123456789"));
            let bits = self.value(format!(
                "{} i64 {mixed} to i{}",
                if size < 8 { "trunc" } else { "bitcast" },
                8 * size
            ));
            return self.value(format!("bitcast i{} {bits} to {ty}", 8 * size));
        }
        ty.members().into_iter().enumerate().fold("poison".into(), |whole, (index, (_, member))| {
            let (op, prefix) = if let Ty::Vector(..) = ty {
                ("insertelement", "i32 ")
            } else {
                ("insertvalue", "")
            };
            let part = self.invent(member);
            self.value(format!("{op} {ty} {whole}, {member} {part}, {prefix}{index}"))
        })
    }

    fn fill(&mut self, place: &Place, length: &str) {
        let byte = self.value(format!("trunc i32 {} to i8", self.hash));
        let byte = self.random.pick(&["0", "-91", &byte]).to_owned();
        let name = format!("@llvm.memset.p{}.i32", place.space);
        self.globals
            .insert(format!("declare void {name}(ptr addrspace({}), i8, i32, i1)", place.space));
        self.line(format!(
            "call void {name}({}, i8 {byte}, i32 {length}, i1 false)",
            place.operand()
        ));
    }

    fn copy(&mut self, to: &Place) {
        let from = self.place();
        let is_whole =
            from.ty == to.ty && !matches!(to.ty, Ty::Scalar(..)) && !self.random.one_in(4);
        let longest = [1 + self.random.below(600), 4 + 4 * self.random.below(150), 16, 8, 3, 0];
        let most = longest
            .into_iter()
            .find(|&bytes| self.holds(&from, bytes) && self.holds(to, bytes))
            .unwrap_or(0);
        let (step, most) = match to.ty.members().first() {
            Some((_, element)) if is_whole && matches!(to.ty, Ty::Array(..)) => {
                (element.size(), to.ty.size())
            }
            _ if is_whole => (to.ty.size(), to.ty.size()),
            _ => (self.random.pick(&[1, 4]), most),
        };
        let mut length = most.to_string();
        if self.random.one_in(3) {
            let steps = self.unknown(most / step + 1);
            length = self.value(format!("mul nuw i32 {steps}, {step}"));
        }
        if self.random.one_in(5) {
            return self.fill(to, &length);
        }
        let may_overlap = from
            .targets
            .iter()
            .any(|(object, _)| to.targets.iter().any(|(other, _)| object == other));
        self.call_copy(to, &from, &length, may_overlap);
    }

    /// Moves some of an array's elements up or down within it.
    fn shift(&mut self) {
        let index = self.random.below(self.objects.len() as u32);
        let array = self.whole(index as usize);
        let Ty::Array(element, len @ 2..) = &array.ty else { return };
        let [to, from] = [(); 2].map(|()| {
            let start = self.unknown(2);
            let pointer =
                self.value(format!("getelementptr {element}, {}, i32 {start}", array.operand()));
            Place { pointer, ..array.clone() }
        });
        let mut length = ((len - 1) * element.size()).to_string();
        if self.random.one_in(2) {
            let count = self.unknown(*len);
            length = self.value(format!("mul nuw i32 {count}, {}", element.size()));
        }
        self.call_copy(&to, &from, &length, true);
    }

    fn call_copy(&mut self, to: &Place, from: &Place, length: &str, may_overlap: bool) {
        let name = format!(
            "@llvm.mem{}.p{}.p{}.i32",
            if may_overlap { "move" } else { "cpy" },
            to.space,
            from.space
        );
        self.globals.insert(format!(
            "declare void {name}(ptr addrspace({}), ptr addrspace({}), i32, i1)",
            to.space, from.space
        ));
        self.line(format!(
            "call void {name}({}, {}, i32 {length}, i1 false)",
            to.operand(),
            from.operand()
        ));
    }

    /// A loop that steps a pointer over an array's elements.
    fn walk(&mut self, place: &Place) {
        let Ty::Array(element, len) = &place.ty else { return };
        if element.leaves().len() > 20
            || place.targets.iter().any(|target| target.0 != place.targets[0].0)
        {
            return;
        }
        let from = self.block.clone();
        let body = self.name();
        let exit = self.name();
        let next = self.name();
        let hash = self.name();
        let ptr = format!("ptr addrspace({})", place.space);
        let steps = self.name();
        self.line(format!("br label %{body}"));
        self.start(&body);
        let pointer =
            self.value(format!("phi {ptr} [ {}, %{from} ], [ %{next}, %{body} ]", place.pointer));
        let count = self.value(format!("phi i32 [ 1, %{from} ], [ %{steps}, %{body} ]"));
        self.hash = self.value(format!("phi i32 [ {}, %{from} ], [ %{hash}, %{body} ]", self.hash));
        let targets = place
            .targets
            .iter()
            .flat_map(|&(object, at)| [(object, at), (object, at + element.size())]);
        let each = Place { pointer, ty: (**element).clone(), targets: targets.collect(), ..*place };
        self.load(&each);
        self.store(&each);
        self.line(format!("%{hash} = add i32 {}, 1", self.hash));
        self.line(format!("%{next} = getelementptr {element}, {}, i32 1", each.operand()));
        self.line(format!("%{steps} = add i32 {count}, 1"));
        let is_done = self.value(format!("icmp eq i32 {count}, {len}"));
        self.line(format!("br i1 {is_done}, label %{exit}, label %{body}"));
        self.start(&exit);
    }
}
