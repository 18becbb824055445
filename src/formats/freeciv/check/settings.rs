//! The server's settings that a ruleset sets.

use super::Check;
use super::tables::{Setting, TABLES};
use crate::diagnostic::{Code, Finding};
use crate::objects::{Shape, Text, Value, is_slip};

const IGNORED: &str = "the server loads the ruleset, and keeps the setting as it was";
const FLAG_WORDS: [&str; 2] = ["ENABLED", "DISABLED"];

impl Check<'_> {
    pub(super) fn settings(&mut self) {
        let (dialect, is_known) = (self.dialect, self.is_known());
        let is_there = move |it: &Setting| {
            !is_known || it.dialects.as_ref().is_none_or(|all| all.contains(&dialect))
        };
        let known =
            || TABLES.settings.iter().filter(|(_, it)| is_there(it)).map(|(name, _)| name.as_str());
        for row in self.objects.of("settings").iter().flat_map(|it| it.rows("set", "name")) {
            let Some(name) = row.text("name") else { continue };
            let finding = match TABLES.settings.get(&name.to_lowercase()).filter(|it| is_there(it))
            {
                Some(setting) => row
                    .value("value")
                    .filter(|_| is_known)
                    .and_then(|it| self.wrong_value(name, setting, it)),
                None if is_known || known().any(|it| is_slip(name, it)) => {
                    Some(self.log.unknown_name("setting", name, known()).or_help("remove the row"))
                }
                None => None,
            };
            finding.into_iter().for_each(|finding| self.log.loads(finding.note(IGNORED)));
        }
    }

    fn wrong_value(&self, name: &Text, setting: &Setting, value: &Value) -> Option<Finding> {
        let wrong = |help: String| {
            Finding::new(Code::GameValue, value.span, format!("`{name}` can't be set to this"))
                .help(help)
        };
        if let Some([least, most]) = setting.range {
            let is_right =
                value.integer().is_some_and(|(number, _)| (least..=most).contains(&number));
            return (!is_right).then(|| wrong(format!("write a number from {least} to {most}")));
        }
        if setting.is_flag {
            let is_word =
                value.text().is_some_and(|text| FLAG_WORDS.iter().any(|word| text.is(word)));
            return (!is_word && !matches!(value.shape, Shape::Flag(_)))
                .then(|| wrong("write TRUE or FALSE".to_owned()));
        }
        let text = value.text().filter(|_| !setting.words.is_empty())?;
        let mut words: Vec<&str> = if setting.takes_several {
            text.split('|').map(str::trim).collect()
        } else {
            vec![text]
        };
        words.retain(|word| !word.is_empty() || !setting.takes_several);
        let is_right =
            words.iter().all(|word| setting.words.iter().any(|it| it.eq_ignore_ascii_case(word)));
        (!is_right).then(|| {
            wrong(format!("choose from {}", crate::diagnostic::quoted_list(&setting.words, "and")))
        })
    }
}
