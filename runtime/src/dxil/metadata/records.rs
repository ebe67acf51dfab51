//! `!dx.resources`

use crate::dxil::module::{Constant, Item, Value};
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
) -> Item {
    if program.resources.all().is_empty() {
        return None;
    }
    // A linker knows a library's resources by their names.
    let has_names = program.has_reflection || program.is_library();
    let mut writer = Writer { output, reflection, has_names };
    let lists = CLASSES.map(|class| {
        let resources = program.resources.of_class(class).iter();
        let records = resources.map(|it| writer.field(it, &Field::List(record::write(it))));
        let records = records.collect();
        writer.output.module.node(records)
    });
    output.module.node(lists.into())
}

struct Writer<'w> {
    output: &'w mut Output,
    reflection: &'w Reflection,
    has_names: bool,
}

impl Writer<'_> {
    fn field(&mut self, resource: &Resource, value: &Field) -> Item {
        let module = &mut self.output.module;
        match value {
            Field::Number(number) => module.number(*number),
            Field::Flag(flag) => module.sized(1, (*flag).into()),
            Field::Text(name) => module.string(if self.has_names { name } else { &[] }),
            Field::Symbol { .. } => self.symbol(resource),
            Field::List(values) => {
                let items = values.iter().map(|value| self.field(resource, value)).collect();
                self.output.module.node(items)
            }
        }
    }

    /// A pointer to the resource's type: its variable in a library, and otherwise undefined.
    fn symbol(&mut self, resource: &Resource) -> Item {
        let element = symbols::element_type(self.output, resource, self.reflection);
        let ty = symbols::whole_type(self.output, resource, element);
        let module = &mut self.output.module;
        let pointer = module.pointer_to(ty, 0);
        let constant = match self.output.resource_variables.get(&resource.range.start()) {
            Some(&variable) if module.variables[variable].pointer == pointer => {
                return module.value(Value::Variable(variable));
            }
            Some(&variable) => Constant::Bitcast(Value::Variable(variable)),
            None => Constant::Undef,
        };
        let constant = module.intern_constant(pointer, constant);
        module.value(Value::Constant(constant))
    }
}
