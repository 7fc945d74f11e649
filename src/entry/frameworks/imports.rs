//! Which outside modules production code imports, and the frameworks among them that we cannot
//! read.

use crate::entry::rules::{Rules, is_within};
use crate::ir::{DeclId, DeclKind, Import, Imported, Language};
use crate::link::{DeclRef, FileId, Meaning, Program};
use crate::model::Gap;
use rustc_hash::FxHashMap;

/// Web frameworks for which there is no query file: the language, the module and the name.
const UNSUPPORTED: [(Language, &str, &str); 46] = {
    use Language::*;
    [
        (TypeScript, "@hapi/hapi", "hapi"),
        (TypeScript, "hapi", "hapi"),
        (TypeScript, "restify", "restify"),
        (TypeScript, "polka", "Polka"),
        (TypeScript, "elysia", "Elysia"),
        (TypeScript, "h3", "h3"),
        (TypeScript, "egg", "Egg"),
        (TypeScript, "sails", "Sails"),
        (TypeScript, "itty-router", "itty-router"),
        (TypeScript, "routing-controllers", "routing-controllers"),
        (TypeScript, "tsoa", "tsoa"),
        (TypeScript, "@adonisjs/core", "AdonisJS"),
        (TypeScript, "@feathersjs/feathers", "Feathers"),
        (TypeScript, "@loopback/rest", "LoopBack"),
        (TypeScript, "@sveltejs/kit", "SvelteKit"),
        (TypeScript, "@remix-run/node", "Remix"),
        (Python, "sanic", "Sanic"),
        (Python, "aiohttp.web", "aiohttp"),
        (Python, "tornado.web", "Tornado"),
        (Python, "bottle", "Bottle"),
        (Python, "falcon", "Falcon"),
        (Python, "pyramid", "Pyramid"),
        (Python, "litestar", "Litestar"),
        (Python, "cherrypy", "CherryPy"),
        (Python, "connexion", "Connexion"),
        (Python, "chalice", "Chalice"),
        (Go, "github.com/beego/beego", "Beego"),
        (Go, "github.com/kataras/iris", "Iris"),
        (Go, "github.com/emicklei/go-restful", "go-restful"),
        (Go, "github.com/danielgtaylor/huma", "Huma"),
        (Go, "github.com/gobuffalo/buffalo", "Buffalo"),
        (Go, "github.com/zeromicro/go-zero/rest", "go-zero"),
        (Go, "github.com/cloudwego/hertz", "Hertz"),
        (Go, "github.com/gogf/gf", "GoFrame"),
        (Go, "github.com/fasthttp/router", "fasthttp's router"),
        (Java, "io.micronaut.http.annotation", "Micronaut"),
        (Java, "io.javalin", "Javalin"),
        (Java, "io.vertx.ext.web.Router", "Vert.x Web"),
        (Java, "play.mvc", "Play"),
        (Java, "spark.Spark", "Spark"),
        (Java, "io.helidon.webserver", "Helidon"),
        (Rust, "warp", "warp"),
        (Rust, "poem", "Poem"),
        (Rust, "salvo", "Salvo"),
        (Rust, "tide", "Tide"),
        (Rust, "ntex", "ntex"),
    ]
};

/// The first import of each path, as dotted in `Meaning::External`.
pub struct Imports(FxHashMap<(Language, String), (FileId, u32)>);

impl Imports {
    pub fn new(program: &Program) -> Imports {
        let mut first = FxHashMap::default();
        for file in production_files(program) {
            let language = program[file].source.language;
            for import in &program[file].facts.imports {
                let is_own = import.module.starts_with('.') || import.module.starts_with("crate");
                if is_own || program.is_test(file.decl(import.scope)) {
                    continue;
                }
                let mut path = import.module.replace("::", ".");
                if let (Imported::Named(name), Language::Python | Language::Java) =
                    (&import.item, language)
                {
                    path.extend([".", name]);
                }
                first.entry((language, path)).or_insert((file, import.line));
            }
        }
        Imports(first)
    }

    fn first(&self, language: Language, module: &str) -> Option<(FileId, u32)> {
        let imports =
            self.0.iter().filter(|((own, path), _)| *own == language && is_within(path, module));
        imports.map(|(_, place)| *place).min()
    }

    pub fn has(&self, language: Language, modules: &[&str]) -> bool {
        modules.iter().any(|module| self.first(language, module).is_some())
    }

    /// A framework stops being a gap once a query file of the project's own names its module.
    pub fn unsupported(&self, program: &Program, rules: &Rules) -> Vec<Gap> {
        let is_read = |module: &str| {
            let mut settings =
                rules.frameworks.iter().chain(rules.all.iter().map(|rule| &rule.settings));
            settings.any(|it| {
                it.words("from").any(|from| is_within(module, from) || is_within(from, module))
            })
        };
        let gap = |(language, module, name): (Language, &str, &str)| {
            let (file, line) = self.first(language, module).filter(|_| !is_read(module))?;
            let reason = format!(
                "{name} is not supported, so its routes are missing; a query file can add it"
            );
            Some(Gap { file: program[file].source.path.clone(), line: Some(line), reason })
        };
        UNSUPPORTED.into_iter().filter_map(gap).collect()
    }
}

pub fn production_files(program: &Program) -> impl Iterator<Item = FileId> {
    program.file_ids().filter(|file| !program.is_test(file.decl(DeclId::MODULE)))
}

/// The declarations of one kind that were written by hand, outside tests.
pub fn written(program: &Program, kind: DeclKind) -> impl Iterator<Item = DeclRef> {
    let files = program
        .file_ids()
        .filter(|file| program[*file].source.role == crate::load::Role::Production);
    let decls =
        files.flat_map(|file| program[file].facts.decl_ids().map(move |decl| file.decl(decl)));
    decls.filter(move |decl| program[*decl].kind == kind && !program[*decl].flags.is_test)
}

/// A type's own methods that have a body.
pub fn methods(program: &Program, class: DeclRef) -> impl Iterator<Item = DeclRef> {
    let members = program.members(class).iter().copied();
    members.filter(|it| program[*it].kind == DeclKind::Method && program[*it].body.is_some())
}

/// Whether one of these words stands before a declaration's name.
pub fn has_modifier(program: &Program, decl: DeclRef, modifiers: &[&str]) -> bool {
    let heading = program[decl].span.start as usize..program[decl].name_offset as usize;
    let heading = program[decl.file].source.text.get(heading).unwrap_or("");
    heading.split_whitespace().any(|word| modifiers.contains(&word))
}

/// What an import brings: one name, or else its module.
pub fn imported(program: &Program, file: FileId, import: &Import) -> Meaning {
    let module = program.module_named(file.decl(import.scope), &import.module);
    match &import.item {
        Imported::Named(name) => program.member(&module, name),
        _ => module,
    }
}
