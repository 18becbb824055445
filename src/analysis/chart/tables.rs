//! The tables of a page, whose figures are nodes of its lookup.

use super::jobs::JobOutcome;
use super::lookup::Node;
use super::scene::Scene;
use super::survey::{Feature, Place, Survey, Tile};
use super::tabulator::{Effect, StoredFigure, Tabulator};
use super::{Column, Outline, Setting, TileJob};
use crate::diagram::TooLarge;
use crate::interpreter::Machine;
use crate::load::Loaded;
use crate::model::{DefId, InputId, Program, Scalar};

/// The jobs in the chart, where the manifest names none.
const MOST_JOBS: usize = 6;
/// With more features than this on any tile, the chart only names them.
const MOST_WITH_FIGURES: usize = 4;

pub struct Tables {
    pub chart: TerrainChart,
    pub features: Vec<FeatureTable>,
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
    /// The tile that a feature is shown on.
    pub on: Option<Setting>,
    pub given: Vec<Setting>,
    /// Whether a mod brought it.
    pub is_new: bool,
    /// 1, a refusal, or less than 0 for the `unusual` line of that number.
    pub legality: Node,
    pub cells: Vec<StoredFigure>,
    pub extra: Extra,
}

pub struct TerrainChart {
    pub table: Table<OnTile>,
    pub jobs: Vec<TileJob>,
}

pub struct OnTile {
    /// For each of the outline's inputs for features, those that can lie here.
    pub features: Vec<Vec<FeatureOnTile>>,
    /// For each of the chart's jobs.
    pub work: Vec<Option<JobEffect>>,
}

pub struct FeatureOnTile {
    pub feature: Setting,
    pub given: Vec<Setting>,
    pub adds: Option<Effect>,
}

/// What a job does on one row's tile.
pub struct JobEffect {
    pub job: TileJob,
    /// What it needs beyond its row.
    pub given: Vec<Setting>,
    pub effect: Effect,
}

pub type FeatureTable = Table<OfFeature>;

pub struct OfFeature {
    pub adds: Effect,
    pub improved: Option<JobEffect>,
    /// Empty if no new map has it.
    pub habitats: Vec<Habitat>,
}

/// Where a feature is found.
pub struct Habitat {
    /// The feature that it lies in. With none, the tiles are bare.
    pub cover: Option<Setting>,
    /// `None` for every tile that the cover lies on.
    pub tiles: Option<Vec<Setting>>,
}

struct TableBuilder<'a, 'b> {
    loaded: &'a Loaded,
    program: &'a Program,
    outline: &'a Outline,
    survey: &'a Survey,
    tabulator: &'a mut Tabulator<'b>,
}

/// A row before it has figures.
struct RowScene<'a> {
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
    let mut builder = TableBuilder { loaded, program: &loaded.program, outline, survey, tabulator };
    let chart = builder.chart()?;
    let mut tables = Tables { chart, features: Vec::new(), others: Vec::new() };
    for (input, features) in outline.features.iter().zip(&survey.features) {
        tables.features.push(builder.feature_table(*input, features)?);
    }
    for rule in &outline.others {
        tables.others.extend(builder.other(*rule)?);
    }
    Ok(tables)
}

impl<'a> RowScene<'a> {
    fn of_tile(tile: &'a Tile) -> Self {
        RowScene { subject: tile.setting, on: None, scene: &tile.scene }
    }

    fn of_feature(feature: &'a Feature, survey: &Survey) -> Self {
        let Place { tile, scene, .. } = feature.place();
        RowScene { subject: Some(feature.setting), on: survey.tiles[*tile].setting, scene }
    }
}

impl TableBuilder<'_, '_> {
    fn row<T>(&mut self, row: &RowScene, columns: &[Column], extra: T) -> Result<Row<T>, TooLarge> {
        let RowScene { subject, on, scene } = *row;
        let declared = subject.map(|one| self.program.declaration_of_value(one.slot, one.value));
        let is_new = declared.is_some_and(|span| self.loaded.stack.layer_of(span) > 0);
        let cells = columns.iter().map(|column| self.tabulator.cell(scene, column, is_new));
        let cells = cells.collect::<Result<_, _>>()?;
        let legality = self.tabulator.legality(scene)?;
        Ok(Row { subject, on, given: scene.given.clone(), is_new, legality, cells, extra })
    }

    fn work(&mut self, job: TileJob, scene: &Scene, row: &Scene) -> Result<JobEffect, TooLarge> {
        let given = scene.given[row.given.len()..].to_vec();
        Ok(JobEffect { job, given, effect: self.tabulator.effect(scene, job)? })
    }

    fn adds(&mut self, feature: Setting, scene: &Scene) -> Result<Effect, TooLarge> {
        self.tabulator.effect(&scene.with(&[feature.undone(self.program)]), TileJob::Set(feature))
    }

    /// The scene in which a job is done on a tile that has at most some cover, such as a hill.
    fn on_bare<'t>(&self, tile: &'t Tile, job: usize) -> Option<&'t Scene> {
        let scene = tile.work[job].as_ref()?;
        let mut needed = scene.given[tile.scene.given.len()..].iter();
        let needs_feature = needed.any(|one| {
            self.outline.is_of_tile(self.program[one.slot].input)
                && self.program.set_member(one.slot).is_none()
        });
        if needs_feature { None } else { Some(scene) }
    }

    /// Those that the manifest names, or else the first that change a bare tile or its figures.
    fn chart_jobs(&self) -> Vec<usize> {
        let (jobs, named) = (&self.survey.jobs, &self.loaded.manifest.page.work);
        if !named.is_empty() {
            let place = |name: &str| jobs.iter().position(|job| job.name(self.program) == name);
            return named.iter().filter_map(|name| place(&name.text)).collect();
        }
        let mut machine = Machine::plain(self.program);
        let has_effect = |job: &usize| {
            let scenes = self.survey.tiles.iter().filter_map(|tile| {
                self.on_bare(tile, *job)
                    .filter(|scene| scene.is_common(&tile.scene, self.program, self.outline))
            });
            let mut outcomes = scenes.filter_map(|scene| {
                JobOutcome::of(jobs[*job], scene, self.outline, &[], &mut machine)
            });
            outcomes.any(|outcome| {
                let mut gains = outcome.gains.iter().take(self.outline.goods.len());
                outcome.becomes.is_some() || gains.any(|gain| *gain != Scalar::ZERO)
            })
        };
        (0..jobs.len()).filter(has_effect).take(MOST_JOBS).collect()
    }

    fn features_on(
        &mut self,
        tile: usize,
        features: &[Feature],
    ) -> Result<Vec<FeatureOnTile>, TooLarge> {
        let lying_on = |tile: usize| {
            features.iter().filter(|feature| feature.is_placed).filter_map(move |feature| {
                let is_here = |place: &&Place| place.tile == tile && place.cover.is_none();
                Some((feature.setting, &feature.places.iter().find(is_here)?.scene))
            })
        };
        let are_few =
            (0..self.survey.tiles.len()).all(|one| lying_on(one).count() <= MOST_WITH_FIGURES);
        let stated = self.survey.tiles[tile].scene.given.len();
        let mut found = Vec::new();
        for (feature, scene) in lying_on(tile) {
            let adds = if are_few { Some(self.adds(feature, scene)?) } else { None };
            found.push(FeatureOnTile { feature, given: scene.given[stated..].to_vec(), adds });
        }
        Ok(found)
    }

    fn chart(&mut self) -> Result<TerrainChart, TooLarge> {
        let (survey, jobs) = (self.survey, self.chart_jobs());
        let columns = self.outline.chart_columns();
        let mut rows = Vec::new();
        for (index, tile) in survey.tiles.iter().enumerate() {
            let features = survey.features.iter().map(|features| self.features_on(index, features));
            let features = features.collect::<Result<_, _>>()?;
            let mut work = Vec::new();
            for job in &jobs {
                let scene = self.on_bare(tile, *job);
                let done = scene.map(|scene| self.work(survey.jobs[*job], scene, &tile.scene));
                work.push(done.transpose()?);
            }
            rows.push(self.row(&RowScene::of_tile(tile), &columns, OnTile { features, work })?);
        }
        let jobs = jobs.into_iter().map(|job| survey.jobs[job]).collect();
        Ok(TerrainChart { table: Table { input: self.outline.tile, columns, rows }, jobs })
    }

    fn habitats(&self, feature: &Feature) -> Vec<Habitat> {
        let habitat = |places: &[Place]| {
            let (cover, mut all) = (places[0].cover, self.survey.features.iter().flatten());
            let is_everywhere =
                all.any(|it| Some(it.setting) == cover && it.places.len() == places.len());
            let tiles = places.iter().filter_map(|place| self.survey.tiles[place.tile].setting);
            Habitat { cover, tiles: (!is_everywhere).then(|| tiles.collect()) }
        };
        let by_cover = feature.places.chunk_by(|one, next| one.cover == next.cover);
        by_cover.filter(|_| feature.is_placed).map(habitat).collect()
    }

    fn feature_table(
        &mut self,
        input: InputId,
        features: &[Feature],
    ) -> Result<FeatureTable, TooLarge> {
        let mut machine = Machine::plain(self.program);
        let is_changed_by_one = |column: &&Column| {
            features.iter().any(|feature| {
                let scene = &feature.place().scene;
                let bare = scene.with(&[feature.setting.undone(self.program)]).situation;
                column.value(&mut machine, &scene.situation) != column.value(&mut machine, &bare)
            })
        };
        let further = self.outline.columns.iter().filter(is_changed_by_one);
        let columns: Vec<Column> = self.outline.goods.iter().chain(further).cloned().collect();
        let mut rows = Vec::new();
        for feature in features {
            let row = RowScene::of_feature(feature, self.survey);
            let improved = feature.improved.as_ref();
            let improved = improved.map(|(job, scene)| self.work(*job, scene, row.scene));
            let extra = OfFeature {
                improved: improved.transpose()?,
                adds: self.adds(feature.setting, row.scene)?,
                habitats: self.habitats(feature),
            };
            rows.push(self.row(&row, &columns, extra)?);
        }
        Ok(Table { input: Some(input), columns, rows })
    }

    /// Its rows are the first input that changes the rule's figures. Blank rows are left out.
    fn other(&mut self, rule: DefId) -> Result<Option<Table<()>>, TooLarge> {
        let (outline, survey) = (self.outline, self.survey);
        let columns = Column::all_of(self.program, rule);
        let mut choices =
            vec![(outline.tile, survey.tiles.iter().map(RowScene::of_tile).collect())];
        for (input, features) in outline.features.iter().zip(&survey.features) {
            let scenes: Vec<RowScene> =
                features.iter().map(|one| RowScene::of_feature(one, survey)).collect();
            choices.push((Some(*input), scenes));
        }
        let mut machine = Machine::plain(self.program);
        let mut figures = |row: &RowScene| -> Vec<Scalar> {
            columns.iter().map(|column| column.value(&mut machine, &row.scene.situation)).collect()
        };
        let varying = choices.into_iter().find(|(_, scenes)| {
            scenes.windows(2).any(|pair| figures(&pair[0]) != figures(&pair[1]))
        });
        let anywhere = Scene::new(outline.start.clone());
        let (input, scenes) = match varying {
            Some(choice) => choice,
            None if self.program[rule].reads.iter().any(|input| outline.is_of_tile(*input)) => {
                return Ok(None);
            }
            None => (None, vec![RowScene { subject: None, on: None, scene: &anywhere }]),
        };
        let mut rows = Vec::new();
        for scene in &scenes {
            let row = self.row(scene, &columns, ())?;
            let is_blank = |cell: &StoredFigure| {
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
