//! The words that Freeciv 3.0 to 3.2 know, each list separated by spaces.

/// The effect types that don't change a tile's output.
pub const OTHER_EFFECTS: &str = "\
    Action_Odds_Pct Action_Resist_Pct Action_Success_Actor_Move_Cost \
    Action_Success_Target_Move_Cost Activity_Time Airlift Any_Government Attack_Bonus \
    Border_Strength_Pct Border_Vision Building_Build_Cost_Pct Building_Buy_Cost_Pct \
    Building_Saboteur_Resistant Capital_City Casus_Belli_Caught Casus_Belli_Complete \
    Casus_Belli_Success City_Build_Slots City_Image City_Radius_Sq City_Unhappy_Size \
    City_Vision_Radius_Sq Civil_War_Chance Combat_Rounds Conquest_Tech_Pct Defend_Bonus \
    Empire_Size_Base Empire_Size_Step Enable_Nuke Enable_Space Enemy_Citizen_Unhappy_Pct \
    Fanatics Force_Content Fortify_Defense_Bonus Gain_AI_Love Give_Imm_Tech Gov_Center \
    Growth_Food HP_Regen HP_Regen_2 Happiness_To_Gold Has_Senate Have_Contacts Have_Embassies \
    Heal_Unit_Pct Health_Pct History Illegal_Action_HP_Cost Illegal_Action_Move_Cost \
    Incite_Cost_Pct Infra_Points Inspire_Partisans Irrig_Possible Irrig_TF_Possible \
    Make_Content Make_Content_Mil Make_Content_Mil_Per Make_Happy Maps_Stolen_Pct \
    Martial_Law_Each Martial_Law_Max Max_Rates Max_Stolen_Gold_Pm Max_Trade_Routes \
    Migration_Pct Min_HP_Pct Mining_Possible Mining_TF_Possible Move_Bonus National_History \
    National_Performance No_Anarchy No_Diplomacy No_Unhappy Not_Tech_Source \
    Nuke_Blast_Radius_1_Sq Nuke_Proof Output_Bonus Output_Bonus_2 Output_Bonus_Absolute \
    Output_Waste Output_Waste_By_Distance Output_Waste_By_Rel_Distance Output_Waste_Pct \
    Performance Pollu_Pop_Pct Pollu_Pop_Pct_2 Pollu_Prod_Pct Popcost_Free Rapture_Grow \
    Retire_Pct Reveal_Cities Reveal_Map Revolution_Unhappiness SS_Component SS_Module \
    SS_Structural Shield2Gold_Factor Shrink_Food Size_Adj Size_Unlimit Slow_Down_Timeline \
    Specialist_Output Spy_Resistant Stealings_Ignore Surplus_Waste_Pct \
    Surplus_Waste_Pct_By_Rel_Distance Tech_Cost_Factor Tech_Leakage Tech_Parasite \
    Tech_Parasite_Pct_Max Tech_Upkeep_Free Thiefs_Share_Pm Tile_Workable Trade_Revenue_Bonus \
    Trade_Route_Pct Traderoute_Pct Transform_Possible Turn_Fragments Turn_Years Unhappy_Factor \
    Unit_Bribe_Cost_Pct Unit_Build_Cost_Pct Unit_Buy_Cost_Pct Unit_No_Lose_Pop Unit_Recover \
    Unit_Shield_Value_Pct Unit_Slots Unit_Upkeep_Free_Per_City Unit_Vision_Radius_Sq \
    Upgrade_Price_Pct Upgrade_Unit Upkeep_Factor Upkeep_Free User_Effect_1 User_Effect_2 \
    User_Effect_3 User_Effect_4 Veteran_Build Veteran_Combat Veteran_Work Victory \
    Visible_Walls";

/// What a requirement can be about.
pub const REQUIREMENT_KINDS: &str = "\
    AI Achievement Action Activity Age BaseFlag Building BuildingFlag BuildingGenus CityStatus \
    CityTile Counter DiplRel DiplRelTile DiplRelTileOther DiplRelUnitAny DiplRelUnitAnyOther \
    Extra ExtraFlag FormAge Good Gov MaxLatitude MaxUnitsOnTile MinCalFrag MinCities \
    MinCulture MinForeignPct MinHitPoints MinLatitude MinMoveFrags MinSize MinTechs MinVeteran \
    MinYear Nation NationGroup Nationality None OriginalOwner OutputType PlayerState RoadFlag \
    ServerSetting Specialist Style Tech TechFlag Terrain TerrainAlter TerrainClass TerrainFlag \
    Topology UnitClass UnitClassFlag UnitFlag UnitState UnitType Wrap";

/// `Tile` came with 3.2.
pub const RANGES: &str = "\
    Local Tile CAdjacent Adjacent City Traderoute Continent Player Team Alliance World";

/// A ruleset may declare more.
pub const TERRAIN_FLAGS: &str = "\
    NoBarbs NoCities Starter CanHaveRiver UnsafeCoast FreshWater NotGenerated NoZoc NoFortify \
    Frozen EnterBorders";

/// A terrain's keys that don't bear on yields. `*` stands for any ending.
pub const TERRAIN_KEYS: &str = "\
    animal base_time clean_* cooler_* color cultivate_* defense_bonus extra_settings graphic* \
    helptext identifier movement_cost name native_to pillage_time placing_time plant_* \
    property_* resource_freq rule_name transform_* warmer_* comment";

/// The same for a road.
pub const ROAD_KEYS: &str = "\
    compat_special first_reqs flags gui_type integrates move_cost move_mode comment";
