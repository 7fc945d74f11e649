//! The function or closure whose body is running.

use crate::ir::{FileFacts, Language, NodeId};
use crate::link::{DeclRef, FileId, Program};
use crate::summary::rule::Site;
use crate::term::Term;

#[derive(Clone)]
pub struct Frame<'w> {
    pub facts: &'w FileFacts,
    pub language: Language,
    pub file: FileId,
    /// The function, or for a closure the one that it runs in.
    pub function: DeclRef,
    pub body: DeclRef,
    /// The receiver, where more is known of it than the method's class.
    pub this: Option<Term>,
    /// The statement being run, whose value nothing uses.
    pub statement: Option<NodeId>,
    pub entered: Entered,
    /// What the rules that are made here are put down to, as in `Rule`.
    pub owner: DeclRef,
    pub via: Option<DeclRef>,
    pub depth: u8,
    /// In a stub, the project's line that led here.
    pub shown_at: Option<Site>,
}

/// How things stood when a frame began.
#[derive(Clone, Copy, Default)]
pub struct Entered {
    /// The call, unless it is a closure's.
    pub call: Option<Site>,
    pub conditions: usize,
    pub attempts: u32,
    pub rules: usize,
}

impl<'w> Frame<'w> {
    pub fn new(program: &'w Program, function: DeclRef) -> Self {
        let file = &program[function.file];
        Frame {
            facts: &file.facts,
            language: file.source.language,
            file: function.file,
            function,
            body: function,
            this: None,
            statement: None,
            entered: Entered::default(),
            owner: function,
            via: None,
            depth: 0,
            shown_at: None,
        }
    }

    pub fn is_stub(&self) -> bool {
        self.shown_at.is_some()
    }

    pub fn line(&self, line: u32) -> Site {
        self.shown_at.unwrap_or(Site { file: self.file, line })
    }
}
