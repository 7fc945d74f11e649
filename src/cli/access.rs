//! `specmine access`.

use super::{Context, Output, Target};
use crate::model::{Access, Level};
use crate::routes::Listing;
use crate::routes::access::Matrix;

const EXAMPLES: &str = "\
Examples:
  specmine access --level public
  specmine access --format csv > access.csv";

/// Show who may call what: each operation's level, and the roles or permissions that it needs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Only the operations that need this role or permission
    #[arg(long, value_name = "NAME")]
    role: Option<String>,
    #[command(flatten)]
    level: LevelFilter,
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
}

#[derive(clap::Args)]
pub struct LevelFilter {
    /// Only the operations at this level
    #[arg(long, value_parser = Level::ALL.map(Level::name))]
    level: Option<String>,
}

impl LevelFilter {
    pub fn admits(&self, access: &Access) -> bool {
        self.level.as_ref().is_none_or(|level| level == access.level.name())
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Csv,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Output> {
    let analysis = context.analyse(&args.target)?;
    let listing = Listing::new(&analysis.program, analysis.entries(), &analysis.paths().access);
    if let Some(role) = &args.role {
        let all = Matrix::new(&listing, |_| true);
        if !all.roles().any(|it| it.eq_ignore_ascii_case(role)) {
            let nearest = crate::words::nearest(role, all.roles());
            let hint = nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            anyhow::bail!("no operation needs `{role}`{hint}");
        }
    }
    let needs_role = |access: &Access| {
        args.role
            .as_ref()
            .is_none_or(|role| access.needs.iter().any(|it| it.eq_ignore_ascii_case(role)))
    };
    let matrix = Matrix::new(&listing, |access| args.level.admits(access) && needs_role(access));
    let gaps = analysis.gaps();
    match args.format {
        Format::Text => Ok(Output::text(matrix.text(), &gaps)),
        Format::Json => Output::json(&matrix, &gaps),
        Format::Markdown => Ok(Output::text(matrix.markdown(), &gaps)),
        Format::Csv => Ok(Output::text(matrix.csv(), &gaps)),
    }
}
