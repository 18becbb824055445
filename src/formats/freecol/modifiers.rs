//! Writes `yield` and `center_yield`: every modifier as a stage, in the engine's order.

use super::specification::{GameType, Modifier, ModifierType};
use super::vocabulary::{
    COAST_FISH, Member, RIVER, RIVER_FISH, ROAD, Vocabulary, input_name, names,
};
use crate::formats::writer::{Piece, Writer, one_of};
use crate::model::Scalar;
use crate::source::Span;
use crate::syntax::spelled;

/// Where the engine puts the colony's bonus among the modifiers.
const COLONY_BONUS_INDEX: i64 = 35;

const LETS: &str = "
let colonist = if worker == expert then good.specialist else worker
let is_specialist = colonist.expertise == good
let tories = population - round_down(population * rebels / 100)
# allow(never_runs)
let colony_bonus = if rebels >= difficulty.very_good_at then 2
else if rebels >= difficulty.good_at then 1
else if tories > difficulty.very_bad_above then -2
else if tories > difficulty.bad_above then -1
else 0
";

const DECLARED: &str = "terrain resource river road plowed good water_neighbours docks hudson population rebels difficulty worker nation \
    soil listed center_soil center_listed colonist is_specialist tories colony_bonus yield center_yield resource_alone \
    center_resource_alone resource_factor specialist_factor";

#[derive(Clone)]
struct Line {
    label: String,
    order: (i64, ModifierType),
    operation: String,
    conditions: Vec<String>,
    origin: Option<Span>,
}

fn line(
    owner: &Member,
    modifier: &Modifier,
    good: &Member,
    factors: &[&str],
    conditions: Vec<String>,
) -> Line {
    let is_plain = factors.is_empty();
    let (sign, size) = if modifier.value.signum() < 0 && modifier.ty != ModifierType::Multiplicative
    {
        ("-", Scalar::ZERO.minus(modifier.value))
    } else {
        ("+", modifier.value)
    };
    let amount =
        if is_plain { size.to_string() } else { format!("({size} * {})", factors.join(" * ")) };
    let operation = match modifier.ty {
        ModifierType::Additive => format!("{sign}{amount}"),
        ModifierType::Multiplicative => format!("x{amount}"),
        ModifierType::Percentage => format!("{sign}{amount}%"),
    };
    let operation = format!("{operation} {}", spelled(&good.name));
    Line {
        label: format!("{}_{}", owner.name, good.name),
        order: (modifier.index, modifier.ty),
        operation,
        conditions,
        origin: Some(modifier.span),
    }
}

struct Lines<'a> {
    vocabulary: &'a Vocabulary<'a>,
}

impl<'a> Lines<'a> {
    /// Each modifier of these owners that is for a good, with the good.
    fn modifiers(
        &self,
        owners: &'a [Member<'a>],
    ) -> impl Iterator<Item = (&'a Member<'a>, &'a Modifier, &'a Member<'a>)> {
        let all = owners
            .iter()
            .flat_map(|owner| owner.ty.modifiers.iter().map(move |modifier| (owner, modifier)));
        all.filter_map(|(owner, modifier)| {
            Some((owner, modifier, self.vocabulary.good(&modifier.goods.text)?))
        })
    }

    /// The conditions for a modifier whose subject is one of `members`, or `None` if none fits.
    fn scoped(
        &self,
        modifier: &Modifier,
        owner: String,
        subject: &str,
        members: &[Member],
    ) -> Option<Vec<String>> {
        let accepted: Vec<&str> = members
            .iter()
            .filter(|member| modifier.applies_to(Some(member.ty)))
            .map(|member| member.name.as_str())
            .collect();
        (!accepted.is_empty()).then(|| {
            std::iter::once(owner).chain(one_of(subject, &accepted, &names(members))).collect()
        })
    }

    /// The lines of resources, fathers or nations, whose subject is the worker.
    fn for_worker(&self, owners: &'a [Member<'a>], test: impl Fn(&Member) -> String) -> Vec<Line> {
        let lines = self.modifiers(owners).filter_map(|(owner, modifier, good)| {
            Some(line(
                owner,
                modifier,
                good,
                &[],
                self.scoped(modifier, test(owner), "colonist", &self.vocabulary.workers)?,
            ))
        });
        lines.collect()
    }

    /// The workers' own lines, whose subject is the tile.
    fn of_workers(&self, keep: impl Fn(&GameType, &Modifier, &Member) -> bool) -> Vec<Line> {
        let kept = self
            .modifiers(&self.vocabulary.workers)
            .filter(|(owner, modifier, good)| keep(owner.ty, modifier, good));
        let lines = kept.filter_map(|(owner, modifier, good)| {
            Some(line(
                owner,
                modifier,
                good,
                &[],
                self.scoped(
                    modifier,
                    format!("colonist == {}", spelled(&owner.name)),
                    "terrain",
                    &self.vocabulary.terrains,
                )?,
            ))
        });
        lines.collect()
    }

    fn of_improvements(&self, is_center: bool) -> Vec<Line> {
        let only_natural = self
            .vocabulary
            .specification
            .setting("onlyNaturalImprovements", "medium")
            .is_none_or(|value| value.text == "true");
        let mut lines: Vec<Line> = Vec::new();
        for (owner, modifier, good) in self
            .modifiers(&self.vocabulary.improvements)
            .filter(|(_, modifier, _)| modifier.applies_to(None))
        {
            let is_natural = owner.ty.is("natural");
            let counts = !is_center
                || if good.ty.is("is-food") { !is_natural } else { is_natural || !only_natural };
            let magnitude = owner
                .ty
                .attributes
                .get("magnitude")
                .map(|size| size.text.as_str())
                .filter(|size| size.parse::<u8>().is_ok_and(|size| size != 1));
            let (conditions, magnitude): (&[&str], _) = match owner.name.as_str() {
                RIVER => (&["river", "not terrain.water"], Some("river.size")),
                COAST_FISH => (&["terrain.water", "water_neighbours <= 5"], magnitude),
                RIVER_FISH => (&["terrain.water", "river"], magnitude),
                // A colony comes with a road.
                ROAD if is_center => (&[], magnitude),
                _ => (&[&input_name(owner)], magnitude),
            };
            let factors: Vec<&str> =
                magnitude.into_iter().chain((!is_center).then_some("specialist_factor")).collect();
            let line = line(
                owner,
                modifier,
                good,
                &factors,
                conditions.iter().map(|condition| (*condition).to_owned()).collect(),
            );
            // Of several modifiers for one good the engine uses one, by chance; this takes the first.
            if counts && lines.iter().all(|other| other.label != line.label) {
                lines.push(line);
            }
        }
        lines
    }
}

fn write_lines(writer: &mut Writer, mut lines: Vec<Line>, is_linted: bool) {
    lines.sort_by_key(|line| line.order);
    for Line { label, operation, conditions, origin, .. } in lines {
        if !is_linted || origin.is_none() {
            writer.excuse();
        }
        writer.stage(
            &label,
            &operation,
            &conditions.iter().map(Piece::plain).collect::<Vec<_>>(),
            origin,
        );
    }
}

fn own_line(label: &str, index: i64, operation: &str) -> Line {
    Line {
        label: label.to_owned(),
        order: (index, ModifierType::Additive),
        operation: operation.to_owned(),
        conditions: Vec::new(),
        origin: None,
    }
}

pub fn write(vocabulary: &Vocabulary, outer: &mut Writer) {
    outer.reserve(
        DECLARED
            .split(' ')
            .chain(names(&vocabulary.improvements))
            .chain(names(&vocabulary.fathers)),
    );
    outer.line(LETS);
    let mut rule = |comment: &str, head: &str, body: &dyn Fn(&mut Writer)| {
        let mut writer = outer.fork();
        writer.line(&format!("# {comment}\nrule {head} {{"));
        body(&mut writer);
        writer.line("}\n");
        outer.append(writer);
    };
    let mut helper = |comment: &str, name: &str, lines: Vec<Line>| {
        rule(comment, &format!("{name} per good: helper"), &|writer| {
            write_lines(writer, lines.clone(), false)
        })
    };

    let lines = Lines { vocabulary };
    let is_resource = |owner: &Member| format!("resource == {}", spelled(&owner.name));
    let resources = lines.for_worker(&vocabulary.resources, is_resource);
    let unworked =
        lines.modifiers(&vocabulary.resources).filter(|(_, modifier, _)| modifier.applies_to(None));
    let center_resources: Vec<Line> = unworked
        .map(|(owner, modifier, good)| line(owner, modifier, good, &[], vec![is_resource(owner)]))
        .collect();
    let factors = |lines: &[Line]| {
        let multipliers =
            lines.iter().filter(|line| line.order.1 == ModifierType::Multiplicative).cloned();
        std::iter::once(own_line("whole", i64::MIN, "+1")).chain(multipliers).collect()
    };
    let own_craft = lines.of_workers(|worker, _, good| {
        vocabulary.expertise(worker).is_some_and(|craft| craft.name == good.name)
    });
    helper(
        "A base of 0 stays 0, unless the resource alone gives something.",
        "resource_alone",
        resources.clone(),
    );
    helper("The same on the colony's tile.", "center_resource_alone", center_resources.clone());
    helper(
        "A resource that multiplies also multiplies a positive colony bonus.",
        "resource_factor",
        factors(&resources),
    );
    helper(
        "A specialist who multiplies also multiplies what improvements add.",
        "specialist_factor",
        factors(&own_craft),
    );

    let bonus = "+max(colony_bonus, round_down(colony_bonus * (if is_specialist then 2 else 1) * resource_factor))";
    let worked = [
        resources,
        lines.of_workers(|_, _, _| true),
        lines.for_worker(&vocabulary.fathers, input_name),
        lines.for_worker(&vocabulary.nations, |nation| {
            format!("nation == {}", spelled(&nation.name))
        }),
        lines.of_improvements(false),
        vec![own_line("government", COLONY_BONUS_INDEX, bonus)],
    ];
    let center = [
        center_resources,
        lines.of_improvements(true),
        vec![own_line("government", COLONY_BONUS_INDEX, "+max(colony_bonus, 0)")],
    ];
    let body = |writer: &mut Writer, prefix: &str, lines: Vec<Line>| {
        writer.excuse();
        writer.line(&format!(
            "when {prefix}listed and ({prefix}soil > 0 or {prefix}resource_alone >= 1) {{"
        ));
        writer.excuse();
        writer.line(&format!("{prefix}soil"));
        write_lines(writer, lines, prefix.is_empty());
        writer.line("}");
        write_lines(writer, vec![own_line("truncation", 0, "round toward zero")], false);
    };
    rule(
        "What one colonist makes on the tile in a turn.",
        "yield per good: whole, at least 0",
        &|writer| {
            body(writer, "", worked.concat());
            write_lines(
                writer,
                vec![own_line("no_docks", 0, "= 0 when terrain.water and not docks")],
                false,
            );
        },
    );
    rule(
        "What the colony's own tile makes in a turn.",
        "center_yield per good: whole, at least 0",
        &|writer| {
            writer.never("not terrain.habitable", "no colony can stand on this terrain", None);
            body(writer, "center_", center.concat());
        },
    );
}
