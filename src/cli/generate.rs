//! `oterminus completions SHELL` and `oterminus manual`, both made from the definitions of the arguments.

use std::io::{self, Write};

use clap::{Args, CommandFactory};
use clap_mangen::Man;

use super::Status;
use super::args::Cli;

#[derive(Debug, Args)]
pub struct Completions {
    /// The shell to complete in
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> anyhow::Result<Status> {
        // The generator panics if it cannot write, so it is not given a pipe.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "oterminus", &mut script);
        io::stdout().write_all(&script)?;
        Ok(Status::Success)
    }
}

/// One page with a subsection for each subcommand, since nothing installs a page for each.
pub fn manual() -> anyhow::Result<Status> {
    let mut command = Cli::command();
    command.build();
    let (top, out) = (Man::new(command.clone()), &mut io::stdout().lock());
    top.render_title(out)?;
    top.render_name_section(out)?;
    top.render_synopsis_section(out)?;
    top.render_options_section(out)?;
    writeln!(out, ".SH SUBCOMMANDS")?;
    subsections(&command, out)?;
    top.render_extra_section(out)?;
    top.render_version_section(out)?;
    Ok(Status::Success)
}

fn subsections(parent: &clap::Command, out: &mut dyn Write) -> io::Result<()> {
    for command in parent.get_subcommands().filter(|command| !command.is_hide_set()) {
        writeln!(out, ".SS \"{}\"", command.get_bin_name().unwrap_or(command.get_name()))?;
        let page = Man::new(command.clone());
        for render in
            [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section]
        {
            let mut section = Vec::new();
            render(&page, &mut section)?;
            for line in String::from_utf8_lossy(&section).lines() {
                writeln!(out, "{}", if line.starts_with(".SH") { ".PP" } else { line })?;
            }
        }
        subsections(command, out)?;
    }
    Ok(())
}
