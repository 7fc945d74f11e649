//! What a unit's name stands for: a thing that is worked on, a means of working, or neither.

use crate::group::topic::is_area;
use crate::group::verbs::{is_link_word, is_verb};
use crate::words::{is_plural, singular};

/// Protocols and providers: work is done through them, never to them.
const MEANS: &str = "alipay discord github gitlab google graphql ldap minio oauth oauth2 oidc oss \
    paypal s3 saml slack smtp stripe telegram webauthn webrtc websocket wechat ws";

/// Names of units that are not the name of a thing.
const PLACES: &str = "api, auth, authentication, background job, command line, event \
     handling, home, identity, me, misc, other endpoint, private, public, sso, ui, util, \
     well known";

#[derive(PartialEq)]
pub enum Kind {
    Thing,
    Means,
    /// A place or an activity, such as "auth" or "search".
    Other,
}

pub struct Subject {
    pub words: Vec<String>,
    /// `words` in the singular.
    pub key: Vec<String>,
    pub kind: Kind,
}

impl Subject {
    /// `operations` are the words of each operation's name.
    pub fn new(name: &[String], operations: &[Vec<String>]) -> Subject {
        let mut words: Vec<String> = name.iter().filter(|word| !is_area(word)).cloned().collect();
        if words.is_empty() {
            words = name.to_vec();
        }
        // "Users images" are user images.
        let last = words.len().saturating_sub(1);
        if !words.iter().any(|word| is_link_word(word)) {
            words[..last]
                .iter_mut()
                .filter(|word| *word != "settings")
                .for_each(|word| *word = singular(word));
        }
        let key = singulars(&words);
        let kind = match words.last().map_or("", String::as_str) {
            _ if PLACES.split(", ").any(|place| place == key.join(" ")) => Kind::Other,
            last if MEANS.split(' ').any(|means| means == last) => Kind::Means,
            "search" | "import" | "export" | "discover" | "duplicate" | "gateway" => Kind::Other,
            activity if activity.ends_with("ing") => Kind::Other,
            verb if is_verb(verb) && !is_plural(verb) && operations.contains(&words) => Kind::Other,
            _ => Kind::Thing,
        };
        Subject { words, key, kind }
    }

    /// Whether `object` is its name, perhaps shortened or with an owner in front.
    pub fn is_meant_by(&self, object: &[String]) -> bool {
        let (key, object) = (&self.key, singulars(object));
        let has_same_ends = object.first() == key.first() && object.last() == key.last();
        key.starts_with(&object)
            || key.concat() == object.concat()
            || key.ends_with(&object)
            || has_same_ends && object.len() < key.len()
            || key.len() > 1 && object.ends_with(key)
    }

    pub fn is_named_by(&self, object: &[String], verbs: &[String]) -> bool {
        object == self.key
            || object.is_empty() && self.kind == Kind::Means
            || self.kind == Kind::Other && verbs.iter().any(|verb| self.key.contains(verb))
    }
}

pub fn singulars(words: &[String]) -> Vec<String> {
    words.iter().map(|word| singular(word)).collect()
}
