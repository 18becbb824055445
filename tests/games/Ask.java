// Asks FreeCol's own engine about tiles. Nothing is worked out here.
//
//   java -cp FreeCol.jar Ask.java QUESTION DATA RULES [MOD]... < situations.csv
//
// QUESTION is yield, center_yield, move_cost, defence, or ACTION.turns. DATA is FreeCol's data
// folder, and RULES a name under DATA/rules. The columns are yieldc's inputs. Each row gets a line
// with its answer. Rows that share a tile should be together, since a tile takes a new game.
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.logging.Level;
import java.util.logging.Logger;
import net.sf.freecol.FreeCol;
import net.sf.freecol.common.i18n.Messages;
import net.sf.freecol.common.io.FreeColDirectories;
import net.sf.freecol.common.io.FreeColModFile;
import net.sf.freecol.common.io.FreeColRules;
import net.sf.freecol.common.model.AbstractGoods;
import net.sf.freecol.common.model.Colony;
import net.sf.freecol.common.model.ColonyTile;
import net.sf.freecol.common.model.Direction;
import net.sf.freecol.common.model.FreeColObject;
import net.sf.freecol.common.model.GoodsType;
import net.sf.freecol.common.model.NationOptions;
import net.sf.freecol.common.model.Resource;
import net.sf.freecol.common.model.Specification;
import net.sf.freecol.common.model.Tile;
import net.sf.freecol.common.model.TileImprovement;
import net.sf.freecol.common.model.TileImprovementType;
import net.sf.freecol.common.model.TileType;
import net.sf.freecol.common.model.Unit;
import net.sf.freecol.common.model.UnitLocation;
import net.sf.freecol.common.model.UnitType;
import net.sf.freecol.server.generator.TerrainGenerator;
import net.sf.freecol.server.model.ServerBuilding;
import net.sf.freecol.server.model.ServerColony;
import net.sf.freecol.server.model.ServerGame;
import net.sf.freecol.server.model.ServerPlayer;
import net.sf.freecol.server.model.ServerUnit;

/** One tile in a fresh game. */
public final class Ask {
    /** The ids that yieldc does not simply put in snake case. */
    private static final Map<String, String> RENAMED = pairs("""
        tile.highSeas sea_lane  resource.grain wheat  resource.furs beaver  resource.fish fishery
        resource.cotton prime_cotton  resource.tobacco prime_tobacco  resource.sugar prime_sugar
        resource.lumber prime_timber  resource.ore ore_deposit  resource.silver silver_deposit
        goods.grain food  goods.food stored_food  improvement.plow plowed  unit.indianConvert convert
        foundingFather.henryHudson hudson  nationType.default none""");
    private static final Map<String, String> LEVELS =
        pairs("discoverer veryEasy  explorer easy  conquistador medium  governor hard  viceroy veryHard");
    private static final Map<String, String> JOBS = pairs("clear clear_forest  plow plowed  build_road road");
    private static final Map<String, String> DEFAULTS = pairs("""
        terrain plains  resource none  river none  water_neighbours 5  docks yes  nation none
        difficulty conquistador  settlement none  population 1  rebels 0  worker free_colonist""");
    /** The columns that can change without a new game. */
    private static final Set<String> PER_ROW = Set.of("population", "rebels", "worker", "good");
    private static final Map<String, String> NAMES = new HashMap<>();

    private final Specification spec;
    private final ServerGame game;
    private final ServerPlayer player;
    private final Tile home;
    private final Tile tile;
    private final Map<String, String> state;
    private ServerColony colony;
    private Unit unit;
    /** What the colony says that its size is, while the engine works out its bonus. */
    private int population = -1;

    private Ask(Specification spec, Map<String, String> state, boolean isHome) throws ReflectiveOperationException {
        this.spec = spec;
        this.state = state;
        game = new ServerGame(spec);
        game.setNationOptions(new NationOptions(spec));
        player = new ServerPlayer(game, false, spec.getNation("model.nation.dutch"));
        player.changeNationType(named(spec.getEuropeanNationTypes(), state.get("nation")));
        game.addPlayer(player);
        var map = new net.sf.freecol.common.model.Map(game, 7, 13);
        map.populateTiles((x, y) -> new Tile(game, spec.getTileType("model.tile.plains"), x, y));
        game.changeMap(map);
        home = map.getTile(3, 6);
        tile = isHome ? home : home.getNeighbourOrNull(Direction.NE);
        tile.setType(named(spec.getTileTypeList(), state.get("terrain")));
        int river = List.of("none", "minor", "major").indexOf(state.get("river"));
        if (!tile.isLand()) {
            placeFish(Integer.parseInt(state.get("water_neighbours")), river);
        } else if (river > 0) {
            tile.addRiver(river, "0000");
        }
        if (!state.get("resource").equals("none")) {
            tile.addResource(new Resource(game, tile, named(spec.getResourceTypeList(), state.get("resource")), -1));
        }
        spec.getFoundingFathers().stream().filter(father -> is(name(father))).forEach(player::addFather);
        spec.getTileImprovementTypeList().stream().filter(type -> is(name(type))).forEach(type -> improve(tile, type));
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> map = new HashMap<>();
        String[] words = text.split("\\s+");
        for (int i = 0; i < words.length; i += 2) {
            map.put(words[i], words[i + 1]);
        }
        return map;
    }

    private static String name(FreeColObject type) {
        return NAMES.computeIfAbsent(type.getId(), id -> RENAMED.getOrDefault(id.replaceFirst("^model\\.", ""),
            id.substring(id.lastIndexOf('.') + 1).replaceAll("([A-Z])", "_$1").toLowerCase(Locale.ROOT)));
    }

    private static <T extends FreeColObject> T named(List<T> types, String name) {
        for (T type : types) {
            if (name(type).equals(name)) {
                return type;
            }
        }
        throw new IllegalArgumentException("these rules have no `" + name + "`");
    }

    private boolean is(String flag) {
        return "yes".equals(state.get(flag));
    }

    private void improve(Tile place, TileImprovementType type) {
        if (name(type).equals("road")) {
            TileImprovement road = place.addRoad();
            // A pioneer's road has its type's magnitude.
            road.setMagnitude(type.getMagnitude());
            road.setTurnsToComplete(0);
            road.updateRoadConnections(true);
            return;
        }
        TileImprovement made = new TileImprovement(game, place, type, null);
        made.setTurnsToComplete(0);
        place.add(made);
    }

    /** Lets the map generator place the fish bonuses. */
    private void placeFish(int water, int river) throws ReflectiveOperationException {
        TileType land = home.getType();
        List<Tile> ring = new ArrayList<>(tile.getSurroundingTiles(1, 1));
        ring.remove(home);
        ring.add(home);
        ring.subList(0, water).forEach(other -> other.setType(spec.getTileType("model.tile.ocean")));
        if (river > 0) {
            home.addRiver(river, "0000");
        }
        Method add = TerrainGenerator.class.getDeclaredMethod("perhapsAddBonus", Tile.class, boolean.class);
        add.setAccessible(true);
        add.invoke(new TerrainGenerator(new Random(1)), tile, false);
        if (tile.hasResource()) {
            tile.removeResource();
        }
        home.setType(land);
    }

    private void foundColony() {
        colony = new ServerColony(game, player, "Test", home) {
            @Override
            public int getUnitCount() {
                return population < 0 ? super.getUnitCount() : population;
            }
        };
        player.addSettlement(colony);
        colony.placeSettlement(false);
        tile.changeOwnership(player, colony);
        for (String building : List.of(is("docks") ? "docks" : "colony", state.get("settlement"))) {
            if (!building.matches("none|colony")) {
                colony.addBuilding(new ServerBuilding(game, colony, named(spec.getBuildingTypeList(), building)));
            }
        }
    }

    private Unit place(String type, Tile place) {
        return new ServerUnit(game, place, player, named(spec.getUnitTypeList(), type), spec.getDefaultRole());
    }

    private int production(Map<String, String> row) throws ReflectiveOperationException {
        if (colony == null) {
            foundColony();
            unit = place("free_colonist", home);
            unit.setLocation(colony.getBuilding(spec.getBuildingType("model.building.townHall")));
        }
        GoodsType good = named(spec.getGoodsTypeList(), row.get("good"));
        String worker = row.get("worker");
        UnitType type = worker.equals("expert") ? spec.getExpertForProducing(good) : named(spec.getUnitTypeList(), worker);
        unit.setType(type);
        ColonyTile square = colony.getColonyTile(tile);
        if (tile != home) {
            if (square.getNoWorkReason() != UnitLocation.NoAddReason.NONE) {
                return 0;
            }
            if (unit.getLocation() != square) {
                unit.setLocation(square);
            }
            unit.setWorkType(good);
            square.updateProductionType();
        }
        Method bonus = Colony.class.getDeclaredMethod("calculateProductionBonus", int.class);
        bonus.setAccessible(true);
        population = Integer.parseInt(row.get("population"));
        colony.setProductionBonus((int) bonus.invoke(colony, Integer.parseInt(row.get("rebels"))));
        population = -1;
        return AbstractGoods.getCount(good, square.getBasicProductionInfo().getProduction());
    }

    private double moveCost() {
        Tile from = tile.getNeighbourOrNull(is("diagonal") ? Direction.N : Direction.NE);
        if (is("from_road")) {
            improve(from, named(spec.getTileImprovementTypeList(), "road"));
        }
        if (is("from_river")) {
            from.addRiver(1, "0000");
            if (tile.hasRiver() && !is("diagonal")) {
                tile.getRiver().updateRiverConnections("1000");
            }
        }
        return place("free_colonist", from).getMoveCost(from, tile, Short.MAX_VALUE) / 3.0;
    }

    private double defence() {
        Unit defender = place("free_colonist", tile);
        if (is("fortified")) {
            defender.setState(Unit.UnitState.FORTIFYING);
            defender.setState(Unit.UnitState.FORTIFIED);
        }
        return game.getCombatModel().getDefencePower(null, defender);
    }

    private int turns(String job) {
        TileImprovementType type = named(spec.getTileImprovementTypeList(), JOBS.getOrDefault(job, job));
        if (!tile.isImprovementTypeAllowed(type)) {
            throw new IllegalArgumentException("the engine does not allow " + job + " at " + state);
        }
        Unit pioneer = place(is("hardy") ? "hardy_pioneer" : "free_colonist", tile);
        pioneer.changeRole(spec.getRole("model.role.pioneer"), 1);
        TileImprovement work = new TileImprovement(game, tile, type, null);
        tile.add(work);
        pioneer.setWorkImprovement(work);
        pioneer.setState(Unit.UnitState.IMPROVING);
        return pioneer.getWorkTurnsLeft();
    }

    private Number answer(String question, Map<String, String> row) throws ReflectiveOperationException {
        if (colony == null && !state.get("settlement").equals("none")) {
            foundColony();
        }
        return switch (question) {
            case "yield", "center_yield" -> production(row);
            case "move_cost" -> moveCost();
            case "defence" -> defence();
            default -> turns(question.replace(".turns", ""));
        };
    }

    /** The rules, then the difficulty, then the mods, as a new game loads them. */
    private static Specification load(String[] arguments, String difficulty) throws IOException {
        Specification spec = FreeCol.loadSpecification(
            FreeColRules.getFreeColRulesFile(arguments[2]), null, "model.difficulty." + LEVELS.get(difficulty));
        List<FreeColModFile> mods = new ArrayList<>();
        for (String path : List.of(arguments).subList(3, arguments.length)) {
            mods.add(new FreeColModFile(new File(path)));
        }
        spec.loadMods(mods);
        return spec;
    }

    /** Answers each row of standard input. */
    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Logger.getLogger("").setLevel(Level.OFF);
        FreeColDirectories.setDataDirectory(arguments[1]);
        FreeColRules.loadRules();
        Messages.loadMessageBundle(Locale.US);
        String question = arguments[0];
        Map<String, Specification> specs = new HashMap<>();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8);
        String[] head = in.readLine().split(",");
        Map<String, String> row = new HashMap<>(DEFAULTS);
        Ask world = null;
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            String[] cells = line.split(",");
            for (int i = 0; i < head.length; i++) {
                if (!cells[i].equals(row.put(head[i], cells[i])) && !PER_ROW.contains(head[i])) {
                    world = null;
                }
            }
            if (world == null) {
                String difficulty = row.get("difficulty");
                if (!specs.containsKey(difficulty)) {
                    specs.put(difficulty, load(arguments, difficulty));
                }
                world = new Ask(specs.get(difficulty), new HashMap<>(row), !question.equals("yield"));
            }
            out.println(world.answer(question, row));
        }
        out.flush();
    }
}
