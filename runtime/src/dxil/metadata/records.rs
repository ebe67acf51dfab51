//! `!dx.resources`: a list of records for each class. [`record`] decides their operands.

use crate::dxil::module::{Constant, MetaOperand, Value};
use crate::dxil::output::Output;
use crate::dxil::program::Program;
use crate::dxil::symbols;
use crate::reflection::Reflection;
use crate::resource::record::{self, Field};
use crate::resource::{CLASSES, Resource};

pub(super) fn resources(
    output: &mut Output,
    program: &Program<'_>,
    reflection: &Reflection,
) -> MetaOperand {
    if program.resources.all().is_empty() {
        return None;
    }
    // A linker knows a library's resources by their names.
    let has_names = program.has_reflection || program.is_library();
    let mut writer = Writer { output, reflection, has_names };
    let lists = CLASSES.map(|class| {
        let mut records = Vec::new();
        for resource in program.resources.of_class(class) {
            let record = Field::List(record::write(resource));
            records.push(writer.field(resource, &record));
        }
        writer.output.module.meta_node(records)
    });
    output.module.meta_node(lists.into())
}

struct Writer<'w> {
    output: &'w mut Output,
    reflection: &'w Reflection,
    has_names: bool,
}

impl Writer<'_> {
    fn field(&mut self, resource: &Resource, value: &Field) -> MetaOperand {
        let module = &mut self.output.module;
        match value {
            Field::Number(number) => module.meta_i32(*number),
            Field::Flag(flag) => module.meta_int(1, (*flag).into()),
            Field::Text(name) => module.meta_string(if self.has_names { name } else { &[] }),
            Field::Symbol { .. } => self.symbol(resource),
            Field::List(values) => {
                let items = values.iter().map(|value| self.field(resource, value)).collect();
                self.output.module.meta_node(items)
            }
        }
    }

    /// A pointer to the resource's type: its variable in a library, and otherwise undefined.
    fn symbol(&mut self, resource: &Resource) -> MetaOperand {
        let element = symbols::element_type(self.output, resource, self.reflection);
        let ty = symbols::whole_type(self.output, resource, element);
        let module = &mut self.output.module;
        let pointer = module.pointer_to(ty, 0);
        let constant = match self.output.resource_variables.get(&resource.range.start()) {
            Some(&variable) if module.variables[variable].pointer == pointer => {
                return module.meta_value(Value::Variable(variable));
            }
            Some(&variable) => Constant::Bitcast(Value::Variable(variable)),
            None => Constant::Undef,
        };
        let constant = module.intern_constant(pointer, constant);
        module.meta_value(Value::Constant(constant))
    }
}
