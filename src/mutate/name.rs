//! The name of a kind of node or of a field, as a number that is cheap to compare.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(from = "String")]
pub struct Name(u64);

impl Name {
    /// FNV-1a, so that names can be constants and need no table.
    pub const fn of(text: &str) -> Self {
        let (mut hash, mut rest) = (0xcbf2_9ce4_8422_2325_u64, text.as_bytes());
        while let [byte, tail @ ..] = rest {
            hash = (hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3);
            rest = tail;
        }
        Self(hash)
    }

    /// The token `"class"` is not the node `(class)`.
    pub const fn token(text: &str) -> Self {
        Self(!Self::of(text).0)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::of(&text)
    }
}

// The shared kinds that the code itself acts on. docs/writing-operators.md describes them.
pub const BARE_START: Name = Name::of("bare_start");
pub const BINARY: Name = Name::of("binary");
pub const CLASS: Name = Name::of("class");
pub const DECLARED_NAME: Name = Name::of("declared_name");
pub const FOLLOWS_OPEN_STATEMENT: Name = Name::of("follows_open_statement");
pub const FUNCTION: Name = Name::of("function");
pub const INERT: Name = Name::of("inert");
pub const MEMBER_NAME: Name = Name::of("member_name");
pub const MISPARSED: Name = Name::of("misparsed");
pub const MODULE_WRAPPER: Name = Name::of("module_wrapper");
pub const NAMED_VALUE: Name = Name::of("named_value");
pub const SKIP: Name = Name::of("skip");
pub const STATEMENT: Name = Name::of("statement");
pub const STATE_WRITE: Name = Name::of("state_write");
pub const UNARY: Name = Name::of("unary");

// And the fields.
pub const LEFT: Name = Name::of("left");
pub const NAME: Name = Name::of("name");
pub const OPERATOR: Name = Name::of("operator");
pub const PARAMETERS: Name = Name::of("parameters");
pub const RETURNS: Name = Name::of("returns");
pub const RIGHT: Name = Name::of("right");
