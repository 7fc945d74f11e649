//! How each web framework sends or builds a response.

use super::statuses::{is_error_status, is_status, status_of_reason, status_option};
use super::{Call, Flow, Runner, Slot};
use crate::ir::{DeclKind, Language};
use crate::summary::rule::{Channel, Outcome, Site};
use crate::term::{Op, Term, positional};

fn response(status: impl Into<f64>, body: Option<&Term>) -> Term {
    response_with(Term::number(status.into()), body)
}

fn response_with(status: Term, body: Option<&Term>) -> Term {
    Term::new(Op::Response, vec![status, body.cloned().unwrap_or_else(Term::null)])
}

/// A choice between responses alone, made flat. The end of a `match` that leaves no case out is dropped.
pub(super) fn chosen_response(value: &Term) -> Option<Term> {
    fn cases_of(value: &Term) -> Option<Vec<(Term, Term)>> {
        let mut cases = Vec::new();
        for (when, case) in value.guarded_cases() {
            match case.op {
                Op::Response => cases.push((when, case)),
                Op::Choice => cases.extend(
                    cases_of(&case)?
                        .into_iter()
                        .map(|(inner, case)| (Term::all([when.clone(), inner]), case)),
                ),
                Op::Null => {}
                _ => return None,
            }
        }
        Some(cases)
    }
    let mut cases = cases_of(Some(value).filter(|value| value.op == Op::Choice)?)?;
    let (_, last) = cases.pop()?;
    Some(Term::choice(cases, last))
}

pub(super) fn is_named(term: &Term, names: &[&str]) -> bool {
    let name = if let Op::Field(field) = &term.op { Some(field) } else { term.label.name.as_ref() };
    matches!(term.op, Op::Param { .. } | Op::Field(_) | Op::Varying(_) | Op::Call(_))
        && name.is_some_and(|name| names.contains(&name.trim_start_matches('_')))
}

const RESPONSE_NAMES: &[&str] = &["res", "response", "resp", "reply", "rep", "c", "ctx", "context"];

impl Runner<'_> {
    pub(super) fn respond(&mut self, status: Term, body: Term, refuses: bool, site: Site) {
        let refuses = refuses || is_error_status(&status);
        let complaint =
            self.slot(&Slot::Complaint).filter(|complaint| complaint.op == Op::Tuple).cloned();
        let body = complaint
            .clone()
            .map_or(body.clone(), |complaint| Term::new(Op::Tuple, vec![complaint, body]));
        let refuses = refuses || complaint.is_some();
        self.emit(Outcome::Respond { status, body, refuses }, site);
        if refuses && self.flow == Flow::Goes {
            self.flow = Flow::Rejected;
        }
    }

    /// `(body, 404)` in Flask and `(StatusCode::NOT_FOUND, body)` in Rust are responses.
    pub(super) fn tuple(&self, items: Vec<Term>) -> Term {
        match (self.language, items.as_slice()) {
            (Language::Rust, [status, .., body])
                if is_status(status)
                    && (status.label.name.is_some()
                        || status.as_status().is_some()
                        || status.op == Op::Choice) =>
            {
                response_with(status.clone(), Some(body))
            }
            (Language::Python, [body, status, ..])
                if items.len() <= 3
                    && status.as_status().is_some()
                    && body.as_number().is_none() =>
            {
                response_with(status.clone(), Some(body))
            }
            _ => Term::new(Op::Tuple, items),
        }
    }

    /// `ctx.status = 404`, `response.status_code = 201`, or a response builder's own field.
    pub(super) fn sets_response_status(
        &mut self,
        owner: &Term,
        field: &str,
        value: &Term,
        site: Site,
    ) -> bool {
        let is_status_field =
            matches!(field.to_ascii_lowercase().replace('_', "").as_str(), "status" | "statuscode");
        let class = owner.label.entity.map(|class| self.program[class].name.as_str());
        let is_response = is_named(owner, RESPONSE_NAMES)
            || class.is_some_and(|class| class.contains("Response") || class == "Builder")
            || owner.op == Op::Response;
        let sets = is_status_field
            && is_response
            && is_status(value)
            && self.program[self.function].kind != DeclKind::Constructor;
        if sets {
            self.set_slot(Slot::Status, value.clone());
            self.respond(value.clone(), Term::null(), false, site);
        }
        sets
    }

    pub(super) fn response_call(&mut self, call: &Call) -> Option<Term> {
        match self.language {
            Language::TypeScript => self.script_response(call),
            Language::Python => self.python_response(call),
            Language::Go => self.go_response(call),
            Language::Java => self.java_response(call),
            Language::Rust => rust_response(call),
        }
    }

    fn sent(&mut self, status: Term, body: Option<&Term>, refuses: bool, call: &Call) -> Term {
        self.respond(
            status,
            body.cloned().unwrap_or_else(Term::null),
            refuses,
            self.site(call.node),
        );
        Term::null()
    }

    fn pending_status(&self) -> Term {
        match self.slot(&Slot::Status) {
            Some(status) if status.op == Op::Choice => {
                Term::choice([(status.is_set(), status.clone())], Term::number(200.0))
            }
            Some(status) => status.clone(),
            None => Term::number(200.0),
        }
    }

    fn complain(&mut self, message: Option<&Term>, call: &Call) -> Term {
        let text = message
            .and_then(|message| message.find(&mut |part| part.as_text().cloned()))
            .unwrap_or_default();
        let line = Term::number(self.site(call.node).line.into());
        self.set_slot(Slot::Complaint, Term::new(Op::Tuple, vec![Term::text(text), line]));
        Term::null()
    }

    /// Spring collects rejected fields, and the handler turns the form down if there are any.
    fn reject_field(&mut self, call: &Call) -> Term {
        let (source, end) =
            (&self.program[self.file].source.text, self.program[self.function].span.end);
        if !source
            .get(self.facts[call.node].span.end as usize..end as usize)
            .is_some_and(|rest| rest.contains("hasErrors"))
        {
            return self.complain(call.args.last(), call);
        }
        let body = call.args.last().cloned().unwrap_or_else(Term::null);
        self.emit(
            Outcome::Respond { status: Term::null(), body, refuses: true },
            self.site(call.node),
        );
        Term::null()
    }

    fn script_response(&mut self, call: &Call) -> Option<Term> {
        let (name, first) = (call.name.as_str(), call.arg(0));
        let option = || {
            status_option(call.args.get(1..).unwrap_or_default())
                .or(call.arg(1).filter(|status| is_status(status)))
                .cloned()
        };
        if matches!(call.owner_name(), "Response" | "NextResponse")
            || matches!(name, "Response" | "NextResponse")
        {
            let usual = if name != "redirect" {
                200.0
            } else if call.owner_name() == "Response" {
                302.0
            } else {
                307.0
            };
            return matches!(name, "json" | "redirect" | "Response" | "NextResponse")
                .then(|| response_with(option().unwrap_or_else(|| Term::number(usual)), first));
        }
        if call.receiver.op != Op::Response && !is_named(&call.receiver, RESPONSE_NAMES) {
            return None;
        }
        // A response that was fetched has `json()` and `text()` too.
        let is_own = !matches!(call.receiver.op, Op::Call(_));
        Some(match name {
            _ if !is_own => return None,
            "status" | "code" | "writeHead" => {
                self.set_slot(Slot::Status, first?.clone());
                response_with(first?.clone(), None)
            }
            "set" | "header" | "type" | "setHeader" | "cookie" | "contentType" | "location"
                if call.receiver.op == Op::Response =>
            {
                call.receiver.clone()
            }
            "json" | "text" if first.is_none() && call.receiver.op != Op::Response => return None,
            "json" | "send" | "end" | "render" | "sendFile" | "jsonp" | "download" | "text"
            | "html" | "body" => {
                let status = call
                    .arg(1)
                    .filter(|status| is_status(status))
                    .cloned()
                    .unwrap_or_else(|| self.pending_status());
                self.sent(status, first, false, call)
            }
            "sendStatus" => self.sent(first?.clone(), None, false, call),
            "notFound" => self.sent(Term::number(404.0), None, true, call),
            "redirect" => self.sent(
                call.args
                    .iter()
                    .find(|arg| arg.as_status().is_some())
                    .cloned()
                    .unwrap_or_else(|| Term::number(302.0)),
                None,
                false,
                call,
            ),
            "throw" if first.is_some_and(is_status) => {
                self.abort(first?.clone(), call.arg(1), call)
            }
            "assert" if call.arg(1).is_some_and(is_status) => {
                let status = call.arg(1)?.clone();
                self.when(&first?.not(), self.site(call.node), |run| {
                    drop(run.abort(status, call.arg(2), call))
                });
                Term::null()
            }
            _ => return None,
        })
    }

    fn abort(&mut self, status: Term, message: Option<&Term>, call: &Call) -> Term {
        let parts = [Term::named("status", status)].into_iter().chain(message.cloned());
        self.raise(
            Term::error("HTTPException", parts.collect()),
            Channel::Thrown,
            self.site(call.node),
        );
        Term::null()
    }

    fn python_response(&mut self, call: &Call) -> Option<Term> {
        let (name, first) = (call.name.as_str(), call.arg(0));
        let option = status_option(&call.args).or(call.arg(1).filter(|status| {
            status.as_status().is_some() || status.op == Op::Choice && is_status(status)
        }));
        let with = |usual: f64| {
            response_with(
                option.cloned().unwrap_or_else(|| Term::number(usual)),
                first.or(call.named("content")).or(call.named("data")),
            )
        };
        let is_free = call.receiver.op == Op::Null || !call.owner_name().is_empty();
        Some(match name {
            "error" | "warning" if call.owner_name() == "messages" => {
                self.complain(call.arg(1), call)
            }
            "flash"
                if call.args.iter().skip(1).any(|kind| {
                    kind.contains(|part| {
                        part.as_text().is_some_and(|kind| {
                            matches!(kind.as_str(), "error" | "danger" | "warning")
                        })
                    })
                }) =>
            {
                self.complain(first, call)
            }
            "abort" if first.is_some_and(is_status) => self.abort(
                first?.clone(),
                call.arg(1).or(call.named("description")).or(call.named("message")),
                call,
            ),
            _ if !is_free => return None,
            "redirect" if call.named("permanent").is_none() => response_with(
                call.named("code").cloned().unwrap_or_else(|| Term::number(302.0)),
                None,
            ),
            "HttpResponseRedirect" => response(302, None),
            "HttpResponsePermanentRedirect" => response(301, None),
            "RedirectResponse" => with(307.0),
            "render" | "TemplateResponse" => response_with(
                status_option(&call.args).cloned().unwrap_or_else(|| Term::number(200.0)),
                None,
            ),
            "Response"
            | "JSONResponse"
            | "JsonResponse"
            | "HttpResponse"
            | "HTMLResponse"
            | "PlainTextResponse"
            | "FileResponse"
            | "StreamingResponse"
            | "StreamingHttpResponse"
            | "ORJSONResponse" => with(200.0),
            "make_response" if option.is_some() => with(200.0),
            _ => response(status_of_reason(name.strip_prefix("HttpResponse")?)?, first),
        })
    }

    fn go_response(&mut self, call: &Call) -> Option<Term> {
        let (name, first) = (call.name.as_str(), call.arg(0));
        let status = first.filter(|status| is_status(status));
        let is_context = is_named(
            &call.receiver,
            &[
                "c", "ctx", "context", "w", "rw", "res", "resp", "writer", "Writer", "Response",
                "ec",
            ],
        );
        Some(match (call.owner_name(), name) {
            ("http", "Error") => self.sent(call.arg(2)?.clone(), call.arg(1), true, call),
            ("http", "NotFound") if first.is_some() => {
                self.sent(Term::number(404.0), None, true, call)
            }
            ("http", "Redirect") => self.sent(call.arg(3)?.clone(), None, false, call),
            ("render", "Status") => self.sent(call.arg(1)?.clone(), None, false, call),
            ("render", "Render") => {
                self.sent(status_option(&call.args)?.clone(), call.arg(2), false, call)
            }
            ("render", "NoContent") => self.sent(Term::number(204.0), None, false, call),
            (_, "DefaultHTTPErrorHandler" | "DefaultErrorHandler") => {
                let error = call.args.iter().find(|arg| !self.world.is_plumbing(arg))?;
                self.raise(error.clone(), Channel::Thrown, self.site(call.node));
                Term::null()
            }
            (_, "AbortWithError" | "AbortWithStatusJSON") => {
                self.sent(first?.clone(), call.arg(1), true, call)
            }
            (_, "AbortWithStatus" | "WriteHeader" | "SendStatus") => {
                self.sent(first?.clone(), None, false, call)
            }
            (_, "Status") if status.is_some() && self.text_after(call).starts_with('.') => {
                response_with(status?.clone(), None)
            }
            (_, "JSON" | "SendString" | "Send") if call.receiver.op == Op::Response => {
                self.sent(call.receiver.parts[0].clone(), first, false, call)
            }
            (
                _,
                "JSON" | "IndentedJSON" | "PureJSON" | "JSONPretty" | "JSONBlob" | "String" | "XML"
                | "YAML" | "HTML" | "Data" | "Blob" | "Stream" | "NoContent" | "Redirect"
                | "Status" | "Render",
            ) if status.is_some() && is_context => {
                self.sent(status?.clone(), call.arg(1), false, call)
            }
            (_, "JSON") if is_context && call.args.len() == 1 => {
                self.sent(Term::number(200.0), first, false, call)
            }
            (_, "Error")
                if is_context
                    && first.is_some_and(|error| {
                        error.is_error() || matches!(error.op, Op::Param { .. })
                    }) =>
            {
                self.raise(first?.clone(), Channel::Thrown, self.site(call.node));
                Term::null()
            }
            _ => return None,
        })
    }

    fn java_response(&mut self, call: &Call) -> Option<Term> {
        let (name, first) = (call.name.as_str(), call.arg(0));
        let is_factory =
            matches!(call.owner_name(), "ResponseEntity" | "Response" | "ServerResponse")
                || call.path.contains("ResponseEntity.");
        Some(match name {
            _ if call.receiver.op == Op::Response => match name {
                "body" | "entity" | "bodyValue" => {
                    response_with(call.receiver.parts[0].clone(), first)
                }
                "status" => response_with(first?.clone(), Some(&call.receiver.parts[1])),
                _ => call.receiver.clone(),
            },
            "ResponseEntity" => {
                response_with(call.args.last()?.clone(), first.filter(|_| call.args.len() > 1))
            }
            "status" if is_factory => response_with(first?.clone(), None),
            _ if is_factory => response(status_of_reason(name)?, first.filter(|_| name == "ok")),
            "sendError" => self.sent(first?.clone(), call.arg(1), true, call),
            "setStatus"
                if first.is_some_and(|status| status.as_status().is_some())
                    && is_named(&call.receiver, RESPONSE_NAMES) =>
            {
                self.sent(first?.clone(), None, false, call)
            }
            "rejectValue" | "reject"
                if call.receiver.label.name.is_some()
                    && first.is_some_and(|field| field.as_text().is_some()) =>
            {
                self.reject_field(call)
            }
            "addFlashAttribute" | "addAttribute"
                if first.and_then(Term::as_text).is_some_and(|key| key.starts_with("error")) =>
            {
                self.complain(call.arg(1), call)
            }
            "hasErrors" if first.is_none() => self.invalid_parameter()?,
            _ => return None,
        })
    }
}

fn rust_response(call: &Call) -> Option<Term> {
    let (name, first, receiver) = (call.name.as_str(), call.arg(0), &call.receiver);
    Some(match (call.owner_name(), name) {
        ("HttpResponse" | "Response", "build" | "new") if first.is_some_and(is_status) => {
            response_with(first?.clone(), None)
        }
        ("HttpResponse", _) => response(status_of_reason(name)?, None),
        ("Redirect", "to") => response(303, None),
        ("Redirect", "temporary") => response(307, None),
        ("Redirect", "permanent") => response(308, None),
        (_, "Json") if receiver.op == Op::Null || !call.owner_name().is_empty() => {
            response(200, first)
        }
        (_, "into_response") if is_status(receiver) => response_with(receiver.clone(), None),
        (_, "into_response") => receiver.clone(),
        (_, "status") if first.is_some_and(is_status) => response_with(first?.clone(), None),
        (_, "json" | "body") if receiver.op == Op::Response => {
            response_with(receiver.parts[0].clone(), first)
        }
        _ if receiver.op == Op::Response => receiver.clone(),
        _ if call.path.starts_with("actix_web") => {
            let status = Term::number(status_of_reason(name.strip_prefix("Error")?)?.into());
            Term::error(
                name,
                [Term::named("status", status)]
                    .into_iter()
                    .chain(positional(&call.args).cloned())
                    .collect(),
            )
        }
        _ => return None,
    })
}
