//! Makes the program of a seed.

use super::syntax::{
    Case, Condition, Expression, LANES, Place, Program, Root, Statement, Step, VARIABLES, WaveOp,
};
use super::types::Ty;
use crate::support::random::Random;

const DEEPEST: u32 = 3;

pub fn program(seed: u64) -> Program {
    let mut random = Random(seed);
    let ty = Ty::random_struct(&mut random, "S", 0);
    let leaves = ty.leaves().repeat(LANES).into_iter();
    let input = leaves.map(|scalar| scalar.leaf(random.below(u32::MAX))).collect();
    let has_wave_ops = seed % 2 == 1;
    let mut generator = Generator { random, ty: &ty, callable: 0, has_wave_ops };
    let scope = Scope { has_wave_ops, ..Scope::default() };
    let helper = generator.block(scope, 3);
    generator.callable = 1;
    let mut last = vec![generator.call(scope, 0)];
    last.extend(generator.block(scope, 4));
    Program { ty, input, functions: vec![helper, last] }
}

/// What a statement may use where it stands.
#[derive(Clone, Copy, Default)]
struct Scope {
    depth: u32,
    loops: usize,
    can_break: bool,
    has_wave_ops: bool,
}

struct Generator<'t> {
    random: Random,
    ty: &'t Ty,
    callable: usize,
    has_wave_ops: bool,
}

impl Generator<'_> {
    fn block(&mut self, scope: Scope, length: u32) -> Vec<Statement> {
        (0..length).map(|_| self.statement(scope)).collect()
    }

    fn inner_block(&mut self, scope: Scope) -> Vec<Statement> {
        let length = 1 + self.random.below(3);
        self.block(Scope { depth: scope.depth + 1, ..scope }, length)
    }

    fn statement(&mut self, scope: Scope) -> Statement {
        if self.random.below(DEEPEST + 2) < DEEPEST - scope.depth {
            return self.control_flow(scope);
        }
        let variable = self.random.below(VARIABLES.len() as u32) as usize;
        match self.random.below(10) {
            0..=2 if scope.has_wave_ops => {
                let op = self.random.pick(&[WaveOp::Sum, WaveOp::Max]);
                Statement::Wave(variable, op, self.expression(scope, 1))
            }
            0 | 3 => self.copy(scope),
            1 | 4 | 5 => {
                let (place, ty) = self.place(scope, true, &mut Random(self.random.0), u32::MAX);
                Statement::Store(place, ty.leaves()[0], self.expression(scope, 2))
            }
            6 => Statement::StoreBytes(self.expression(scope, 0), self.expression(scope, 1)),
            7 if self.callable > 0 && scope.has_wave_ops == self.has_wave_ops => {
                self.call(scope, variable)
            }
            _ => {
                let operands = [Expression::Variable(variable), self.expression(scope, 2)];
                Statement::Assign(variable, Expression::Binary('+', operands.into()))
            }
        }
    }

    fn call(&mut self, scope: Scope, variable: usize) -> Statement {
        Statement::Call(variable, self.callable - 1, [(); 3].map(|()| self.atom(scope)))
    }

    fn control_flow(&mut self, scope: Scope) -> Statement {
        let in_loop = Scope { loops: scope.loops + 1, can_break: true, ..scope };
        match self.random.below(7) {
            0 | 1 => self.switch(scope),
            2 => Statement::For(self.expression(scope, 1), self.inner_block(in_loop)),
            3 => {
                let bound = self.expression(scope, 1);
                let last = Scope { depth: DEEPEST, ..in_loop };
                Statement::Until(bound, self.block(last, 1), self.inner_block(in_loop))
            }
            _ => {
                let condition = self.condition(scope, 1);
                let mut then = self.inner_block(scope);
                if scope.depth > 0 && self.random.one_in(2) {
                    then.push(self.exit(scope));
                }
                let has_else = self.random.one_in(3);
                let otherwise = if has_else { self.inner_block(scope) } else { Vec::new() };
                Statement::If(condition, then, otherwise)
            }
        }
    }

    fn exit(&mut self, scope: Scope) -> Statement {
        match self.random.below(5) {
            0 | 1 if scope.can_break => Statement::Break,
            2 | 3 if scope.loops > 0 => Statement::Continue,
            _ => Statement::Return(self.expression(scope, 1)),
        }
    }

    fn switch(&mut self, scope: Scope) -> Statement {
        let selector = self.expression(scope, 1);
        let mut labels: Vec<_> = (0..2 + self.random.below(3)).map(Some).collect();
        if self.random.one_in(2) {
            labels.push(None);
        }
        let mut cases = Vec::new();
        let mut is_fallen_into = false;
        for (index, &label) in labels.iter().enumerate() {
            // HLSL does not say whether lanes that came by different labels run together.
            let has_wave_ops = scope.has_wave_ops && !is_fallen_into && label.is_some();
            let inner = Scope { can_break: true, has_wave_ops, depth: scope.depth + 1, ..scope };
            let length = self.random.below(3);
            let mut body = self.block(inner, length);
            is_fallen_into = index + 1 < labels.len() && self.random.one_in(6);
            if !is_fallen_into {
                body.push(if self.random.one_in(3) { self.exit(inner) } else { Statement::Break });
            }
            cases.push(Case { label, body });
        }
        Statement::Switch(selector, cases)
    }

    fn copy(&mut self, scope: Scope) -> Statement {
        // The same choices of fields give two places of one type.
        let choices = self.random.0;
        let steps = self.random.below(3);
        let (to, ty) = self.place(scope, true, &mut Random(choices), steps);
        let (from, _) = self.place(scope, false, &mut Random(choices), steps);
        Statement::Copy(to, from, ty.leaves().len())
    }

    fn place(
        &mut self,
        scope: Scope,
        writable: bool,
        fields: &mut Random,
        most: u32,
    ) -> (Place, Ty) {
        let root = match self.random.below(6) {
            0 | 1 if !writable => Root::In(self.atom(scope)),
            0 | 2 => Root::Out(self.atom(scope)),
            3 => Root::Shared,
            4 => Root::Static,
            _ => Root::Local,
        };
        let mut ty = self.ty.clone();
        let mut steps = Vec::new();
        for _ in 0..most {
            let (element, length) = match ty {
                Ty::Scalar(_) => break,
                Ty::Vector(scalar, length) => (Ty::Scalar(scalar), length),
                Ty::Array(element, length) => (*element, length),
                Ty::Struct(_, mut members) => {
                    let field = fields.below(members.len() as u32) as usize;
                    let first = members[..field].iter().map(|member| member.leaves().len()).sum();
                    steps.push(Step::Field(field, first));
                    ty = members.swap_remove(field);
                    continue;
                }
            };
            let stride = element.leaves().len();
            steps.push(Step::Index { index: self.atom(scope), length, stride });
            ty = element;
        }
        (Place { root, steps }, ty)
    }

    fn condition(&mut self, scope: Scope, depth: u32) -> Condition {
        let left = self.expression(scope, depth);
        if self.random.one_in(3) {
            return Condition::Less(left, self.atom(scope));
        }
        Condition::HasBits(left, 1 + self.random.below(6))
    }

    fn expression(&mut self, scope: Scope, depth: u32) -> Expression {
        let Some(depth) = depth.checked_sub(1) else { return self.atom(scope) };
        match self.random.below(10) {
            0..=2 => {
                let (place, ty) = self.place(scope, false, &mut Random(!self.random.0), u32::MAX);
                Expression::Load(place.into(), ty.leaves()[0])
            }
            3 => Expression::LoadBytes(self.atom(scope).into()),
            4 => Expression::ShiftRight(self.expression(scope, depth).into(), self.random.below(9)),
            5 => {
                let choices = [(); 2].map(|()| self.expression(scope, depth));
                Expression::Select(self.condition(scope, 0).into(), choices.into())
            }
            _ => {
                let operator = self.random.pick(&['+', '+', '-', '*', '^', '&', '|']);
                Expression::Binary(operator, [(); 2].map(|()| self.expression(scope, depth)).into())
            }
        }
    }

    fn atom(&mut self, scope: Scope) -> Expression {
        match self.random.below(7) {
            0 => Expression::Constant(self.random.below(8)),
            1 | 2 if scope.loops > 0 => {
                Expression::Counter(self.random.below(scope.loops as u32) as usize)
            }
            1 | 3 => Expression::Lane,
            _ => Expression::Variable(self.random.below(VARIABLES.len() as u32) as usize),
        }
    }
}
