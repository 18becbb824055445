//! A `.yield` mod's new and removed types.

use super::files::SCHEMA;
use super::files::settings::{in_groups, is_setting};
use super::import::vocabulary::name_of;
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::amend::{Amender, NewObject};
use crate::formats::tree::Tree;
use crate::number::Scalar;
use crate::objects::{
    Amended, Checker, Field, Literal, Log, Look, Object, Record, Text, Value, number,
};
use crate::source::Span;

/// What only one type can say.
const NOT_COPIED: [&str; 5] =
    ["upgrades-from", "upgradesFrom", "default-unit", "defaultUnit", "expert-production"];
/// The keys for the ends of a climate's humidity, in both spellings.
const HUMIDITY: [[&str; 2]; 2] =
    [["humidity-minimum", "humidity-maximum"], ["humidityMin", "humidityMax"]];

#[derive(Debug)]
pub struct FreeColAmender;

/// An id that the reader turns back into the member's name.
fn fresh_id(new: &NewObject, amended: &Amended) -> Option<String> {
    let sibling = new.model.or(amended.objects.only(&new.kind.name));
    let start =
        sibling.and_then(|it| it.title().rsplit_once('.')).map_or("model", |(start, _)| start);
    let is_free = |id: &String| {
        name_of(id) == new.member.text
            && !amended.objects.absent.contains(id)
            && amended.objects.iter().all(|it| it.title() != id)
    };
    [format!("{start}.{}", new.member), format!("{start}.new.{}", new.member)]
        .into_iter()
        .find(is_free)
}

/// The improvements' scopes and changes of terrain that name a tile type hold for its copy too.
fn share_work(model: &Object, id: &Value, amended: &mut Amended) {
    for work in amended.objects.of("improvement").to_vec() {
        for (tag, key) in [("scope", "type"), ("tile-type-change", "from"), ("change", "from")] {
            let names_model = |it: &&std::sync::Arc<Record>| {
                it.text(key).is_some_and(|it| it.text == model.title())
            };
            let children = SCHEMA.items(&work, tag);
            for child in children.iter().filter_map(Value::record).filter(names_model) {
                let mut own = Record::clone(child);
                own.set(key, id.clone());
                let field = Field { key: Text::meant(tag, id.span), value: Value::of_record(own) };
                amended.change(&work, id.span, |record| record.fields.push(field));
            }
        }
    }
}

fn fixed_list(table: &str, line: Span) -> Finding {
    Finding::new(Code::CannotBuild, line, format!("the members of `{table}` are the game's own"))
        .help(format!("change one of them with `patch {table}`"))
}

impl Amender for FreeColAmender {
    fn member_name(&self, object: &Object) -> String {
        if is_setting(object) || object.name.is_none() {
            return object.title().to_owned();
        }
        name_of(object.title())
    }

    fn create(&self, new: &NewObject, amended: &mut Amended) -> Result<Object, Finding> {
        let span = new.member.span;
        if new.kind.within.is_none() {
            return Err(fixed_list(new.table, span));
        }
        let Some(id) = fresh_id(new, amended) else {
            let message = format!("FreeCol can't express the name `{}`", new.member);
            return Err(Finding::new(Code::CannotBuild, span, message)
                .help("use lower-case words joined by `_`"));
        };
        let mut record = SCHEMA.fresh(new.kind, new.model, span);
        record.tag = new.kind.within.clone().unwrap_or_default();
        record.fields.retain(|field| {
            let is_models_own = NOT_COPIED.contains(&field.key.as_str())
                || SCHEMA.loader.naming_keys.contains(&field.key.text);
            let is_stage =
                field.key.text == "modifier" && new.bindings.has_stage_in(field.value.span);
            !is_models_own && !is_stage
        });
        record.set("id", SCHEMA.word(&id, span));
        record.fields.rotate_right(1);
        let object = Object::new(&new.kind.name, Some(Text::meant(&id, span)), record.into());
        let object =
            Object { layer: new.layer, position: amended.objects.iter().count(), ..object };
        amended.add(object.clone(), new.model, span);
        if let Some(model) = new.model.filter(|model| model.kind == "tile") {
            share_work(model, &SCHEMA.word(&id, span), amended);
        }
        Ok(object)
    }

    fn remove(&self, object: &Object, line: Span, amended: &mut Amended) -> Result<(), Finding> {
        let kind = SCHEMA.kind(object.kind);
        if kind.within.is_none() {
            return Err(fixed_list(&kind.tables[0], line));
        }
        amended.remove(object, line);
        // A terrain's resources are a cell of the tile rules, which can't name what is gone.
        let lists_it = |value: &Value| {
            value
                .record()
                .and_then(|it| it.text("type"))
                .is_some_and(|it| it.text == object.title())
        };
        for terrain in amended.objects.of("tile").to_vec() {
            if SCHEMA.items(&terrain, "resource").iter().any(lists_it) {
                amended.change(&terrain, line, |record| {
                    record.fields.retain(|field| !lists_it(&field.value))
                });
            }
        }
        Ok(())
    }

    /// The generator picks any of the terrains whose climate fits a tile, so one is rarer in a
    /// narrower one. All else is in the mod's other files.
    fn show(&self, object: &Object, look: &Look, amended: &mut Amended) -> Result<(), Finding> {
        let Some((share, span)) = look.frequency.filter(|_| object.kind != "resource") else {
            return Ok(());
        };
        let refused =
            |why: &str, help: &str| Err(Finding::new(Code::BadPatch, span, why).help(help));
        if object.kind != "tile" {
            return refused("only a terrain or a resource has a `frequency`", "write `_` here");
        }
        if share.minus(Scalar::ONE).signum() > 0 {
            return refused(
                "a terrain can be at most as common as its model",
                "for more, widen its climate, as with `gen_temperature_maximum`",
            );
        }
        amended.change(object, span, |record| {
            let old = record.records("gen").next();
            let mut climate = old.map_or_else(|| Record::new("gen", span), |it| Record::clone(it));
            let keys = HUMIDITY[usize::from(climate.has(HUMIDITY[1][0]))];
            let (dry, wet) =
                (number(climate.integer(keys[0])) as f64, climate.number(keys[1]).unwrap_or(100.0));
            let margin = ((wet - dry) * (1.0 - share.to_f64()) / 2.0).round();
            let ends = if share == Scalar::ZERO {
                [1000.0; 2]
            } else {
                [dry + margin, (wet - margin).max(dry + margin)]
            };
            keys.into_iter()
                .zip(ends)
                .for_each(|(key, end)| climate.set(key, SCHEMA.value(&Literal::Number(end), span)));
            record.set("gen", Value::of_record(climate));
        });
        Ok(())
    }

    fn import(&self, amended: &Amended, whole: Span, findings: &mut Findings) -> Tree {
        let mut log = Log::new(&SCHEMA);
        let mut checker = Checker::new(&amended.objects, &mut log);
        amended.written().for_each(|object| checker.record(SCHEMA.kind(object.kind), object));
        let mut objects = amended.objects.clone();
        objects.extend(amended.written().filter(|it| is_setting(it)).map(|setting| Object {
            layer: usize::MAX,
            ..Object::new("option_group", None, in_groups(setting).into())
        }));
        super::tree_of(objects, whole, log, findings)
    }
}
