//! The tables of a page, whose figures are nodes of its lookup.

use super::jobs::JobOutcome;
use super::lookup::Node;
use super::scene::Scene;
use super::survey::{Place, Survey, Thing, Tile};
use super::tabulator::{Cell, Effect, Tabulator};
use super::{Column, Job, Outline, Setting};
use crate::diagram::TooLarge;
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, Program, Scalar};

/// The jobs in the chart, where the manifest names none.
const MOST_JOBS: usize = 6;
/// With more things than this on any tile, the chart only names them.
const MOST_FIGURED: usize = 4;

pub struct Tables {
    pub chart: TerrainChart,
    pub things: Vec<ThingTable>,
    /// One for each other rule that has something to show.
    pub others: Vec<Table<()>>,
}

pub struct Table<Extra> {
    /// The input whose values are its rows.
    pub input: Option<InputId>,
    pub columns: Vec<Column>,
    pub rows: Vec<Row<Extra>>,
}

pub struct Row<Extra> {
    pub subject: Option<Setting>,
    /// The tile that a thing is shown on.
    pub on: Option<Setting>,
    pub given: Vec<Setting>,
    /// Whether a mod brought it.
    pub is_new: bool,
    /// 1, or why the row can't occur.
    pub legality: Node,
    pub cells: Vec<Cell>,
    pub extra: Extra,
}

pub struct TerrainChart {
    pub table: Table<OnTile>,
    pub jobs: Vec<Job>,
}

pub struct OnTile {
    /// For each of the outline's inputs for things, those that can lie here.
    pub finds: Vec<Vec<Find>>,
    /// For each of the chart's jobs.
    pub work: Vec<Option<Work>>,
}

pub struct Find {
    pub thing: Setting,
    pub given: Vec<Setting>,
    pub adds: Option<Effect>,
}

pub struct Work {
    pub job: Job,
    /// What it needs beyond its row.
    pub given: Vec<Setting>,
    pub effect: Effect,
}

pub type ThingTable = Table<OfThing>;

pub struct OfThing {
    pub adds: Effect,
    pub improved: Option<Work>,
    /// The tiles that it can lie on.
    pub places: Vec<Setting>,
}

struct Maker<'a, 'b> {
    loaded: &'a Loaded,
    program: &'a Program,
    outline: &'a Outline,
    survey: &'a Survey,
    tabulator: &'a mut Tabulator<'b>,
}

/// A row before it has figures.
struct Site<'a> {
    subject: Option<Setting>,
    on: Option<Setting>,
    scene: &'a Scene,
}

pub fn tabulate(
    loaded: &Loaded,
    outline: &Outline,
    survey: &Survey,
    tabulator: &mut Tabulator,
) -> Result<Tables, TooLarge> {
    let mut maker = Maker { loaded, program: &loaded.program, outline, survey, tabulator };
    let chart = maker.chart()?;
    let mut tables = Tables { chart, things: Vec::new(), others: Vec::new() };
    for (input, things) in outline.things.iter().zip(&survey.things) {
        tables.things.push(maker.things(*input, things)?);
    }
    for rule in &outline.others {
        tables.others.extend(maker.other(*rule)?);
    }
    Ok(tables)
}

impl<'a> Site<'a> {
    fn of_tile(tile: &'a Tile) -> Self {
        Site { subject: tile.setting, on: None, scene: &tile.scene }
    }

    fn of_thing(thing: &'a Thing, survey: &Survey) -> Self {
        let Place { tile, scene } = thing.place();
        Site { subject: Some(thing.setting), on: survey.tiles[*tile].setting, scene }
    }
}

impl Maker<'_, '_> {
    fn row<T>(&mut self, site: &Site, columns: &[Column], extra: T) -> Result<Row<T>, TooLarge> {
        let Site { subject, on, scene } = *site;
        let declared = subject.map(|one| self.program.declaration_of_value(one.slot, one.value));
        let is_new = declared.is_some_and(|span| self.loaded.stack.layer_of(span) > 0);
        let cells = columns.iter().map(|column| self.tabulator.cell(scene, column, is_new));
        let cells = cells.collect::<Result<_, _>>()?;
        let legality = self.tabulator.legality(scene)?;
        Ok(Row { subject, on, given: scene.given.clone(), is_new, legality, cells, extra })
    }

    fn work(&mut self, job: Job, scene: &Scene, row: &Scene) -> Result<Work, TooLarge> {
        let given = scene.given[row.given.len()..].to_vec();
        Ok(Work { job, given, effect: self.tabulator.effect(scene, job)? })
    }

    fn adds(&mut self, thing: Setting, scene: &Scene) -> Result<Effect, TooLarge> {
        self.tabulator.effect(&scene.with(&[thing.undone(self.program)]), Job::Set(thing))
    }

    /// The scene in which a job is done on a tile that has nothing on it.
    fn on_bare<'t>(&self, tile: &'t Tile, job: usize) -> Option<&'t Scene> {
        let scene = tile.work[job].as_ref()?;
        let mut needed = scene.given[tile.scene.given.len()..].iter();
        let needs_thing = needed.any(|one| self.outline.is_of_tile(self.program[one.slot].input));
        if needs_thing { None } else { Some(scene) }
    }

    /// Those that the manifest names, or else the first that change a bare tile or its figures.
    fn chart_jobs(&self) -> Vec<usize> {
        let (jobs, named) = (&self.survey.jobs, &self.loaded.manifest.page.work);
        if !named.is_empty() {
            let place = |name: &str| jobs.iter().position(|job| job.name(self.program) == name);
            return named.iter().filter_map(|name| place(&name.text)).collect();
        }
        let mut machine = Machine::plain(self.program);
        let tells = |job: &usize| {
            let scenes = self.survey.tiles.iter().filter_map(|tile| {
                self.on_bare(tile, *job)
                    .filter(|scene| scene.is_ordinary(&tile.scene, self.program))
            });
            let mut outcomes = scenes
                .filter_map(|scene| JobOutcome::of(jobs[*job], scene, self.outline, &mut machine));
            outcomes.any(|outcome| {
                let mut gains = outcome.gains.iter().take(self.outline.goods.len());
                outcome.becomes.is_some() || gains.any(|gain| *gain != Scalar::ZERO)
            })
        };
        (0..jobs.len()).filter(tells).take(MOST_JOBS).collect()
    }

    fn finds(&mut self, tile: usize, things: &[Thing]) -> Result<Vec<Find>, TooLarge> {
        let lying_on = |tile: usize| {
            things.iter().filter_map(move |thing| {
                Some((thing.setting, &thing.places.iter().find(|place| place.tile == tile)?.scene))
            })
        };
        let are_few = (0..self.survey.tiles.len()).all(|one| lying_on(one).count() <= MOST_FIGURED);
        let stated = self.survey.tiles[tile].scene.given.len();
        let mut finds = Vec::new();
        for (thing, scene) in lying_on(tile) {
            let adds = if are_few { Some(self.adds(thing, scene)?) } else { None };
            finds.push(Find { thing, given: scene.given[stated..].to_vec(), adds });
        }
        Ok(finds)
    }

    fn chart(&mut self) -> Result<TerrainChart, TooLarge> {
        let (survey, jobs) = (self.survey, self.chart_jobs());
        let columns = [&self.outline.goods[..], &self.outline.columns].concat();
        let mut rows = Vec::new();
        for (index, tile) in survey.tiles.iter().enumerate() {
            let finds = survey.things.iter().map(|things| self.finds(index, things));
            let finds = finds.collect::<Result<_, _>>()?;
            let mut work = Vec::new();
            for job in &jobs {
                let scene = self.on_bare(tile, *job);
                let done = scene.map(|scene| self.work(survey.jobs[*job], scene, &tile.scene));
                work.push(done.transpose()?);
            }
            rows.push(self.row(&Site::of_tile(tile), &columns, OnTile { finds, work })?);
        }
        let jobs = jobs.into_iter().map(|job| survey.jobs[job]).collect();
        Ok(TerrainChart { table: Table { input: self.outline.tile, columns, rows }, jobs })
    }

    fn things(&mut self, input: InputId, things: &[Thing]) -> Result<ThingTable, TooLarge> {
        let mut machine = Machine::plain(self.program);
        let is_changed_by_one = |column: &&Column| {
            things.iter().any(|thing| {
                let scene = &thing.place().scene;
                let bare = scene.with(&[thing.setting.undone(self.program)]).situation;
                column.value(&mut machine, &scene.situation) != column.value(&mut machine, &bare)
            })
        };
        let further = self.outline.columns.iter().filter(is_changed_by_one);
        let columns: Vec<Column> = self.outline.goods.iter().chain(further).cloned().collect();
        let mut rows = Vec::new();
        for thing in things {
            let (site, tiles) = (Site::of_thing(thing, self.survey), &self.survey.tiles);
            let improved = thing.improved.as_ref();
            let improved = improved.map(|(job, scene)| self.work(*job, scene, site.scene));
            let extra = OfThing {
                improved: improved.transpose()?,
                adds: self.adds(thing.setting, site.scene)?,
                places: thing.places.iter().filter_map(|place| tiles[place.tile].setting).collect(),
            };
            rows.push(self.row(&site, &columns, extra)?);
        }
        Ok(Table { input: Some(input), columns, rows })
    }

    /// By the first input on which the rule turns, without the rows that have nothing to show.
    fn other(&mut self, rule: DefId) -> Result<Option<Table<()>>, TooLarge> {
        let (outline, survey) = (self.outline, self.survey);
        let columns = Column::all_of(self.program, rule);
        let mut choices = vec![(outline.tile, survey.tiles.iter().map(Site::of_tile).collect())];
        for (input, things) in outline.things.iter().zip(&survey.things) {
            let sites: Vec<Site> = things.iter().map(|one| Site::of_thing(one, survey)).collect();
            choices.push((Some(*input), sites));
        }
        let mut machine = Machine::plain(self.program);
        let mut figures = |site: &Site| -> Vec<Scalar> {
            columns.iter().map(|column| column.value(&mut machine, &site.scene.situation)).collect()
        };
        let varying = choices
            .into_iter()
            .find(|(_, sites)| sites.windows(2).any(|pair| figures(&pair[0]) != figures(&pair[1])));
        let anywhere = Scene::new(outline.start.clone());
        let (input, sites) = match varying {
            Some(choice) => choice,
            None if self.program[rule].reads.iter().any(|input| outline.is_of_tile(*input)) => {
                return Ok(None);
            }
            None => (None, vec![Site { subject: None, on: None, scene: &anywhere }]),
        };
        let mut rows = Vec::new();
        for site in &sites {
            let row = self.row(site, &columns, ())?;
            let is_blank = |cell: &Cell| {
                let value = self.tabulator.constant(cell.now);
                value.is_some_and(|value| value == Scalar::ZERO || value.is_refusal())
            };
            if !row.cells.iter().all(is_blank) {
                rows.push(row);
            }
        }
        Ok(if rows.is_empty() { None } else { Some(Table { input, columns, rows }) })
    }
}
