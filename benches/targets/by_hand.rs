//! Col1's `yield` as a game would write it in Rust. It is the baseline, and is used nowhere else.

const TERRAINS: [(&str, [i32; 9]); 21] = [
    ("tundra", [2, 0, 0, 0, 0, 0, 2, 0, 0]),
    ("desert", [1, 0, 0, 1, 0, 0, 2, 0, 0]),
    ("plains", [4, 0, 0, 2, 0, 0, 1, 0, 0]),
    ("prairie", [2, 0, 0, 3, 0, 0, 0, 0, 0]),
    ("grassland", [2, 0, 3, 0, 0, 0, 0, 0, 0]),
    ("savannah", [3, 3, 0, 0, 0, 0, 0, 0, 0]),
    ("marsh", [2, 0, 2, 0, 0, 0, 2, 0, 0]),
    ("swamp", [2, 2, 0, 0, 0, 0, 2, 0, 0]),
    ("boreal_forest", [1, 0, 0, 0, 3, 2, 1, 0, 0]),
    ("scrub_forest", [1, 0, 0, 1, 2, 1, 1, 0, 0]),
    ("mixed_forest", [2, 0, 0, 1, 3, 3, 0, 0, 0]),
    ("broadleaf_forest", [1, 0, 0, 1, 2, 2, 0, 0, 0]),
    ("conifer_forest", [1, 0, 1, 0, 2, 3, 0, 0, 0]),
    ("tropical_forest", [2, 1, 0, 0, 2, 2, 0, 0, 0]),
    ("wetland_forest", [1, 0, 1, 0, 2, 2, 1, 0, 0]),
    ("rain_forest", [1, 1, 0, 0, 1, 2, 1, 0, 0]),
    ("hills", [1, 0, 0, 0, 0, 0, 4, 0, 0]),
    ("mountains", [0, 0, 0, 0, 0, 0, 4, 1, 0]),
    ("arctic", [0; 9]),
    ("ocean", [0, 0, 0, 0, 0, 0, 0, 0, 3]),
    ("sea_lane", [0, 0, 0, 0, 0, 0, 0, 0, 3]),
];

/// Each resource's bonuses, and the good that it doubles, or 9 for none.
const RESOURCES: [(&str, [i32; 9], u8); 14] = [
    ("none", [0; 9], 9),
    ("wheat", [2, 0, 0, 0, 0, 0, 0, 0, 0], 9),
    ("oasis", [2, 0, 0, 0, 0, 0, 0, 0, 0], 9),
    ("game", [2, 0, 0, 0, 2, 0, 0, 0, 0], 9),
    ("beaver", [0, 0, 0, 0, 3, 0, 0, 0, 0], 9),
    ("prime_timber", [0, 0, 0, 0, 0, 2, 0, 0, 0], 9),
    ("minerals", [0, 0, 0, 0, 0, 0, 3, 1, 0], 9),
    ("ore_deposit", [0, 0, 0, 0, 0, 0, 2, 0, 0], 9),
    ("silver_deposit", [0, 0, 0, 0, 0, 0, 0, 2, 0], 9),
    ("fishery", [0, 0, 0, 0, 0, 0, 0, 0, 3], 9),
    ("prime_sugar", [0; 9], 1),
    ("prime_tobacco", [0; 9], 2),
    ("prime_cotton", [0; 9], 3),
    ("depleted_mine", [0; 9], 9),
];

const FOOD: u8 = 0;
const FURS: u8 = 4;
const LUMBER: u8 = 5;
const SILVER: u8 = 7;
const FISH: u8 = 8;

pub struct Square {
    terrain: u8,
    resource: u8,
    good: u8,
    river: u8,
    water: u8,
    population: u8,
    rebels: u8,
    difficulty: u8,
    road: bool,
    plowed: bool,
    docks: bool,
    expert: bool,
    convert: bool,
    hudson: bool,
    ai: bool,
}

impl Square {
    /// `cell` gives an input's value as a case table spells it.
    pub fn new<'a>(cell: impl Fn(&str) -> &'a str) -> Option<Self> {
        let among = |input: &str, names: &str| {
            names.split(' ').position(|name| name == cell(input)).map(|place| place as u8)
        };
        Some(Square {
            terrain: TERRAINS.iter().position(|(name, _)| *name == cell("terrain"))? as u8,
            resource: RESOURCES.iter().position(|(name, ..)| *name == cell("resource"))? as u8,
            good: among("good", "food sugar tobacco cotton furs lumber ore silver fish")?,
            river: among("river", "none minor major")?,
            difficulty: among("difficulty", "discoverer explorer conquistador governor viceroy")?,
            water: cell("water_neighbours").parse().ok()?,
            population: cell("population").parse().ok()?,
            rebels: cell("rebels").parse().ok()?,
            road: cell("road") == "yes",
            plowed: cell("plowed") == "yes",
            docks: cell("docks") == "yes",
            expert: cell("worker") == "expert",
            convert: cell("worker") == "convert",
            hudson: cell("hudson") == "yes",
            ai: cell("ai") == "yes",
        })
    }

    pub fn production(&self) -> i32 {
        let Square { good, expert, road, .. } = *self;
        let (rebels, river) = (i32::from(self.rebels), i32::from(self.river));
        let tories =
            if self.ai { 0 } else { (i32::from(self.population) * (100 - rebels) + 50) / 100 };
        let morale = rebels / 50 - tories / (10 - i32::from(self.difficulty));
        let (liberty, farming) = (morale.max(0), good == FOOD || good == FISH);
        let (_, bonuses, doubled) = RESOURCES[usize::from(self.resource)];

        let mut value = TERRAINS[usize::from(self.terrain)].1[usize::from(good)];
        if value > 0 {
            value += match (good, self.water) {
                (FISH, 8) => -2,
                (FISH, 6 | 7) => -1,
                (FISH, _) => 1,
                (FURS, _) => i32::from(road) + river,
                _ => 0,
            };
            value += liberty;
            if expert {
                value += if farming { 2 + liberty } else { value };
            }
        }
        value = (value << i32::from(doubled == good))
            + (bonuses[usize::from(good)] << i32::from(expert));
        value <<= i32::from(good == LUMBER);
        if good == SILVER && self.resource == 0 {
            value = value.min(i32::from(road || expert));
        } else if value > 0 {
            let earlier =
                i32::from(good == FOOD) + i32::from(if good < FURS { self.plowed } else { road });
            let steps = earlier + if earlier == 0 { river } else { river.min(1) };
            value += steps << i32::from(good == LUMBER || (expert && !farming));
        }
        value *= i32::from(good != FISH || self.docks) << i32::from(good == FURS && self.hudson);
        value += i32::from(self.convert && !(LUMBER..=SILVER).contains(&good));
        (value + morale.min(0)).max(0)
    }
}
