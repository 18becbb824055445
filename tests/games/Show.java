// Asks FreeCol's own engine what a player would see of some types, with a mod loaded on `classic`.
//
//   xvfb-run java -cp FreeCol.jar Show.java DATA MOD ID...
//
// Each id gets a line with tabs between: its name, a hash of its picture's pixels, the number of
// tiles that have it on a generated map, and the type as the engine would save it. An option
// has only its value, in the last place.
import java.awt.Dimension;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.logging.Level;
import java.util.logging.Logger;
import javax.xml.stream.XMLStreamException;
import net.sf.freecol.FreeCol;
import net.sf.freecol.client.gui.ImageLibrary;
import net.sf.freecol.common.i18n.Messages;
import net.sf.freecol.common.io.FreeColDataFile;
import net.sf.freecol.common.io.FreeColDirectories;
import net.sf.freecol.common.io.FreeColModFile;
import net.sf.freecol.common.io.FreeColRules;
import net.sf.freecol.common.model.BuildingType;
import net.sf.freecol.common.model.FreeColSpecObjectType;
import net.sf.freecol.common.model.Map;
import net.sf.freecol.common.model.NationOptions;
import net.sf.freecol.common.model.ResourceType;
import net.sf.freecol.common.model.Specification;
import net.sf.freecol.common.model.Tile;
import net.sf.freecol.common.model.TileType;
import net.sf.freecol.common.model.UnitType;
import net.sf.freecol.common.option.Option;
import net.sf.freecol.common.resources.ImageCache;
import net.sf.freecol.common.resources.ResourceManager;
import net.sf.freecol.common.util.LogBuilder;
import net.sf.freecol.server.generator.SimpleMapGenerator;
import net.sf.freecol.server.model.ServerGame;

/** The types of one specification. */
public final class Show {
    private static final Dimension SIZE = new Dimension(128, 96);

    private Show() {
    }

    private static BufferedImage picture(FreeColSpecObjectType type) {
        ImageLibrary library = new ImageLibrary(new ImageCache());
        if (type instanceof TileType tile) {
            return library.getTileImageWithOverlayAndForest(tile, SIZE);
        }
        if (type instanceof ResourceType resource) {
            return library.getResourceTypeImage(resource, SIZE, false);
        }
        if (type instanceof BuildingType building) {
            return library.getBuildingTypeImage(building, SIZE);
        }
        return library.getScaledUnitTypeImage((UnitType) type);
    }

    private static int hash(BufferedImage image) {
        int width = image.getWidth();
        return Arrays.hashCode(image.getRGB(0, 0, width, image.getHeight(), null, 0, width));
    }

    private static boolean has(Tile tile, FreeColSpecObjectType type) {
        return tile.getType() == type || tile.hasResource() && tile.getResource().getType() == type;
    }

    /** Prints a line for each id. */
    public static void main(String[] arguments) throws IOException, XMLStreamException {
        Logger.getLogger("").setLevel(Level.OFF);
        FreeColDirectories.setDataDirectory(arguments[0]);
        FreeColRules.loadRules();
        List<FreeColModFile> mods = List.of(new FreeColModFile(new File(arguments[1])));
        Specification spec = FreeCol.loadSpecification(
            FreeColRules.getFreeColRulesFile("classic"), null, "model.difficulty.medium");
        spec.loadMods(mods);
        Messages.loadMessageBundle(Locale.US);
        Messages.loadActiveModMessageBundle(mods, Locale.US);
        ResourceManager.setBaseData(new FreeColDataFile(new File(arguments[0], "base")));
        ResourceManager.setTcData(new FreeColDataFile(new File(arguments[0], "default")));
        ResourceManager.setMods(mods);
        ResourceManager.prepare();
        ServerGame game = new ServerGame(spec);
        game.setNationOptions(new NationOptions(spec));
        Map map = new SimpleMapGenerator(new Random(1)).generateMap(game, null, false, new LogBuilder(-1));
        for (String id : List.of(arguments).subList(2, arguments.length)) {
            if (id.startsWith("model.option.")) {
                System.out.println(id + "\t\t0\t" + spec.getOption(id, Option.class).getValue());
                continue;
            }
            FreeColSpecObjectType type = spec.getType(id);
            int tiles = map.getTileList(tile -> has(tile, type)).size();
            String saved = type.serialize().replaceAll("\\s+", " ");
            System.out.println(Messages.getName(type) + "\t" + hash(picture(type)) + "\t" + tiles + "\t" + saved);
        }
    }
}
