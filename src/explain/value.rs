//! What a probe can show of a value, and the operators that polymut can work out on such values.

use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Serialize};

/// Below this, no integer type of 32 bits or more overflows.
const SAFE_INTEGER: f64 = (1_u32 << 31) as f64;
/// A runtime may drop a float's last bits.
const TOLERANCE: f64 = 1e-14;
/// Floats of 32 bits are computed here in 64.
const SINGLE_TOLERANCE: f64 = 1e-6;

/// Of anything but a number or a boolean, at most its truth is known: a string may be a secret.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Value {
    Null,
    Truthy,
    Falsy,
    Opaque,
    #[serde(untagged)]
    Bool(bool),
    #[serde(untagged)]
    Whole(i64),
    #[serde(untagged)]
    Float(f64),
}

impl Value {
    /// A decimal or hexadecimal literal, with any separators and a suffix for its type.
    pub fn number(code: &str) -> Option<Self> {
        let digits = code.replace('_', "");
        if let Some(hex) = digits.strip_prefix("0x") {
            return i64::from_str_radix(hex, 16).ok().map(Self::Whole);
        }
        let (number, suffix) = digits.split_at(digits.find(char::is_alphabetic).unwrap_or(digits.len()));
        let is_octal = number.len() > 1 && number.starts_with('0') && !number.contains('.');
        let is_suffix = suffix.is_empty()
            || suffix.starts_with(['u', 'i', 'f', 'F', 'l', 'L', 'd', 'D', 'n'])
                && suffix.chars().all(char::is_alphanumeric);
        let value = number.parse().map(Self::Whole).or_else(|_| number.parse().map(Self::Float));
        value.ok().filter(|_| is_suffix && !is_octal)
    }

    pub fn as_number(self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(number as f64),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }

    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Bool(truth) => Some(truth),
            Self::Truthy => Some(true),
            Self::Null | Self::Falsy => Some(false),
            _ => self.as_number().map(|number| number != 0.0),
        }
    }

    /// None where too little is known.
    pub fn equals(self, other: Self) -> Option<bool> {
        self.is_within(other, TOLERANCE)
    }

    pub fn is_about(self, other: Self) -> Option<bool> {
        self.is_within(other, SINGLE_TOLERANCE)
    }

    fn is_within(self, other: Self, tolerance: f64) -> Option<bool> {
        match (self, other, self.as_number().zip(other.as_number())) {
            (Self::Whole(one), Self::Whole(other), _) => Some(one == other),
            (.., Some((one, other))) => Some((one - other).abs() <= tolerance * one.abs().max(other.abs())),
            (Self::Bool(one), Self::Bool(other), _) => Some(one == other),
            (Self::Opaque, ..) | (_, Self::Opaque, _) => None,
            (Self::Null, ..) | (_, Self::Null, _) => Some(self == other),
            _ => (self.truth() != other.truth()).then_some(false),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(truth) => write!(out, "{truth}"),
            Self::Whole(number) => write!(out, "{number}"),
            Self::Float(number) => write!(out, "{}", format!("{number:.14e}").parse().unwrap_or(*number)),
            Self::Null => write!(out, "a null value"),
            Self::Truthy | Self::Falsy | Self::Opaque => write!(out, "a value"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// Whether it holds when the left operand is below, equal to, and above the right.
    Comparison([bool; 3]),
    Add,
    Subtract,
    Multiply,
    Divide,
    /// Between two integers it drops the fraction.
    DivideWhole,
    DivideDown,
    Remainder,
    Power,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl Operation {
    pub fn named(operator: &str, whole_division: bool) -> Option<Self> {
        Some(match operator {
            "<" => Self::Comparison([true, false, false]),
            "<=" => Self::Comparison([true, true, false]),
            ">" => Self::Comparison([false, false, true]),
            ">=" => Self::Comparison([false, true, true]),
            "==" | "===" | "is" | "in" => Self::Comparison([false, true, false]),
            "!=" | "!==" | "is not" | "not in" => Self::Comparison([true, false, true]),
            "+" => Self::Add,
            "-" => Self::Subtract,
            "*" => Self::Multiply,
            "/" if whole_division => Self::DivideWhole,
            "/" => Self::Divide,
            "//" => Self::DivideDown,
            "%" => Self::Remainder,
            "**" => Self::Power,
            "&" => Self::BitAnd,
            "|" => Self::BitOr,
            "^" => Self::BitXor,
            "<<" => Self::ShiftLeft,
            ">>" | ">>>" => Self::ShiftRight,
            _ => return None,
        })
    }

    /// Whether the one asks for equality and the other for its lack, which holds of any operands.
    pub fn is_opposite_of(self, other: Self) -> bool {
        let pair = [Self::Comparison([false, true, false]), Self::Comparison([true, false, true])];
        [self, other] == pair || [other, self] == pair
    }

    /// None where languages or integer types would disagree.
    pub fn apply(self, left: Value, right: Value) -> Option<Value> {
        let (one, other) = left.as_number().zip(right.as_number())?;
        let is_whole = matches!((left, right), (Value::Whole(_), Value::Whole(_)));
        let is_small = |number: f64| (0.0..SAFE_INTEGER).contains(&number);
        let bits = (is_whole && is_small(one) && is_small(other)).then_some((one as u64, other as u64));
        let shift = bits.filter(|(_, places)| *places < 31);
        let result = match self {
            Self::Comparison([below, equal, above]) => {
                return Some(Value::Bool(match one.partial_cmp(&other)? {
                    Ordering::Less => below,
                    Ordering::Equal => equal,
                    Ordering::Greater => above,
                }));
            }
            Self::Add => one + other,
            Self::Subtract => one - other,
            Self::Multiply => one * other,
            Self::DivideWhole if is_whole => (one / other).trunc(),
            Self::Divide | Self::DivideWhole => one / other,
            Self::DivideDown => (one / other).floor(),
            Self::Remainder => (one >= 0.0 && other > 0.0).then_some(one % other)?,
            Self::Power => one.powf(other),
            Self::BitAnd => bits.map(|(one, other)| one & other)? as f64,
            Self::BitOr => bits.map(|(one, other)| one | other)? as f64,
            Self::BitXor => bits.map(|(one, other)| one ^ other)? as f64,
            Self::ShiftLeft => shift.map(|(one, places)| one << places)? as f64,
            Self::ShiftRight => shift.map(|(one, places)| one >> places)? as f64,
        };
        match is_whole && result.fract() == 0.0 {
            true => (result.abs() < SAFE_INTEGER).then_some(Value::Whole(result as i64)),
            false => result.is_finite().then_some(Value::Float(result)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Value::{self, *};
    use super::*;

    #[test]
    fn reads_literals_and_nothing_else() {
        let read =
            ["60_000", "0_usize", "-1", "1.5f", "0x7f", "010", "1e3", "x1", "2 * n"].map(Value::number);
        let known = [Whole(60_000), Whole(0), Whole(-1), Float(1.5), Whole(127)].map(Some);
        assert_eq!(read[..5], known);
        assert_eq!(read[5..], [None; 4]);
    }

    #[test]
    fn a_minute_is_a_difference_in_a_timestamp() {
        let [later, earlier] = [Float(1.8e9 + 60.5), Float(1.8e9 - 59.5)];
        assert_eq!((later.equals(earlier), later.to_string()), (Some(false), "1800000060.5".into()));
    }

    #[test]
    fn works_out_only_what_every_language_agrees_on() {
        let apply =
            |operator, left, right| Operation::named(operator, true)?.apply(Whole(left), Whole(right));
        assert_eq!([apply("/", 7, 2), apply("%", 7, 2)], [Some(Whole(3)), Some(Whole(1))]);
        assert_eq!([apply("/", 7, 0), apply("%", -7, 2), apply("*", 1 << 20, 1 << 20)], [None; 3]);
    }
}
