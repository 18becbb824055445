//! The uniques by which the map generator places a new terrain, feature or resource.

use serde_json::Value as Json;

use super::Builder;
use super::extension::{File, Object, UNIQUES, edit_strings, key_of, strings};
use crate::diagnostic::Finding;
use crate::formats::emit::cannot_express;
use crate::formats::unciv::FORMAT;
use crate::formats::unciv::files::forms::{self, filled};
use crate::formats::unciv::files::strict::{Rewrites, strict_object};
use crate::formats::unciv::files::unique::Unique;
use crate::formats::unciv::import::{NOT_GENERATED, PLACED_BY, RARE};
use crate::objects::{Amendment, Text};
use crate::source::Span;

const CLIMATE: &str = "Occurs at temperature between [] and [] and humidity between [] and []";
const EVERY: &str = "Generated on every [] tiles";
const WEIGHTS: [&str; 3] = [
    "Generated with weight []",
    "Minor deposits generated with weight []",
    "Generated near City States with weight []",
];
/// How common a resource is on terrains of its own: one tile in so many, or a weight. The game's
/// own resources have figures around this.
const USUAL: u32 = 25;

/// `place` is any span, for text that is read again.
fn parsed(text: &str, place: Span) -> Unique {
    Unique::parse(Text::new(text, place))
}

fn has_form(object: &Object, forms: &[&str], place: Span) -> bool {
    strings(object, UNIQUES).iter().any(|text| forms.contains(&parsed(text, place).form.as_str()))
}

impl Builder<'_> {
    /// It follows the cells, since they say where each thing can be. Gives what can't be placed.
    pub(super) fn write_generation(&mut self) -> Vec<Finding> {
        let mut unplaced = Vec::new();
        for amendment in self.job.amendments {
            let Some(new) = amendment.added() else { continue };
            let Some(file) =
                [File::Terrains, File::Resources].into_iter().find(|it| it.kind() == new.kind)
            else {
                continue;
            };
            let Some(object) = self.extension.object(file, new.title()) else { continue };
            let share = amendment.look.frequency.map(|(share, _)| share.to_f64());
            if share == Some(0.0) {
                edit_strings(object, UNIQUES, |uniques| uniques.push(NOT_GENERATED.to_owned()));
            } else if file == File::Resources {
                place_resource(object, amendment, share.unwrap_or(1.0));
            } else {
                unplaced.extend(place_layer(object, amendment, share));
            }
        }
        unplaced
    }
}

fn place_resource(resource: &mut Object, amendment: &Amendment, share: f64) {
    let (place, sites, kind) =
        (amendment.line, key_of("Resource", "terrains"), key_of("Resource", "type"));
    let model = amendment
        .model
        .as_ref()
        .map(|it| strict_object(it, &Rewrites::default()))
        .unwrap_or_default();
    let is_placing = |text: &String| {
        [EVERY].iter().chain(&WEIGHTS).any(|form| parsed(text, place).form == *form)
    };
    let own_words = strings(resource, UNIQUES)
        .iter()
        .any(|text| is_placing(text) && !strings(&model, UNIQUES).contains(text));
    let has_moved = [sites, kind].iter().any(|key| resource.get(*key) != model.get(*key));
    let forms = match resource.get(kind).and_then(Json::as_str) {
        Some("Strategic") => &WEIGHTS[..2],
        // A luxury's weights are for regions, and hold on any terrain.
        Some("Luxury") => &[],
        _ => &[EVERY],
    };
    let habitats = strings(resource, sites);
    edit_strings(resource, UNIQUES, |uniques| {
        if has_moved && !own_words && !forms.is_empty() {
            uniques.retain(|text| !is_placing(text));
            for (layer, form) in
                habitats.iter().flat_map(|it| forms.iter().map(move |form| (it, form)))
            {
                uniques.push(format!(
                    "{} <{}>",
                    filled(form, &[&USUAL]),
                    filled(forms::IN_TILES, &[layer])
                ));
            }
        }
        if share != 1.0 && !uniques.iter().any(is_placing) {
            uniques.push(filled(WEIGHTS[0], &[&USUAL]));
        }
        for text in uniques.iter_mut().filter(|text| share != 1.0 && is_placing(text)) {
            let unique = parsed(text, place);
            let Some((old, figure)) =
                unique.parameters.first().and_then(|it| Some((it, it.parse::<f64>().ok()?)))
            else {
                continue;
            };
            let new = if unique.form == EVERY { figure / share } else { figure * share };
            *text = text.replacen(
                &format!("[{}]", old.as_str()),
                &format!("[{}]", new.round().max(1.0)),
                1,
            );
        }
    });
}

/// The generator picks any of the layers whose climate fits a tile, so one is rarer in a narrower one.
fn place_layer(layer: &mut Object, amendment: &Amendment, share: Option<f64>) -> Option<Finding> {
    let (place, kind) =
        (amendment.line, layer.get("type").and_then(Json::as_str).unwrap_or_default());
    let is_said = has_form(layer, &[NOT_GENERATED], place) || kind == "NaturalWonder";
    let is_feature = kind == "TerrainFeature";
    let is_placed = match is_feature {
        true => has_form(layer, &PLACED_BY, place) || layer.contains_key("impassable"),
        false => has_form(layer, &[CLIMATE], place) || amendment.model.is_some(),
    };
    let Some(share) = share else {
        let why = if is_feature {
            "no map would have it"
        } else {
            "it would take a large part of every map"
        };
        let what = "a new terrain or feature without knowing how common it is";
        let instead = "give it a `frequency`, such as 20%, or name one that is on maps in `like`";
        return (!is_said && !is_placed)
            .then(|| cannot_express(FORMAT.title, place, what, why, instead));
    };
    let has_climate = has_form(layer, &[CLIMATE], place);
    edit_strings(layer, UNIQUES, |uniques| {
        uniques.extend((is_feature && !is_placed).then(|| RARE.to_owned()));
        uniques.extend((!has_climate).then(|| filled(CLIMATE, &[&-1, &1, &0, &1])));
        for text in uniques.iter_mut() {
            let unique = parsed(text, place);
            if let (CLIMATE, [cold, warm, dry, wet]) = unique.parts()
                && let (Ok(dry), Ok(wet)) = (dry.parse::<f64>(), wet.parse::<f64>())
            {
                let margin = (wet - dry) * (1.0 - share) / 2.0;
                let [dry, wet] =
                    [dry + margin, wet - margin].map(|end| (end * 1000.0).round() / 1000.0);
                *text = filled(CLIMATE, &[cold, warm, &dry, &wet]);
            }
        }
    });
    None
}
