//! The choices of `--format` that several commands share.

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum WithMarkdown {
    Text,
    Json,
    Markdown,
}
