//! Advice that depends on how yieldc is being run.

/// Someone in a browser has no command to run and no option to give, so each gets their own words.
pub struct Advice<CommandLine, Playground> {
    pub command_line: CommandLine,
    pub playground: Playground,
}

impl<A: Into<String>, B: Into<String>> From<Advice<A, B>> for String {
    fn from(advice: Advice<A, B>) -> String {
        if cfg!(all(feature = "playground", not(feature = "cli"))) {
            advice.playground.into()
        } else {
            advice.command_line.into()
        }
    }
}
