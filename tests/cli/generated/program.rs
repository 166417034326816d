//! A random program over small integers, and what it computes.

use fastrand::Rng;

/// The parameters, then the locals.
pub const VARIABLES: [&str; 3] = ["a", "b", "total"];
const TOTAL: usize = 2;

pub enum Value {
    Number(i64),
    Variable(usize),
    /// Computed while the program loads.
    Constant,
    /// Computed on first use, and kept.
    Lazy,
    Arithmetic(Box<Value>, &'static str, Box<Value>),
    Call(usize, Box<Value>, Box<Value>),
}

pub enum Condition {
    Compare(Value, &'static str, Value),
    Both(Box<Condition>, Box<Condition>),
    Either(Box<Condition>, Box<Condition>),
    Not(Box<Condition>),
}

pub enum Step {
    Change(&'static str, Value),
    If(Condition, Vec<Step>, Vec<Step>),
    ReturnIf(Condition, Value),
    Repeat(i64, Vec<Step>),
}

pub struct Program {
    pub constant: Value,
    pub lazy: Value,
    pub functions: Vec<Vec<Step>>,
    pub checks: Vec<Check>,
}

/// A test: this call gives a value in this range.
pub struct Check {
    pub call: Value,
    pub range: (i64, i64),
}

/// What a piece of code may refer to.
struct Maker<'a> {
    random: &'a mut Rng,
    functions: usize,
}

impl Maker<'_> {
    fn pick<const N: usize>(&mut self, words: [&'static str; N]) -> &'static str {
        words[self.random.usize(..N)]
    }

    fn number(&mut self) -> Value {
        Value::Number(self.random.i64(0..9))
    }

    fn sum(&mut self) -> Value {
        Value::Arithmetic(self.number().into(), self.pick(["+", "*"]), self.number().into())
    }

    fn value(&mut self, depth: u32) -> Value {
        match self.random.u8(..if depth == 0 { 8 } else { 14 }) {
            0 | 1 => self.number(),
            2 => Value::Constant,
            3 => Value::Lazy,
            8 if self.functions > 0 => {
                Value::Call(self.random.usize(..self.functions), self.value(0).into(), self.value(0).into())
            }
            8.. => Value::Arithmetic(
                self.value(depth - 1).into(),
                self.pick(["+", "-", "*"]),
                self.value(depth - 1).into(),
            ),
            _ => Value::Variable(self.random.usize(..VARIABLES.len())),
        }
    }

    fn condition(&mut self, depth: u32) -> Condition {
        match self.random.u8(..if depth == 0 { 1 } else { 6 }) {
            1 => Condition::Both(self.condition(depth - 1).into(), self.condition(depth - 1).into()),
            2 => Condition::Either(self.condition(depth - 1).into(), self.condition(depth - 1).into()),
            3 => Condition::Not(self.condition(depth - 1).into()),
            _ => {
                let variable = Value::Variable(self.random.usize(..VARIABLES.len()));
                Condition::Compare(variable, self.pick(["<", "<=", ">", ">=", "==", "!="]), self.value(1))
            }
        }
    }

    fn steps(&mut self, depth: u32) -> Vec<Step> {
        let step = |maker: &mut Self| match maker.random.u8(..if depth == 0 { 4 } else { 8 }) {
            0 => Step::ReturnIf(maker.condition(1), maker.value(1)),
            4..=6 => Step::If(maker.condition(1), maker.steps(depth - 1), maker.steps(0)),
            7 => Step::Repeat(maker.random.i64(1..4), maker.steps(0)),
            _ => Step::Change(maker.pick(["=", "+=", "-="]), maker.value(1)),
        };
        (0..self.random.usize(1..3)).map(|_| step(self)).collect()
    }
}

impl Program {
    pub fn new(seed: u64, functions: usize) -> Self {
        let mut random = Rng::with_seed(seed);
        loop {
            let mut maker = Maker { random: &mut random, functions: 0 };
            let mut program =
                Self { constant: maker.sum(), lazy: maker.sum(), functions: Vec::new(), checks: Vec::new() };
            for earlier in 0..functions {
                maker.functions = earlier;
                program.functions.push(maker.steps(1));
            }
            // Some functions get no test, and some tests are loose.
            let check = |_| {
                let call = Value::Call(
                    maker.random.usize(..functions),
                    maker.number().into(),
                    maker.number().into(),
                );
                let (value, slack) =
                    (program.value(&call, &[0; 3])?, [0, 0, 3, 1000][maker.random.usize(..4)]);
                Some(Check { call, range: (value - slack, value + slack) })
            };
            if let Some(checks) = (0..2 * functions).map(check).collect() {
                return Self { checks, ..program };
            }
        }
    }

    /// None where a value grows so large that languages could differ on it.
    fn value(&self, value: &Value, variables: &[i64; 3]) -> Option<i64> {
        let of = |value| self.value(value, variables);
        let result = match value {
            Value::Number(number) => *number,
            Value::Variable(variable) => variables[*variable],
            Value::Constant => of(&self.constant)?,
            Value::Lazy => of(&self.lazy)?,
            Value::Arithmetic(left, "+", right) => of(left)? + of(right)?,
            Value::Arithmetic(left, "-", right) => of(left)? - of(right)?,
            Value::Arithmetic(left, _, right) => of(left)? * of(right)?,
            Value::Call(function, a, b) => {
                let mut variables = [of(a)?, of(b)?, of(a)?];
                self.run(&self.functions[*function], &mut variables)?.unwrap_or(variables[TOTAL])
            }
        };
        (result.abs() < 1_000_000).then_some(result)
    }

    fn holds(&self, condition: &Condition, variables: &[i64; 3]) -> Option<bool> {
        let holds = |condition| self.holds(condition, variables);
        Some(match condition {
            Condition::Both(one, other) => holds(one)? && holds(other)?,
            Condition::Either(one, other) => holds(one)? || holds(other)?,
            Condition::Not(condition) => !holds(condition)?,
            Condition::Compare(left, operator, right) => {
                match self.value(left, variables)?.cmp(&self.value(right, variables)?) {
                    std::cmp::Ordering::Less => ["<", "<=", "!="],
                    std::cmp::Ordering::Equal => ["==", "<=", ">="],
                    std::cmp::Ordering::Greater => [">", ">=", "!="],
                }
                .contains(operator)
            }
        })
    }

    /// Gives the value of an early return, if there is one.
    fn run(&self, steps: &[Step], variables: &mut [i64; 3]) -> Option<Option<i64>> {
        for step in steps {
            let (body, times): (&[Step], i64) = match step {
                Step::Change(operator, value) => {
                    let value = self.value(value, variables)?;
                    variables[TOTAL] = match *operator {
                        "+=" => variables[TOTAL] + value,
                        "-=" => variables[TOTAL] - value,
                        _ => value,
                    };
                    continue;
                }
                Step::ReturnIf(condition, value) if self.holds(condition, variables)? => {
                    return self.value(value, variables).map(Some);
                }
                Step::ReturnIf(..) => continue,
                Step::If(condition, then, _) if self.holds(condition, variables)? => (then, 1),
                Step::If(_, _, otherwise) => (otherwise, 1),
                Step::Repeat(times, body) => (body, *times),
            };
            for _ in 0..times {
                if let Some(returned) = self.run(body, variables)? {
                    return Some(Some(returned));
                }
            }
        }
        Some(None)
    }
}
