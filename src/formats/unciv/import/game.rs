//! Conditionals about the game's settings, and about states that only a flag of their own can tell.

use super::Writer;
use super::inputs::meaning;
use crate::formats::tree::{Expr, snake_case};
use crate::formats::unciv::files::forms;
use crate::formats::unciv::files::unique::Unique;
use crate::objects::{Scope, Text};
use crate::source::Span;

/// A conditional about something that no other input tells.
pub struct Switch {
    pub on: &'static str,
    pub off: Option<&'static str>,
    /// The input's name, before the parameters.
    pub name: &'static str,
    default: bool,
    scope: Scope,
}

const fn switch(
    on: &'static str,
    off: Option<&'static str>,
    name: &'static str,
    default: bool,
    scope: Scope,
) -> Switch {
    Switch { on, off, name, default, scope }
}

pub const SWITCHES: [Switch; 16] = [
    switch("when at war", Some("when not at war"), "at_war", false, Scope::Player),
    switch("during We Love The King Day", None, "we_love_the_king", false, Scope::City),
    switch("on foreign continents", None, "foreign_continent", false, Scope::Tile),
    switch("with a garrison", None, "garrisoned_city", false, Scope::City),
    switch("in cities connected to the capital", None, "connected_city", false, Scope::City),
    switch(
        "in cities following our religion",
        None,
        "city_follows_our_religion",
        true,
        Scope::City,
    ),
    switch("after generating a Great Prophet", None, "had_great_prophet", false, Scope::Player),
    switch("while researching []", None, "researching", false, Scope::Player),
    switch(
        "if no other Civilization has researched this",
        None,
        "first_to_research",
        true,
        Scope::Player,
    ),
    switch(
        "if no other Civilization has adopted this",
        None,
        "first_to_adopt",
        true,
        Scope::Player,
    ),
    switch(
        "when religion is enabled",
        Some("when religion is disabled"),
        "religion_enabled",
        true,
        Scope::Game,
    ),
    switch(
        "when espionage is enabled",
        Some("when espionage is disabled"),
        "espionage_enabled",
        false,
        Scope::Game,
    ),
    switch(
        "when nuclear weapons are enabled",
        Some("when nuclear weapons are disabled"),
        "nuclear_weapons_enabled",
        true,
        Scope::Game,
    ),
    switch(
        "when [] Victory is enabled",
        Some("when [] Victory is disabled"),
        "victory",
        true,
        Scope::Game,
    ),
    switch("if tutorials are enabled", None, "tutorials_enabled", true, Scope::Game),
    switch("if tutorial [] is completed", None, "completed_tutorial", false, Scope::Game),
];

impl Writer<'_> {
    pub(super) fn about_game(&mut self, conditional: &Unique) -> Option<Expr> {
        let (span, rules) = (conditional.text.span, self.rules);
        let mut on_difficulty = |name: &Text, is_chosen: fn(&usize, &usize) -> bool| {
            let named = self.place_in(name, &rules.difficulties)?;
            Some(self.difficulty(span).is_at(|place| is_chosen(&place, &named)))
        };
        Some(match conditional.parts() {
            (forms::ON_DIFFICULTY, [name]) => on_difficulty(name, usize::eq)?,
            ("on [] difficulty or higher", [name]) => on_difficulty(name, usize::ge)?,
            ("on [] difficulty or lower", [name]) => on_difficulty(name, usize::le)?,
            (forms::ON_SPEED, [name]) => {
                let named = self.place_in(name, &rules.speeds)?;
                self.speed().is_at(|place| place == named)
            }
            ("if starting in the []", [era]) => {
                let is_first = self.place_in(era, &rules.eras)? == 0;
                let description = format!("Whether the game started in the {:?}.", era.as_str());
                self.flag_input(
                    meaning(Scope::Game, format!("started in {}", era.as_str()), description, span),
                    is_first,
                )
            }
            ("with []% chance", [percent]) => match self.number(percent)?.to_f64() {
                ..=0.0 => Expr::Flag(false),
                100.0.. => Expr::Flag(true),
                chance => {
                    let description = format!("Whether a chance of {chance}% comes up.");
                    self.flag_input(
                        meaning(Scope::Game, format!("chance {chance}"), description, span),
                        false,
                    )
                }
            },
            (form @ ("if [] is enabled" | "if [] is not enabled"), [name]) => {
                let is_stacked =
                    rules.mod_names.iter().any(|it| snake_case(it) == snake_case(name));
                let description = format!("Whether the mod {:?} is enabled.", name.as_str());
                let is_on = self.flag_input(
                    meaning(Scope::Game, format!("mod {}", name.as_str()), description, span),
                    is_stacked,
                );
                is_on.unless_negated(form == "if [] is enabled")
            }
            _ => return None,
        })
    }

    pub(super) fn about_switch(&mut self, conditional: &Unique) -> Option<Expr> {
        let form = conditional.form.as_str();
        let switch = SWITCHES.iter().find(|it| it.on == form || it.off == Some(form))?;
        let parameter = conditional.parameters.first().map_or("", Text::as_str);
        let description =
            format!("Whether {:?} holds.", switch.on.replace("[]", &format!("[{parameter}]")));
        let meaning = meaning(
            switch.scope,
            format!("{} {parameter}", switch.name),
            description,
            conditional.text.span,
        );
        Some(self.flag_input(meaning, switch.default).unless_negated(switch.on == form))
    }

    /// The flag of a conditional without parameters, for a city filter that means the same.
    pub(super) fn same_as(&mut self, conditional: &str, origin: Span) -> Expr {
        self.about_switch(&Unique::parse(Text::new(conditional, origin)))
            .unwrap_or(Expr::Flag(false))
    }
}
