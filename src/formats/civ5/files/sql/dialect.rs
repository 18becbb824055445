//! What today's SQLite accepts, and the game's, 3.7.17, does not.

use super::{Statement, Token};
use crate::source::Span;

/// The rows that one `VALUES` may have.
const MOST_ROWS: usize = 500;

#[derive(Clone)]
pub struct Novelty {
    pub span: Span,
    /// As in "the game's SQLite does not know …".
    pub what: String,
    pub instead: &'static str,
    pub replacement: Option<&'static str>,
}

/// Runs of words, where `_` stands for any one name, with what to do about each.
const PHRASES: [(&str, &str); 24] = [
    ("WITH RECURSIVE", "put the rows in a table first, with `CREATE TEMP TABLE`"),
    ("WITH _ AS", "put the rows in a table first, with `CREATE TEMP TABLE`"),
    ("WITH _ (", "put the rows in a table first, with `CREATE TEMP TABLE`"),
    ("ON CONFLICT (", "use `INSERT OR IGNORE`, and then an `UPDATE`"),
    ("ON CONFLICT DO", "use `INSERT OR IGNORE`, and then an `UPDATE`"),
    ("RENAME COLUMN", "add a column with the new name, and copy the values to it"),
    ("RENAME _ TO", "add a column with the new name, and copy the values to it"),
    ("WITHOUT ROWID", "remove it"),
    (") STRICT", "remove it"),
    ("NULLS FIRST", "order by `COLUMN IS NULL` first"),
    ("NULLS LAST", "order by `COLUMN IS NULL` first"),
    ("DISTINCT FROM", "write `IS NOT` or `IS`"),
    (") OVER", "count the earlier rows in a subquery"),
    (") FILTER (", "use `CASE` inside the function"),
    ("( VALUES", "write `SELECT … UNION ALL SELECT …`"),
    ("ALWAYS AS", "make it a plain column"),
    ("SET (", "set each column by itself"),
    ("UPDATE _ AS", "use the table's own name"),
    ("INTO _ AS", "use the table's own name"),
    ("DELETE FROM _ AS", "use the table's own name"),
    ("VIEW _ (", "name the columns in the view's `SELECT`"),
    ("FROM _ (", "read from a table; a function can't stand for one"),
    ("JOIN _ (", "read from a table; a function can't stand for one"),
    ("sqlite_schema", "write `sqlite_master`"),
];

impl Novelty {
    fn of(tokens: &[Token], instead: &'static str) -> Self {
        let words: Vec<&str> =
            tokens.iter().map(|it| it.text).filter(|it| !["(", ")"].contains(it)).collect();
        let (span, what) =
            (tokens[0].span.to(tokens[tokens.len() - 1].span), format!("`{}`", words.join(" ")));
        Novelty { span, what, instead, replacement: None }
    }

    fn called(self, what: &str) -> Self {
        Novelty { what: what.to_owned(), ..self }
    }
}

fn phrase(tokens: &[Token]) -> Option<Novelty> {
    PHRASES.iter().find_map(|(phrase, instead)| {
        let mut count = 0;
        for word in phrase.split(' ') {
            tokens.get(count).filter(|token| word == "_" && !token.is("(") || token.is(word))?;
            count += 1;
        }
        Some(Novelty::of(&tokens[..count], instead))
    })
}

/// A list in brackets that is compared as a whole.
fn row_value(before: Option<&Token>, tokens: &[Token]) -> Option<Novelty> {
    let starts_operand =
        before?.is_any(&["WHERE", "AND", "OR", "NOT", "ON", "WHEN", "SELECT", "("]);
    let [open, rest @ ..] = tokens else { return None };
    if !starts_operand || !open.is("(") || rest.first()?.is("SELECT") {
        return None;
    }
    let inside = rest.iter().take_while(|it| it.depth > open.depth).count();
    let is_list = rest[..inside].iter().any(|it| it.is(",") && it.depth == open.depth + 1);
    let list = tokens.get(..inside + 2).filter(|_| is_list)?;
    Some(
        Novelty::of(list, "compare each column by itself")
            .called("lists of values that are compared whole"),
    )
}

/// Whether the tokens after a `DEFAULT` start with something that must be worked out.
fn is_computed(tokens: &[Token]) -> bool {
    match tokens {
        [open, rest @ ..] if open.is("(") => {
            let inside = rest.iter().take_while(|it| it.depth > open.depth);
            inside.filter(|it| !it.is_any(&["(", ")", "-", "+"])).count() > 1
        }
        [word, ..] => word.is_any(&["CURRENT_TIME", "CURRENT_DATE", "CURRENT_TIMESTAMP"]),
        [] => false,
    }
}

/// Whether the brackets around a token hold a query, and not a function's arguments.
fn is_in_query(all: &[Token], place: usize) -> bool {
    let open = all[..place].iter().rposition(|it| it.depth < all[place].depth);
    open.is_none_or(|open| all[open + 1].is("SELECT"))
}

/// `verb` is the first word of the statement, or of the trigger's statement, that the tokens are in.
fn clause(verb: &Token, all: &[Token], place: usize) -> Option<Novelty> {
    let (before, tokens) = (all[..place].last(), &all[place..]);
    let has = |word: &str| all.iter().any(|it| it.is(word));
    let (token, alone) = (&tokens[0], &tokens[..1]);
    let is_outer = |word: &str| token.depth == 0 && token.is(word);
    let next_is = |words: &[&str]| tokens.get(1).is_some_and(|it| it.is_any(words));
    Some(if verb.is("UPDATE") && is_outer("FROM") {
        Novelty::of(alone, "use a subquery for each value").called("`FROM` in an `UPDATE`")
    } else if verb.is("ALTER") && is_outer("DROP") {
        Novelty::of(alone, "leave the column as it is").called("dropping a column")
    } else if verb.is("ALTER") && is_outer("NOT") && next_is(&["NULL"]) && !has("DEFAULT") {
        Novelty::of(&tokens[..2], "give it a `DEFAULT`")
            .called("a new `NOT NULL` column without a default")
    } else if verb.is("ALTER") && is_outer("DEFAULT") && is_computed(&tokens[1..]) {
        Novelty::of(alone, "give it a plain default, and then `UPDATE` the rows")
            .called("a new column whose default is worked out")
    } else if token.is("ORDER") && !is_in_query(all, place) {
        Novelty::of(alone, "order the rows in a subquery").called("`ORDER BY` inside a function")
    } else if token.is("RAISE")
        && tokens.get(3).is_some_and(|it| it.is(","))
        && tokens.get(5).is_some_and(|it| !it.is(")"))
    {
        Novelty::of(alone, "give it a plain text").called("`RAISE` with a worked-out message")
    } else if token.is("HAVING") && !has("GROUP") {
        Novelty::of(alone, "put the query in a subquery, and use `WHERE`")
            .called("`HAVING` without `GROUP BY`")
    } else if token.is("AS") && token.depth > 0 && next_is(&["("]) {
        Novelty::of(alone, "make it a plain column").called("columns that are worked out")
    } else if verb.is("VACUUM") && is_outer("INTO") || is_outer("RETURNING") {
        Novelty::of(alone, "remove it")
    } else if token.is_any(&["RIGHT", "FULL"]) && next_is(&["JOIN", "OUTER"]) {
        Novelty::of(&tokens[..2], "swap the tables, and use `LEFT JOIN`")
    } else if token.is("VALUES") && before.is_none_or(|it| it.is_any(&["UNION", "ALL", "AS"])) {
        Novelty::of(alone, "write `SELECT … UNION ALL SELECT …`").called("`VALUES` as a query")
    } else if token.is_any(&["->", "->>"]) {
        Novelty::of(alone, "keep each value in a column of its own")
    } else if token.text.starts_with(|c: char| c.is_ascii_digit())
        && token.text.contains(['x', 'X', '_'])
    {
        Novelty::of(alone, "write the number in plain digits")
    } else if is_outer("VALUES") {
        let own = tokens.iter().take_while(|it| !it.is(";"));
        let joins = |it: &&Token| it.depth == 0 && it.is_any(&["UNION", "EXCEPT", "INTERSECT"]);
        if let Some(word) = own.clone().find(joins) {
            let novelty = Novelty::of(&[*word], "write `SELECT` for the first row too");
            return Some(novelty.called("`VALUES` joined to a query"));
        }
        let excess = own.filter(|it| it.depth == 0 && it.is("(")).nth(MOST_ROWS)?;
        Novelty::of(&[*excess], "split it into several statements")
            .called("more than 500 rows in one `VALUES`")
    } else {
        return None;
    })
}

impl Statement<'_> {
    /// The first thing that the game's SQLite can't parse.
    pub fn new_syntax(&self) -> Option<Novelty> {
        let (mut verb, tokens) = (&self.tokens[0], &self.tokens);
        let is_index = tokens.iter().take(3).any(|it| it.is("INDEX"));
        (0..tokens.len()).find_map(|place| {
            let (before, rest) = (tokens[..place].last(), &tokens[place..]);
            if before.is_some_and(|it| it.is_any(&[";", "BEGIN"])) {
                verb = &tokens[place];
            }
            if is_index && rest[0].is("WHERE") {
                return Some(Novelty::of(&rest[..1], "remove it").called("`WHERE` in an index"));
            }
            if is_index && rest[0].depth == 1 && rest[0].is_any(&["(", "+", "-", "*", "/", "||"]) {
                let novelty = Novelty::of(&rest[..1], "list only columns");
                return Some(novelty.called("an expression in an index"));
            }
            phrase(rest).or_else(|| row_value(before, rest)).or_else(|| clause(verb, tokens, place))
        })
    }

    /// A bare `true` or `false`, which the game's SQLite takes for a column. It fails only when it
    /// is run, and so not in the statement that makes a trigger.
    pub fn bare_flag(&self) -> Option<Novelty> {
        let is_value = |pair: &&[Token]| {
            pair[1].is_any(&["true", "false"]) && !pair[0].is_any(&["DEFAULT", ".", "AS"])
        };
        let token =
            self.tokens.windows(2).find(is_value).filter(|_| !self.starts_with(&["PRAGMA"]))?[1];
        let (instead, number) =
            if token.is("true") { ("write `1`", "1") } else { ("write `0`", "0") };
        Some(Novelty { replacement: Some(number), ..Novelty::of(&[token], instead) })
    }
}
