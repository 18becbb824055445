//! The words that each version of Freeciv knows.

use std::ops::RangeInclusive;

use super::dialect::Dialect::{self, Later, V26, V30, V31, V32};

pub struct Words {
    pub noun: &'static str,
    /// The releases that have each list, whose words are separated by `|`.
    lists: &'static [(RangeInclusive<Dialect>, &'static str)],
}

const ALWAYS: RangeInclusive<Dialect> = V26..=Later;

impl Words {
    /// An open dialect may have kept or gained any release's words.
    pub fn of(&self, dialect: Dialect) -> impl Iterator<Item = &'static str> {
        let lists = self.lists.iter();
        lists
            .filter(move |(releases, _)| dialect.is_open() || releases.contains(&dialect))
            .flat_map(|(_, list)| list.split('|'))
    }

    /// The releases that have a word.
    pub fn releases_with(&self, word: &str) -> Option<&'static RangeInclusive<Dialect>> {
        let has_word = |list: &str| list.split('|').any(|other| other.eq_ignore_ascii_case(word));
        self.lists.iter().find(|(_, list)| has_word(list)).map(|(releases, _)| releases)
    }
}

/// The options and effect types that tell one fork from the other.
pub const FREECIV21_ONLY: &str = "\
    Bombard_Limit_Pct|Growth_Surplus_Pct|HP_Regen_Min|Nation_Intelligence|Nuke_Improvement_Pct|\
    Nuke_Infrastructure_Pct|Per_Citizen_Unhappy_Pct|Pollu_Trade_Pct|Trade_Revenue_Exponent|\
    Unit_Reachable|Vision_Layer|Wonder_Visible";
pub const WEB_ONLY: &str = "\
    Building_Build_Cost_Pm|Coinage_Bonus_Pm|Gulag|Improvement_Sale_Pct|Peaceful_Field_Unit_Bonus|\
    Stack_Escape_Pct|Unit_Work_Frag_Bonus|Unit_Work_Pct";

pub const EFFECT_TYPES: Words = Words {
    noun: "effect type",
    lists: &[
        (
            ALWAYS,
            "\
            Action_Odds_Pct|Airlift|Any_Government|Attack_Bonus|Border_Vision|\
            Building_Buy_Cost_Pct|Building_Saboteur_Resistant|Capital_City|Casus_Belli_Caught|\
            Casus_Belli_Success|City_Build_Slots|City_Image|City_Radius_Sq|City_Unhappy_Size|\
            City_Vision_Radius_Sq|Civil_War_Chance|Combat_Rounds|Conquest_Tech_Pct|Defend_Bonus|\
            Empire_Size_Base|Empire_Size_Step|Enable_Nuke|Enable_Space|Enemy_Citizen_Unhappy_Pct|\
            Fanatics|Force_Content|Gain_AI_Love|Give_Imm_Tech|Gov_Center|Growth_Food|HP_Regen|\
            Happiness_To_Gold|Has_Senate|Have_Contacts|Have_Embassies|Health_Pct|History|\
            Illegal_Action_Move_Cost|Incite_Cost_Pct|Inspire_Partisans|Irrigation_Pct|\
            Make_Content|Make_Content_Mil|Make_Content_Mil_Per|Make_Happy|Martial_Law_Each|\
            Martial_Law_Max|Max_Rates|Max_Stolen_Gold_Pm|Max_Trade_Routes|Migration_Pct|\
            Mining_Pct|Move_Bonus|National_History|National_Performance|No_Anarchy|No_Diplomacy|\
            No_Unhappy|Not_Tech_Source|Nuke_Proof|Output_Add_Tile|Output_Bonus|Output_Bonus_2|\
            Output_Inc_Tile|Output_Inc_Tile_Celebrate|Output_Penalty_Tile|Output_Per_Tile|\
            Output_Tile_Punish_Pct|Output_Waste|Output_Waste_By_Distance|\
            Output_Waste_By_Rel_Distance|Output_Waste_Pct|Performance|Pollu_Pop_Pct|\
            Pollu_Pop_Pct_2|Pollu_Prod_Pct|Rapture_Grow|Retire_Pct|Reveal_Cities|Reveal_Map|\
            Revolution_Unhappiness|SS_Component|SS_Module|SS_Structural|Shield2Gold_Factor|\
            Size_Adj|Size_Unlimit|Slow_Down_Timeline|Specialist_Output|Spy_Resistant|\
            Stealings_Ignore|Tech_Cost_Factor|Tech_Parasite|Tech_Upkeep_Free|Thiefs_Share_Pm|\
            Tile_Workable|Trade_Revenue_Bonus|Traderoute_Pct|Turn_Fragments|Turn_Years|\
            Unhappy_Factor|Unit_Bribe_Cost_Pct|Unit_Buy_Cost_Pct|Unit_No_Lose_Pop|Unit_Recover|\
            Unit_Slots|Unit_Upkeep_Free_Per_City|Unit_Vision_Radius_Sq|Upgrade_Price_Pct|\
            Upgrade_Unit|Upkeep_Factor|Upkeep_Free|Veteran_Build|Veteran_Combat|Victory|\
            Visible_Walls",
        ),
        (
            V26..=V30,
            "\
            Irrig_Possible|Irrig_TF_Possible|Mining_Possible|Mining_TF_Possible|\
            Transform_Possible",
        ),
        (
            V31..=Later,
            "\
            Action_Success_Actor_Move_Cost|Action_Success_Target_Move_Cost|\
            Building_Build_Cost_Pct|Casus_Belli_Complete|Fortify_Defense_Bonus|HP_Regen_2|\
            Heal_Unit_Pct|Illegal_Action_HP_Cost|Infra_Points|Maps_Stolen_Pct|Min_HP_Pct|\
            Popcost_Free|Unit_Build_Cost_Pct|Unit_Shield_Value_Pct|User_Effect_1|User_Effect_2|\
            User_Effect_3|User_Effect_4",
        ),
        (
            V32..=Later,
            "\
            Action_Resist_Pct|Activity_Time|Border_Strength_Pct|Impr_Upkeep_Reduction|\
            Nuke_Blast_Radius_1_Sq|Output_Bonus_Absolute|Shrink_Food|Surplus_Waste_Pct|\
            Surplus_Waste_Pct_By_Rel_Distance|Tech_Parasite_Pct_Max",
        ),
        (Later..=Later, "Culture_Pct|Tile_Claimable|Trade_Route_Pct"),
    ],
};

pub const TERRAIN_FLAGS: Words = Words {
    noun: "terrain flag",
    lists: &[
        (
            ALWAYS,
            "\
            NoBarbs|NoCities|Starter|CanHaveRiver|UnsafeCoast|FreshWater|NotGenerated|NoZoc|\
            Frozen",
        ),
        (V26..=V30, "NoFortify"),
        (V32..=Later, "EnterBorders"),
    ],
};

pub const TERRAIN_CLASSES: Words =
    Words { noun: "terrain class", lists: &[(ALWAYS, "Land|Oceanic")] };

pub const ALTERATIONS: Words = Words {
    noun: "terrain alteration",
    lists: &[(ALWAYS, "CanIrrigate|CanMine|CanRoad"), (V32..=Later, "CanBase|CanPlace")],
};

pub const EXTRA_FLAGS: Words = Words {
    noun: "extra flag",
    lists: &[
        (
            ALWAYS,
            "\
            NativeTile|Refuel|TerrChangeRemoves|AutoOnCityCenter|AlwaysOnCityCenter|ConnectLand|\
            GlobalWarming|NuclearWinter|ShowFlag|NaturalDefense|NoStackDeath",
        ),
        (V31..=V31, "NoAggressive"),
        (V32..=Later, "CauseZoC"),
    ],
};

pub const CATEGORIES: Words =
    Words { noun: "category", lists: &[(ALWAYS, "Infra|Natural|Nuisance|Bonus|Resource")] };

pub const CAUSES: Words = Words {
    noun: "cause",
    lists: &[(ALWAYS, "Irrigation|Mine|Road|Base|Pollution|Fallout|Hut|Appear|Resource")],
};

pub const REMOVAL_CAUSES: Words = Words {
    noun: "removal cause",
    lists: &[
        (ALWAYS, "Pillage|Disappear"),
        (V26..=V31, "CleanPollution|CleanFallout"),
        (V31..=Later, "Enter"),
        (V32..=Later, "Clean"),
    ],
};

pub const UNIT_SEEN: Words =
    Words { noun: "`unit_seen` value", lists: &[(ALWAYS, "Normal|Hidden")] };

pub const ROAD_FLAGS: Words = Words {
    noun: "road flag",
    lists: &[
        (ALWAYS, "River|UnrestrictedInfra|JumpFrom|JumpTo"),
        (V26..=V30, "RequiresBridge|PreventsOtherRoads"),
    ],
};

pub const MOVE_MODES: Words =
    Words { noun: "move mode", lists: &[(ALWAYS, "Cardinal|Relaxed|FastAlways")] };

pub const COMPAT_SPECIALS: Words =
    Words { noun: "`compat_special` value", lists: &[(ALWAYS, "Road|Railroad|River|None")] };

pub const ROAD_GUI_TYPES: Words =
    Words { noun: "`gui_type`", lists: &[(ALWAYS, "Road|Railroad|Maglev|Other")] };

pub const BASE_GUI_TYPES: Words =
    Words { noun: "`gui_type`", lists: &[(ALWAYS, "Fortress|Airbase|Other")] };

pub const BASE_FLAGS: Words = Words {
    noun: "base flag",
    lists: &[(V26..=V30, "NoAggressive"), (V26..=V26, "NoStackDeath|DiplomatDefense|ParadropFrom")],
};

pub const UNIT_FLAGS: Words = Words {
    noun: "unit flag",
    lists: &[
        (
            ALWAYS,
            "\
            HasNoZOC|IgZOC|NonMil|IgTer|FieldUnit|Provoking|Settlers|Diplomat|CoastStrict|Coast|\
            Shield2Gold|Spy|Only_Native_Attack|Fanatic|GameLoss|Unique|EvacuateFirst|SuperSpy|\
            NoHome|NoVeteran|CityBuster|NoBuild|BadWallAttacker|BadCityDefender|BarbarianOnly|\
            NewCityGamesOnly|CanEscape|CanKillEscaping",
        ),
        (V26..=V30, "Cant_Fortify|OneAttack|Partial_Invis|BeachLander"),
        (V31..=Later, "NeverProtects"),
        (V32..=Later, "RandomMovement"),
    ],
};

pub const CLASS_FLAGS: Words = Words {
    noun: "unit class flag",
    lists: &[
        (
            ALWAYS,
            "\
            TerrainSpeed|TerrainDefense|DamageSlows|CanOccupyCity|BuildAnywhere|Unreachable|\
            CollectRansom|ZOC|DoesntOccupyTile|AttackNonNative|KillCitizen",
        ),
        (V26..=V30, "Missile|CanFortify|CanPillage"),
        (V31..=Later, "HutFrighten|NonNatBombardTgt"),
    ],
};

/// The engine's own flags that 3.0 left to rulesets to declare.
pub const OLD_EXTRA_FLAGS: &str = "ParadropFrom|DiplomatDefense";
pub const OLD_CLASS_FLAGS: &str = "Airliftable|AttFromNonNative";
pub const OLD_UNIT_FLAGS: &str = "\
    Capturer|Capturable|Cities|AddToCity|Bombarder|Nuclear|Paratroopers|Marines|Trireme|\
    Undisbandable";

pub const UNIT_STATES: Words = Words {
    noun: "unit state",
    lists: &[
        (ALWAYS, "Transported|OnLivableTile|Transporting|HasHomeCity|OnNativeTile"),
        (V26..=V30, "OnDomesticTile"),
        (V31..=Later, "InNativeExtra|MovedThisTurn"),
    ],
};

pub const ACTIVITIES: Words = Words {
    noun: "activity",
    lists: &[
        (
            ALWAYS,
            "\
            Idle|Mine|Irrigate|Fortified|Pillage|Transform|Fortifying|Base|Road|Convert|\
            Cultivate|Plant",
        ),
        (
            V26..=V31,
            "\
            Pollution|Unused Road|Fortress|Unused Railroad|Unused|Unused Airbase|Fallout|\
            Unused Patrol",
        ),
        (V32..=Later, "Clean"),
    ],
};

pub const ACTIONS: Words = Words {
    noun: "action",
    lists: &[
        (
            ALWAYS,
            "\
            Establish Embassy|Establish Embassy Stay|Investigate City|\
            Investigate City Spend Unit|Poison City|Poison City Escape|Steal Gold|\
            Steal Gold Escape|Sabotage City|Sabotage City Escape|Targeted Sabotage City|\
            Targeted Sabotage City Escape|Steal Tech|Steal Tech Escape Expected|\
            Targeted Steal Tech|Targeted Steal Tech Escape Expected|Incite City|\
            Incite City Escape|Establish Trade Route|Enter Marketplace|Help Wonder|Bribe Unit|\
            Sabotage Unit|Sabotage Unit Escape|Capture Units|Found City|Join City|Steal Maps|\
            Steal Maps Escape|Bombard|Suitcase Nuke|Suitcase Nuke Escape|Explode Nuclear|\
            Destroy City|Expel Unit|Disband Unit|Home City|Upgrade Unit|Paradrop Unit|\
            Airlift Unit|Attack|Conquer City|Heal Unit",
        ),
        (V26..=V30, "Recycle Unit"),
        (
            V31..=Later,
            "\
            Sabotage City Production|Sabotage City Production Escape|Nuke City|Nuke Units|\
            Disband Unit Recover|Unit Make Homeless|Convert Unit|Suicide Attack|\
            Surgical Strike Building|Surgical Strike Production|Conquer City 2|Conquer City 3|\
            Conquer City 4|Bombard 2|Bombard 3|Fortify|Cultivate|Plant|Transform Terrain|\
            Build Road|Build Irrigation|Build Mine|Build Base|Pillage|Transport Board|\
            Transport Embark|Transport Embark 2|Transport Embark 3|Transport Disembark|\
            Transport Disembark 2|Transport Disembark 3|Transport Disembark 4|Transport Unload|\
            Spread Plague|Spy Attack|Conquer Extras|Conquer Extras 2|Conquer Extras 3|\
            Conquer Extras 4|Enter Hut|Enter Hut 2|Enter Hut 3|Enter Hut 4|Frighten Hut|\
            Frighten Hut 2|Frighten Hut 3|Frighten Hut 4|Heal Unit 2|Paradrop Unit Conquer|\
            Paradrop Unit Frighten|Paradrop Unit Frighten Conquer|Paradrop Unit Enter|\
            Paradrop Unit Enter Conquer|Unit Move|Unit Move 2|Unit Move 3|User Action 1|\
            User Action 2|User Action 3|User Action 4",
        ),
        (V31..=V31, "Clean Pollution|Clean Fallout|Transport Alight"),
        (
            V32..=Later,
            "\
            Attack 2|Suicide Attack 2|Bombard 4|Bombard Lethal|Bombard Lethal 2|\
            Transport Board 2|Transport Board_3|Transport Deboard|Transport Embark 4|\
            Transport Load|Transport Load 2|Transport Load 3|Wipe Units|Spy Escape|Teleport|\
            Teleport Conquer|Teleport Frighten|Teleport Frighten Conquer|Teleport Enter|\
            Teleport Enter Conquer|Clean|Collect Ransom",
        ),
    ],
};

pub const TECH_FLAGS: Words = Words {
    noun: "tech flag",
    lists: &[(ALWAYS, "Bonus_Tech|Bridge|Build_Airborne|Claim_Ocean|Claim_Ocean_Limited")],
};

pub const GENERA: Words = Words {
    noun: "building genus",
    lists: &[(ALWAYS, "GreatWonder|SmallWonder|Improvement|Special"), (V32..=Later, "Convert")],
};

pub const BUILDING_FLAGS: Words = Words {
    noun: "building flag",
    lists: &[(ALWAYS, "VisibleByOthers|SaveSmallWonder|Gold|DisasterProof")],
};

pub const CITY_TILES: Words = Words {
    noun: "city tile state",
    lists: &[
        (ALWAYS, "Center|Claimed"),
        (V31..=Later, "Extras Owned"),
        (V32..=Later, "Worked|Same Continent|Bordering TClass Region"),
    ],
};

pub const CITY_STATUSES: Words = Words {
    noun: "city status",
    lists: &[
        (ALWAYS, "OwnedByOriginal"),
        (V32..=Later, "Starved|Disorder|Celebration|Transferred"),
        (Later..=Later, "CapitalConnected"),
    ],
};

pub const RELATIONS: Words = Words {
    noun: "diplomatic relation",
    lists: &[
        (
            ALWAYS,
            "\
            Armistice|War|Cease-fire|Peace|Alliance|Never met|Team|Gives shared vision|\
            Receives shared vision|Hosts embassy|Has embassy|Hosts real embassy|Has real embassy|\
            Has Casus Belli|Provided Casus Belli",
        ),
        (V26..=V30, "Is foreign"),
        (V31..=Later, "Foreign"),
        (V32..=Later, "Has team embassy|Hosts team embassy"),
    ],
};

pub const AI_LEVELS: Words = Words {
    noun: "AI level",
    lists: &[
        (ALWAYS, "Away|Novice|Easy|Normal|Hard|Cheating|Experimental"),
        (V26..=V30, "Handicapped"),
        (V31..=Later, "Restricted"),
    ],
};

pub const PLAYER_STATES: Words =
    Words { noun: "player state", lists: &[(ALWAYS, "Barbarian|HasCapital")] };

pub const PLAYER_FLAGS: Words =
    Words { noun: "player flag", lists: &[(ALWAYS, "ai|ScenarioReserved|FirstCity")] };

pub const TOPOLOGIES: Words = Words { noun: "topology", lists: &[(ALWAYS, "WrapX|WrapY|ISO|Hex")] };

pub const WRAPS: Words = Words { noun: "wrap", lists: &[(ALWAYS, "WrapX|WrapY")] };

/// The settings that are on or off, and are about the rules of the game.
pub const SETTINGS: Words = Words {
    noun: "server setting",
    lists: &[
        (
            ALWAYS,
            "\
            tinyisles|separatepoles|globalwarming|nuclearwinter|startcity|multiresearch|\
            team_pooled_research|trading_tech|trading_gold|trading_city|autoattack|killstack|\
            killcitizen|fogofwar|foggedborders|endspaceship|restrictinfra|unreachableprotects|\
            savepalace|homecaughtunits|migration|mgr_foodneeded",
        ),
        (V26..=V31, "singlepole|alltemperate"),
    ],
};
