//! The forms that a value can be required to have, and what libraries call them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    Email,
    Url,
    Uuid,
    Integer,
    Number,
    Boolean,
    Date,
    DateTime,
    Letters,
    Alphanumeric,
    Ascii,
    Slug,
    Ip,
    Ipv4,
    Ipv6,
    HostName,
    Phone,
    CardNumber,
    HexColor,
    Base64,
    Jwt,
    MongoId,
    Cuid,
    Latitude,
    Longitude,
    StrongPassword,
    Past,
    Future,
    PastOrPresent,
    FutureOrPresent,
    True,
    False,
}

/// In the order of `Format`. The first name of each is fingerprinted.
const NAMES: &[(Format, &[&str])] = &[
    (Format::Email, &["email", "emailstr", "validateemail"]),
    (Format::Url, &["url", "uri", "httpurl", "anyurl", "anyhttpurl"]),
    (Format::Uuid, &["uuid", "guid", "uuid4", "uuidv4"]),
    (Format::Integer, &["int", "integer"]),
    (Format::Number, &["number", "numeric", "float", "decimal", "numberstring"]),
    (Format::Boolean, &["boolean", "bool"]),
    (Format::Date, &["date", "datestring", "isodate", "iso8601"]),
    (Format::DateTime, &["datetime", "isodatetime", "isotimestamp"]),
    (Format::Letters, &["alpha"]),
    (Format::Alphanumeric, &["alphanum", "alphanumeric"]),
    (Format::Ascii, &["ascii"]),
    (Format::Slug, &["slug", "validateslug"]),
    (Format::Ip, &["ip", "ipaddress", "genericipaddress", "ipvanyaddress"]),
    (Format::Ipv4, &["ipv4"]),
    (Format::Ipv6, &["ipv6"]),
    (Format::HostName, &["hostname", "fqdn"]),
    (Format::Phone, &["phone", "phonenumber", "mobilephone", "e164"]),
    (Format::CardNumber, &["creditcard", "creditcardnumber"]),
    (Format::HexColor, &["hexcolor"]),
    (Format::Base64, &["base64"]),
    (Format::Jwt, &["jwt"]),
    (Format::MongoId, &["mongoid", "objectid"]),
    (Format::Cuid, &["cuid", "cuid2"]),
    (Format::Latitude, &["latitude"]),
    (Format::Longitude, &["longitude"]),
    (Format::StrongPassword, &["strongpassword"]),
    (Format::Past, &["past", "pastdate", "pastdatetime"]),
    (Format::Future, &["future", "futuredate", "futuredatetime"]),
    (Format::PastOrPresent, &["pastorpresent"]),
    (Format::FutureOrPresent, &["futureorpresent"]),
    (Format::True, &["asserttrue"]),
    (Format::False, &["assertfalse"]),
];

impl Format {
    /// From a name in lower case, without separators.
    pub(super) fn named(stem: &str) -> Option<Format> {
        NAMES.iter().find(|(_, names)| names.contains(&stem)).map(|(format, _)| *format)
    }

    pub fn key(self) -> &'static str {
        NAMES[self as usize].1[0]
    }

    /// Whether it only names a type, to which many libraries convert.
    pub(super) fn is_plain_type(self) -> bool {
        use Format::*;
        matches!(self, Integer | Number | Boolean | Date | DateTime)
    }
}

#[test]
fn the_table_is_in_the_order_of_the_enum() {
    assert!(NAMES.iter().enumerate().all(|(at, (format, _))| *format as usize == at));
    assert_eq!(NAMES.len(), Format::False as usize + 1);
}
