//! The flags that hand a draft to a model.

#[derive(clap::Args)]
pub struct Agent {
    /// A shell command that rewrites the spec and architecture sections: it gets the task,
    /// manifest and draft on stdin, and prints the two sections
    #[arg(long = "agent", value_name = "COMMAND")]
    pub command: Option<String>,
    /// Stop the agent after this long and keep the draft
    #[arg(
        long = "agent-timeout",
        value_name = "SECONDS",
        default_value_t = 600,
        requires = "command"
    )]
    pub seconds: u64,
}
