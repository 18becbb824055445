//! A `.yield` mod's new and removed sections, and their names, help texts and graphics.

mod members;

use super::files::{LONGEST_NAME, SCHEMA};
use super::import::model::OCEANIC;
use crate::diagnostic::{Code, Finding, Findings};
use crate::formats::amend::{Amender, NewObject};
use crate::formats::tree::{Tree, snake_case};
use crate::number::Scalar;
use crate::objects::{Amended, Literal, Log, Look, Object, Picture, Record, Value, number};
use crate::source::Span;

/// A resource's `frequency` is counted in parts of this many.
pub const FREQUENCY_PARTS: i64 = 4;
pub const OCEAN_DEPTH: &str = "property_ocean_depth";

#[derive(Debug)]
pub struct FreecivAmender;

fn is_graphic(key: &str) -> bool {
    key.starts_with("graphic") || key.contains("_gfx")
}

fn copy_graphics(record: &mut Record, from: &Record) {
    record.fields.retain(|field| !is_graphic(&field.key));
    record.fields.extend(from.fields.iter().filter(|field| is_graphic(&field.key)).cloned());
}

pub fn integer(number: i64, span: Span) -> Value {
    SCHEMA.value(&Literal::Number(number as f64), span)
}

/// The sections that say more of an extra, such as its road's.
fn parts_of(extra: &Object, amended: &Amended) -> Vec<Object> {
    let kinds = SCHEMA.kinds().filter(|kind| kind.part_of.as_deref() == Some(extra.kind));
    let all = kinds.flat_map(|kind| amended.objects.of(&kind.name));
    all.filter(|it| it.text(extra.kind).is_some_and(|it| it.is(extra.title()))).cloned().collect()
}

fn extra_of(part: &Object, amended: &Amended) -> Option<Object> {
    let kind = SCHEMA.kind(part.kind).part_of.as_deref()?;
    amended.objects.named(kind, part.text(kind)?).cloned()
}

impl Amender for FreecivAmender {
    fn member_name(&self, object: &Object) -> String {
        let starts = SCHEMA.kind(object.kind).tags.iter().filter(|tag| tag.ends_with('_'));
        let own = starts
            .filter(|_| object.title() == object.tag)
            .find_map(|it| object.tag.strip_prefix(it));
        snake_case(own.unwrap_or(object.title()))
    }

    fn create(&self, new: &NewObject, amended: &mut Amended) -> Result<Object, Finding> {
        members::create(new, amended)
    }

    fn remove(&self, object: &Object, line: Span, amended: &mut Amended) -> Result<(), Finding> {
        let object = &extra_of(object, amended).unwrap_or(object.clone());
        parts_of(object, amended).iter().for_each(|part| amended.remove(part, line));
        amended.remove(object, line);
        // These lists are cells of the tile rules, which can't name what is gone.
        let key = match object.kind {
            "extra" | "resource" => "resources",
            "unit_class" => "native_to",
            _ => return Ok(()),
        };
        for terrain in amended.objects.of("terrain").to_vec() {
            let Some(place) = terrain.texts(key).iter().position(|it| it.is(object.title())) else {
                continue;
            };
            amended.change(&terrain, line, |record| {
                for key in [key].into_iter().chain((key == "resources").then_some("resource_freq"))
                {
                    let kept = SCHEMA.items(record, key).into_iter().enumerate();
                    let kept = kept.filter(|(at, _)| *at != place).map(|(_, item)| item).collect();
                    SCHEMA.set_items(record, key, kept, line);
                }
            });
        }
        Ok(())
    }

    fn show(&self, object: &Object, look: &Look, amended: &mut Amended) -> Result<(), Finding> {
        let object = &extra_of(object, amended).unwrap_or(object.clone());
        let (kind, version) = (SCHEMA.kind(object.kind), amended.objects.version);
        let has = |key: &str| kind.property(key, version).is_some();
        let require = |key: &str, span: Span, what: &str| {
            let message = format!("in Freeciv, this {} has no {what}", kind.noun);
            if has(key) {
                Ok(())
            } else {
                Err(Finding::new(Code::BadPatch, span, message).help("write `_` here"))
            }
        };
        if let Some(title) = &look.title {
            require("name", title.span, "title")?;
            if title.len() > LONGEST_NAME {
                return Err(Finding::over_limit(
                    title.span,
                    "this title has too many bytes",
                    LONGEST_NAME,
                ));
            }
            amended.change(object, title.span, |record| {
                if title.as_str() != object.title() && has("rule_name") {
                    record.set("rule_name", SCHEMA.word(object.title(), title.span));
                }
                record.set("name", SCHEMA.word(title, title.span));
            });
        }
        if let Some(first) = look.help.first() {
            require("helptext", first.span, "help text")?;
            let texts = look.help.iter().map(|text| SCHEMA.text(text.clone(), text.span)).collect();
            amended.change(object, first.span, |it| {
                SCHEMA.set_items(it, "helptext", texts, first.span)
            });
        }
        match &look.picture {
            Some((Picture::Of(other), span)) => {
                require("graphic", *span, "picture")?;
                amended.change(object, *span, |record| copy_graphics(record, other));
            }
            Some((Picture::File(_), span)) => {
                return Err(Finding::new(
                    Code::BadPatch,
                    *span,
                    "a Freeciv ruleset holds no pictures",
                )
                .note("they are in the tileset that each player chooses")
                .help(
                    "name a member whose picture it is to have, or a tileset's tag in `graphic`",
                ));
            }
            None => {}
        }
        look.frequency.map_or(Ok(()), |(share, span)| set_frequency(object, share, span, amended))
    }

    fn import(&self, amended: &Amended, whole: Span, findings: &mut Findings) -> Tree {
        super::tree_of(amended.objects.clone(), whole, Log::new(&SCHEMA), findings)
    }
}

/// The generator picks a land by the weights of its properties. A resource's weight is in each
/// terrain's list, which the back end writes.
fn set_frequency(
    object: &Object,
    share: Scalar,
    span: Span,
    amended: &mut Amended,
) -> Result<(), Finding> {
    let refused = |why: &str, help: &str| Err(Finding::new(Code::BadPatch, span, why).help(help));
    let is_resource = object.kind == "resource"
        || parts_of(object, amended).iter().any(|it| it.kind == "resource");
    let parts = share.times(Scalar::whole(FREQUENCY_PARTS)).as_whole();
    match object.kind {
        "terrain" if share == Scalar::ZERO => amended.change(object, span, |record| {
            SCHEMA.push_item(record, "flags", SCHEMA.word("NotGenerated", span), span);
        }),
        "terrain" if object.text("class").is_some_and(|class| class.is(OCEANIC)) => {
            return refused(
                "the map generator chooses a water by its depth alone",
                &format!("set `{OCEAN_DEPTH}`; each tile gets the water whose depth is nearest"),
            );
        }
        "terrain" => amended.change(object, span, |record| {
            let weights =
                record.fields.iter_mut().filter(|field| field.key.starts_with("property_"));
            for field in weights.filter(|field| number(field.value.integer()) > 0) {
                let scaled = number(field.value.integer()) as f64 * share.to_f64();
                field.value = integer((scaled.round() as i64).max(1), span);
            }
        }),
        _ if !is_resource => {
            return refused("only a terrain or a resource has a `frequency`", "write `_` here");
        }
        "extra" if share == Scalar::ZERO => {
            amended.change(object, span, |it| {
                it.set("generated", SCHEMA.value(&Literal::Flag(false), span))
            });
        }
        _ if parts.is_some_and(|parts| (1..=4 * FREQUENCY_PARTS).contains(&parts)) => {}
        _ => {
            return refused(
                "a resource's `frequency` goes in steps of 25%, up to 400%",
                "write the nearest of those",
            );
        }
    }
    Ok(())
}
