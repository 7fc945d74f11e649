//! The shapes of a language's own types, and of the library types that are commonly sent.

use super::*;
use crate::declared::expr::is_within;
use crate::declared::keywords;
use crate::declared::rule::{Format, Measure, Rule, Side};

pub fn primitive(language: Language, name: &str) -> Option<Shape> {
    use Language::*;
    let at_least =
        |least| Shape::from(Kind::Integer).with(Rule::bound(Measure::Value, Side::AtLeast, least));
    let at_most =
        |most: u32| at_least(0.0).with(Rule::bound(Measure::Value, Side::AtMost, most.into()));
    Some(match (language, name) {
        (TypeScript | Go, "string") | (Python, "str" | "bytes") => Kind::Text.into(),
        (Rust, "str" | "String" | "char") | (Java, "String" | "char" | "Character") => {
            Kind::Text.into()
        }
        (TypeScript | Java, "boolean") | (Python | Go | Rust, "bool") | (Java, "Boolean") => {
            Kind::Bool.into()
        }
        (TypeScript, "number")
        | (Python | Java, "float")
        | (Java, "double" | "Double" | "Float") => Kind::Number.into(),
        (Go, "float32" | "float64") | (Rust, "f32" | "f64") => Kind::Number.into(),
        (Python | Java | Go, "int") | (Java, "long" | "short" | "byte") => Kind::Integer.into(),
        (Java, "Integer" | "Long" | "Short" | "Byte") => Kind::Integer.into(),
        (Go, "int8" | "int16" | "int32" | "int64" | "rune") => Kind::Integer.into(),
        (Rust, "i8" | "i16" | "i32" | "i64" | "i128" | "isize") => Kind::Integer.into(),
        (Go, "uint8" | "byte") | (Rust, "u8") => at_most(u8::MAX.into()),
        (Go, "uint16") | (Rust, "u16") => at_most(u16::MAX.into()),
        (Rust, "u32") | (Go, "uint32") => at_most(u32::MAX),
        (Go, "uint" | "uint64") | (Rust, "u64" | "u128" | "usize") => at_least(0.0),
        (Rust, _) if name.starts_with("NonZeroU") => at_least(1.0),
        (Java, "void" | "Void") => Kind::Null.into(),
        (TypeScript, "object") => Shape::map(Shape::default()),
        _ => return None,
    })
}

/// A type outside the project, with the shapes of its type arguments.
pub fn shape(language: Language, path: &str, args: &[Shape]) -> Shape {
    let name = path.rsplit(['.', '/']).next().unwrap_or(path);
    let arg = |at: usize| args.get(at).cloned().unwrap_or_default();
    if let Some(shape) = scalar(language, path, name) {
        return shape;
    }
    // What linking knows of a container holds here too; the marker shows where its argument goes.
    match crate::link::container(language, path, args.len()) {
        Type::List(_) => return Shape::list(arg(0)),
        Type::Map(_) => return Shape::map(arg(1)),
        Type::Optional(_) => return arg(0).nullable(),
        Type::Fallible(_) | Type::Text => return arg(0),
        Type::Tuple(_) => return Shape::list(Shape::default()),
        _ => {}
    }
    match (language, name) {
        (Language::Python, "Union") => Shape::either(args.iter().cloned()),
        (Language::Python, "RootModel") => arg(0),
        (Language::TypeScript, "Observable" | "infer" | "input" | "output" | "TypeOf") => arg(0),
        (Language::TypeScript, "Static" | "InferType" | "InferInput" | "InferOutput") => arg(0),
        (Language::Java, "ResponseEntity" | "HttpEntity" | "RequestEntity" | "RestResponse") => {
            arg(0)
        }
        (Language::Java, "CompletableFuture" | "CompletionStage" | "DeferredResult" | "Uni") => {
            arg(0)
        }
        (Language::Java, "JsonNullable") => arg(0).nullable(),
        (Language::Java, "Multi") => Shape::list(arg(0)),
        (Language::Rust, "Json" | "CreatedJson" | "AcceptedJson" | "Created" | "Accepted") => {
            arg(0)
        }
        (Language::Rust, "Text") if path.contains("multipart") => arg(0),
        (Language::Go, "H" | "Map" | "M") => Shape::map(Shape::default()),
        _ => Shape::default(),
    }
}

fn scalar(language: Language, path: &str, name: &str) -> Option<Shape> {
    use Language::*;
    Some(match (language, name) {
        (_, "UUID" | "Uuid" | "UUID1" | "UUID4") => Shape::formatted(Format::Uuid),
        (Java, "URI" | "URL") | (Rust, "Url") => Shape::formatted(Format::Url),
        (Java, "LocalDate") | (Python, "date") | (Rust, "NaiveDate") => {
            Shape::formatted(Format::Date)
        }
        (Java, "Instant" | "OffsetDateTime" | "ZonedDateTime") | (Rust, "DateTime") => {
            Shape::formatted(Format::DateTime)
        }
        (Python, "datetime" | "AwareDatetime") | (TypeScript, "Date") => {
            Shape::formatted(Format::DateTime)
        }
        (Go, "Time") if path == "time.Time" => Shape::formatted(Format::DateTime),
        (Java, "LocalDateTime" | "LocalTime" | "YearMonth" | "Locale" | "Currency" | "ZoneId") => {
            Kind::Text.into()
        }
        (Rust, "NaiveDateTime" | "NaiveTime" | "PathBuf" | "IpAddr" | "SecretString") => {
            Kind::Text.into()
        }
        (Python, "time" | "Path" | "SecretStr" | "StrictStr" | "NaiveDatetime") => {
            Kind::Text.into()
        }
        (Java, "BigInteger") | (Python, "StrictInt") => Kind::Integer.into(),
        (Go, "Duration") if path == "time.Duration" => Kind::Integer.into(),
        (Java, "BigDecimal") | (Python, "StrictFloat") => Kind::Number.into(),
        (Python, "Decimal") => Shape::either([Kind::Number.into(), Kind::Text.into()]),
        (Python, "StrictBool") => Kind::Bool.into(),
        (Java, "MultipartFile" | "FilePart" | "FileUpload") => Kind::File.into(),
        (Python, "UploadFile" | "UploadedFile") | (Go, "FileHeader") | (Rust, "TempFile") => {
            Kind::File.into()
        }
        (Python, _) if is_within(path, "pydantic") => {
            let kind = match name {
                _ if name.ends_with("Int") => Kind::Integer,
                _ if name.ends_with("Float") => Kind::Number,
                _ => Kind::Text,
            };
            Shape::from(kind).with(keywords::bare(name)?)
        }
        _ => return None,
    })
}
