//! A Ruby value as the agent saw it.

use crate::code::{Arg, Call, Expr, Regex, around_folder};
use crate::ruby::MethodId;
use serde::{Deserialize, Deserializer};
use serde_json::Value as Json;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// It cannot be written: too deep, a cycle, or nameless.
    #[default]
    Unknown,
    /// Source that gives an equal value. Never an array or a hash.
    Literal(Expr),
    Array(Vec<Value>),
    Hash(Vec<(Value, Value)>),
    /// The keys of a hash that was an operand.
    Keys(Vec<Value>),
    /// A string, array or hash too large to write: its size and its start.
    Long(i64, Box<Value>),
    /// The start of a text whose rest holds an address or a temporary path.
    Opening(String),
    /// An enumerator's first items, and whether they are all.
    Sequence(Vec<Value>, bool),
    Object {
        class: Option<String>,
        readings: Vec<Reading>,
    },
    /// An object as its constructor was called.
    Made {
        class: String,
        constructor: MethodId,
        args: Vec<Value>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub name: String,
    /// 1 for state, 2 for a conversion such as `to_s`, 3 for any other query.
    pub rank: u8,
    pub value: Value,
}

impl Value {
    /// Source that gives an equal value, if there is any.
    pub fn literal(&self) -> Option<Expr> {
        Some(match self {
            Value::Literal(expr) => expr.clone(),
            Value::Array(items) => Expr::Array(items.iter().map(Value::literal).collect::<Option<_>>()?),
            Value::Hash(pairs) => {
                Expr::Hash(pairs.iter().map(|(key, value)| key.literal().zip(value.literal())).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// Visits each literal in it that a spec would print.
    pub fn each_literal(&mut self, visit: &mut impl FnMut(&mut Expr)) {
        match self {
            Value::Literal(expr) => visit(expr),
            Value::Array(items) | Value::Sequence(items, _) => items.iter_mut().for_each(|it| it.each_literal(visit)),
            Value::Hash(pairs) => {
                pairs.iter_mut().flat_map(|(key, it)| [key, it]).for_each(|it| it.each_literal(visit))
            }
            Value::Long(_, start) => start.each_literal(visit),
            Value::Object { readings, .. } => readings.iter_mut().for_each(|it| it.value.each_literal(visit)),
            _ => {}
        }
    }

    /// The same without these readings of its outermost objects.
    pub fn without_readings(&self, names: &[String]) -> Self {
        let each = |items: &[Value]| items.iter().map(|item| item.without_readings(names)).collect();
        match self {
            Value::Array(items) => Value::Array(each(items)),
            Value::Hash(pairs) => {
                Value::Hash(pairs.iter().map(|(key, it)| (key.clone(), it.without_readings(names))).collect())
            }
            Value::Object { class, readings } => {
                let readings = readings.iter().filter(|it| !names.contains(&it.name)).cloned().collect();
                Value::Object { class: class.clone(), readings }
            }
            other => other.clone(),
        }
    }

    fn read(json: &Json) -> Self {
        Self::try_read(json).unwrap_or_default()
    }

    fn try_read(json: &Json) -> Option<Self> {
        let list = |json: &Json| Some(json.as_array()?.iter().map(Self::read).collect::<Vec<_>>());
        Some(match json[0].as_str() {
            Some("array") => Value::Array(list(&json[1])?),
            Some("keys") => Value::Keys(list(&json[1])?),
            Some("hash") => Value::Hash(
                json[1].as_array()?.iter().map(|pair| (Self::read(&pair[0]), Self::read(&pair[1]))).collect(),
            ),
            Some("long") => Value::Long(json[1].as_i64()?, Box::new(Self::read(&json[2]))),
            Some("sequence") => Value::Sequence(list(&json[1])?, json[2].as_bool()?),
            Some("new") => Value::Made {
                class: json[1].as_str()?.to_owned(),
                constructor: json[2].as_u64()? as usize,
                args: list(&json[3])?,
            },
            Some("object") => {
                let reading = |json: &Json| {
                    Some(Reading {
                        name: json[0].as_str()?.to_owned(),
                        rank: json[1].as_u64()? as u8,
                        value: Self::read(&json[2]),
                    })
                };
                Value::Object {
                    class: json[1].as_str().map(str::to_owned),
                    readings: json[2].as_array()?.iter().filter_map(reading).collect(),
                }
            }
            _ => Value::Literal(expression(json)?),
        })
    }
}

fn expression(json: &Json) -> Option<Expr> {
    let tag = match json {
        Json::Null => return Some(Expr::Nil),
        Json::Bool(value) => return Some(Expr::Bool(*value)),
        Json::Number(value) => return value.as_i64().map(Expr::Int),
        _ => json[0].as_str()?,
    };
    let (text, literal) = (json[1].as_str(), |json: &Json| Value::read(json).literal());
    Some(match tag {
        "string" => Expr::str(text?),
        "symbol" => Expr::sym(text?),
        "constant" => Expr::constant(text?),
        "reference" => {
            let readers = json.as_array()?.iter().skip(2).filter_map(Json::as_str);
            readers.fold(Expr::name(text?), |record, reader| record.send(reader, []))
        }
        "folder" => around_folder(&json[1].as_array()?.iter().map(Json::as_str).collect::<Option<Vec<_>>>()?),
        "repeated" => Expr::str(text?).send("*", [Expr::Int(json[2].as_i64()?)]),
        "sum" => literal(&json[1])?.send("+", [literal(&json[2])?]),
        "float" => Expr::float(text?.parse().ok()?),
        "integer" => Expr::function("Integer", [Expr::str(text?)]),
        "regex" => {
            let options = json[2].as_u64()?;
            let flags = [(1, 'i'), (4, 'm'), (2, 'x')]
                .iter()
                .filter(|(bit, _)| options & bit != 0)
                .map(|(_, flag)| flag)
                .collect();
            Expr::Regex(Regex { source: text?.to_owned(), flags })
        }
        "range" => Expr::Range {
            low: Box::new(literal(&json[1])?),
            high: Box::new(literal(&json[2])?),
            exclusive: json[3].as_bool()?,
        },
        "bytes" => {
            let bytes = json[1].as_array()?.iter().filter_map(|byte| Some(byte.as_u64()? as u8)).collect();
            match json[2].as_str()? {
                "UTF-8" => Expr::Bytes(bytes),
                "ASCII-8BIT" | "BINARY" => Expr::binary(bytes),
                encoding => Expr::binary(bytes).send("force_encoding", [Expr::str(encoding)]),
            }
        }
        "call" => {
            let args =
                json[3].as_array()?.iter().map(|json| literal(json).map(Arg::positional)).collect::<Option<_>>()?;
            Call::new(text.map(Expr::constant), json[2].as_str()?, args).into()
        }
        _ => return None,
    })
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self::read(&Json::deserialize(deserializer)?))
    }
}
