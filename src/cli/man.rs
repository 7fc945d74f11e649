//! `specmine man`.

use super::{Cli, Context, Output};
use clap::CommandFactory;
use clap_mangen::Man;

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  specmine man > ~/.local/share/man/man1/specmine.1")]
pub struct Args {}

/// One page, with a section for each command.
pub fn run(_: Args, _: &Context) -> anyhow::Result<Output> {
    let top = Cli::command();
    let man = Man::new(top.clone());
    let mut page = Vec::new();
    man.render_title(&mut page)?;
    man.render_name_section(&mut page)?;
    man.render_synopsis_section(&mut page)?;
    man.render_options_section(&mut page)?;
    man.render_extra_section(&mut page)?;
    let page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH DESCRIPTION");
    Ok(Output::text(page + &sections(&top, "specmine")?, &[]))
}

fn sections(parent: &clap::Command, prefix: &str) -> anyhow::Result<String> {
    let mut text = String::new();
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        let name = format!("{prefix} {}", command.get_name());
        let man = Man::new(command.clone().bin_name(&name).disable_help_flag(true));
        let mut section = Vec::new();
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        man.render_extra_section(&mut section)?;
        text += &format!(".SH \"{}\"\n", name.to_uppercase());
        for line in String::from_utf8(section)?.lines() {
            text.extend([if line.starts_with(".SH") { ".PP" } else { line }, "\n"]);
        }
        text += &sections(command, &name)?;
    }
    Ok(text)
}
