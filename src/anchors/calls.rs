//! What a call in a test amounts to: a request, a call of the program, a helper, or a text.

use super::routes::{HOLE, path_of};
use super::sent::Sent;
use super::value::{Subject, Value, formatted};
use super::walk::Walk;
use crate::ir::*;
use crate::library::http::status_named;
use crate::link::{DeclRef, Meaning};

use std::rc::Rc;

const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const FAKED_FAILURES: [&str; 6] = [
    "thenThrow",
    "doThrow",
    "willThrow",
    "mockRejectedValue",
    "mockRejectedValueOnce",
    "mockImplementation",
];

fn method_named(name: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(name))
}

fn method_in(value: &Value) -> Option<&'static str> {
    let is_upper = |text: &&str| !text.contains(char::is_lowercase);
    value.method.or_else(|| method_named(value.text.as_deref().filter(is_upper)?))
}

fn url_in(value: &Value) -> Option<Rc<str>> {
    value.text.clone().filter(|text| path_of(text).is_some())
}

impl<'a> Walk<'a> {
    /// A status, an HTTP method or an error, by its name.
    pub fn well_known(&self, meaning: &Meaning, name: &Name, object: &Value) -> Option<Value> {
        let is_error = match meaning {
            _ if name == "class" => return Some(object.clone()),
            Meaning::Decl(_) if !name.starts_with(char::is_uppercase) => false,
            Meaning::External(path) => {
                let owner = path.rsplit_once('.').map_or("", |(owner, _)| owner);
                let is_method = |_: &&str| path.contains("Method");
                let method =
                    method_named(name.strip_prefix("Method").unwrap_or(name)).filter(is_method);
                let code = status_named(owner, name);
                if code.is_some() || method.is_some() {
                    return Some(Value { code, method, ..Value::default() });
                }
                self.known.is_error(name)
            }
            Meaning::Decl(decl) => {
                let program = self.known.program;
                let is_variant = program[*decl].kind == DeclKind::Variant && object.error.is_some();
                is_variant || !program[*decl].kind.is_callable() && self.known.is_error(name)
            }
            _ => false,
        };
        (is_error && name.starts_with(char::is_uppercase))
            .then(|| Value { error: Some(name.clone()), ..Value::default() })
    }

    /// A member of `object`, or the result of a method of it that means nothing special.
    pub fn derived(&self, name: &str, object: Value) -> Value {
        let names_status = matches!(
            name,
            "status"
                | "status_code"
                | "statusCode"
                | "StatusCode"
                | "Code"
                | "status_int"
                | "getStatus"
                | "getStatusCode"
                | "getStatusCodeValue"
                | "expectStatus"
        );
        let keeps = matches!(
            name,
            "value"
                | "as_u16"
                | "toString"
                | "to_string"
                | "as_str"
                | "to_owned"
                | "clone"
                | "into"
                | "to"
                | "be"
                | "have"
        );
        Value {
            is_status: names_status || object.is_status && keeps,
            is_expected: object.is_expected && name != "not",
            text: object.text.filter(|_| keeps),
            code: object.code.filter(|_| keeps || name == "getStatusCode"),
            action: object.action,
            method: object.method,
            url: object.url,
            ..Value::default()
        }
    }

    pub fn call(&mut self, node: NodeId, call: &'a Call) -> Value {
        let (program, facts) = (self.known.program, self.facts());
        let name = facts.last_name(call.callee).map_or("", |name| name.trim_end_matches('!'));
        let receiver = match facts[call.callee].kind {
            NodeKind::Member { object, .. } => self.value(object),
            _ => Value::default(),
        };
        let args: Vec<Value> = call.args.iter().map(|arg| self.value(arg.value)).collect();
        self.fakes_failure |= FAKED_FAILURES.contains(&name) || call.named("side_effect").is_some();
        let before = self.actions.len();
        match *program.meaning(self.file.node(node)) {
            // Each class's set-up is read once, in its turn.
            Meaning::Decl(method) if program.is_test(method) && name == "setUp" => Value::default(),
            Meaning::Decl(helper)
                if program.is_test(helper) && program[helper].kind.is_callable() =>
            {
                let mut value = self.enter(helper, call, &args);
                match self.last_http().filter(|last| *last >= before) {
                    Some(last) => value.action = value.action.or(Some(last)),
                    // A client of the tests' own, whose insides cannot be followed.
                    None if let Some(request) = self.request(name, call, &receiver, &args) => {
                        return request;
                    }
                    None => value.action = value.action.or(receiver.action),
                }
                value
            }
            Meaning::Decl(_)
                if name.starts_with(char::is_uppercase) && self.known.is_error(name) =>
            {
                let texts = args.into_iter().filter_map(|arg| arg.text).collect();
                Value { error: Some(name.into()), texts, ..Value::default() }
            }
            Meaning::Decl(callee) if let Some(subject) = self.subject(node, callee) => {
                self.act(subject)
            }
            // Anything else that the program does hides what came before it.
            Meaning::Decl(callee)
                if program[callee].kind.is_callable() && !program[callee].params.is_empty() =>
            {
                self.act(Subject::Function(callee))
            }
            _ => self.library_call(name, call, receiver, args),
        }
    }

    fn subject(&self, node: NodeId, callee: DeclRef) -> Option<Subject> {
        let program = self.known.program;
        let function = match program.implementations(callee) {
            _ if !program[callee].kind.is_callable() => {
                program.constructor_for(self.file.node(node))?
            }
            &[only] if program[callee].body.is_none() => only,
            _ => callee,
        };
        self.known.subject(function)
    }

    fn library_call(
        &mut self,
        name: &str,
        call: &Call,
        receiver: Value,
        args: Vec<Value>,
    ) -> Value {
        match name {
            "login" | "force_login" | "force_authenticate" | "credentials" => {
                // Credentials in a header may be wrong on purpose.
                let is_given = args.iter().any(|arg| !arg.is_null);
                self.is_signed_in = (name != "credentials" || !is_given).then_some(is_given);
            }
            "logout" => self.is_signed_in = Some(false),
            _ => {}
        }
        if let Some(value) = self.assertion(name, call, &receiver, &args) {
            return value;
        }
        if let Some(value) = self
            .text_call(name, &receiver, &args)
            .or_else(|| self.request(name, call, &receiver, &args))
        {
            return value;
        }
        let mut value = self.derived(name, receiver);
        for arg in args {
            value.action = value.action.or(arg.action);
            value.error = value.error.or(arg.error);
            // Matchers: `is(200)`, `containsString("…")`.
            value.code =
                value.code.or(arg.code.filter(|_| matches!(name, "is" | "equalTo" | "valueOf")));
            value.texts.extend(arg.text.into_iter().chain(arg.texts).take(8));
        }
        value
    }

    fn text_call(&self, name: &str, receiver: &Value, args: &[Value]) -> Option<Value> {
        match (name, &receiver.text, args) {
            ("format" | "formatted", Some(format), _) => Some(formatted(format, args)),
            ("format" | "Sprintf", _, [format, rest @ ..]) => {
                Some(formatted(format.text.as_ref()?, rest))
            }
            ("reverse" | "reverse_lazy" | "url_for", _, [route, ..]) => Some(
                self.known
                    .routes
                    .reversed(route.text.as_ref()?)
                    .map(Value::text)
                    .unwrap_or_default(),
            ),
            ("dumps" | "stringify", _, [body, ..]) => Some(body.clone()),
            ("create" | "from" | "str" | "String" | "URL", _, [only]) => {
                only.text.clone().map(Value::text)
            }
            _ => None,
        }
    }

    /// A request, or a step in building one. It counts once its method and its URL are both said.
    fn request(
        &mut self,
        name: &str,
        call: &Call,
        receiver: &Value,
        args: &[Value],
    ) -> Option<Value> {
        if receiver.action.is_some_and(|action| self.is_http(action)) {
            return None;
        }
        let shorter = name.strip_suffix("ForEntity").or_else(|| name.strip_suffix("ForObject"));
        let verb = method_named(shorter.unwrap_or(name));
        let takes_url = matches!(
            name,
            "uri" | "url" | "target" | "path" | "fetch" | "request" | "inject" | "Request" | "open"
        );
        let in_options = |arg: &Value, key: &str| {
            let after = arg.texts.iter().position(|text| &**text == key)? + 1;
            arg.texts.get(after).cloned().map(Value::text)
        };
        let given_method = args
            .iter()
            .find_map(|arg| method_in(arg).or_else(|| method_in(&in_options(arg, "method")?)));

        if verb.is_none()
            && given_method.is_none()
            && !takes_url
            && !matches!(name, "body" | "to_request")
        {
            return None;
        }
        let given_url = args
            .iter()
            .take(3)
            .find_map(|arg| url_in(arg).or_else(|| url_in(&in_options(arg, "url")?)));
        let url = match (&receiver.url, given_url) {
            (Some(start), _) if name == "path" => {
                Some(format!("{start}/{}", args.first()?.shown()).into())
            }
            (known, given) => known.clone().or(given.filter(|_| name != "body")),
        };
        let is_get = matches!(name, "fetch" | "body" | "to_request")
            || name == "request" && args.len() == 1 && receiver.url.is_none();
        let method =
            verb.or(given_method).or(receiver.method).or(url.as_ref().and(is_get.then_some("GET")));
        let (Some(method), Some(url)) = (method, &url) else {
            // A request to somewhere unknown must not be taken for the one before it.
            let is_lost = verb.is_some()
                && args.first().is_some_and(|arg| arg.text.is_none())
                && receiver.action.is_none();
            return Some(if is_lost {
                self.act(Subject::Request(None))
            } else {
                Value { method, url, ..Value::of(receiver.action) }
            });
        };
        let app = &self.known.program.app_of(self.test.file).name;
        // After a redirect that is followed, the status is another route's.
        let follows = ["follow", "follow_redirects"].iter().any(|it| call.named(it).is_some());
        let route =
            self.known.routes.serving(method, url, app, self.language()).filter(|_| !follows);
        let sent = self.sent(method, url, call, args);
        let response = self.act(Subject::Request(route));
        self.actions.last_mut()?.sent = sent;
        Some(response)
    }

    fn sent(&self, method: &'static str, url: &str, call: &Call, args: &[Value]) -> Sent {
        let query = url.split_once('?').map_or("", |(_, query)| query);
        let mut texts: Vec<Rc<str>> = query.split(['&', '=']).map(Rc::from).collect();
        // Other languages' clients add the body in later calls.
        let mut is_whole = self.language() == Language::Python && !url.ends_with(HOLE);
        for (arg, value) in call.args.iter().zip(args).skip(1) {
            if matches!(
                arg.name.as_deref(),
                None | Some("data" | "json" | "params" | "query_string")
            ) {
                texts.extend(value.texts.iter().cloned());
                is_whole &= value.is_whole;
            }
        }
        let is_signed_in = self.is_signed_in;
        Sent { method: Some(method), is_signed_in, texts, is_whole, fakes_failure: false }
    }
}
