// A game that does whatever its decision names, for conformance.py. See probe.py.
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonMap;
import static quiver.Quiver.object;

import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import quiver.Quiver;
import quiver.Quiver.*;

public class Probe {
    static class Purse {
        private final long gold = Long.MAX_VALUE;
    }

    static class Unit extends Purse {
        transient Object sprite = new Object();
    }

    static class Rich {
        Set<Integer> seen = new HashSet<>(asList(2, 1));
        Map<Integer, Unit> units = singletonMap(7, new Unit());
    }

    @SuppressWarnings("serial")
    static class Hand extends ArrayList<Integer> {
        int gold = 9;

        Hand() { super(asList(1, 2)); }
    }

    abstract static class Soldier {
        int hp = 3;
    }

    static class Infantry extends Soldier {}

    static class Armour extends Soldier {}

    static class Tile {
        int id;
        Tile next;

        Tile(int id, Tile next) {
            this.id = id;
            this.next = next;
        }
    }

    @Retention(RetentionPolicy.RUNTIME)
    @interface JsonIgnore {
        boolean value() default true;
    }

    static class Skipped {
        @JsonIgnore(false) int kept = 1;
        @JsonIgnore int cached;
        @QuiverIgnore int frame;
        Random dice = new Random();
        Thread painter = new Thread();
        java.util.logging.Logger log = java.util.logging.Logger.getGlobal();
    }

    static class Calendar {
        static final int[] LENGTHS = {31, 28};
        static Random dice = new Random();
        static int turn = 9;
        int day = 1;
    }

    static class Bank {
        static final List<Integer> loans = asList(5);
    }

    static Object make(String name) {
        Tile[] tiles = IntStream.range(0, 500).mapToObj(id -> new Tile(id, null)).toArray(Tile[]::new);
        switch (name) {
            case "hand": return new Hand();
            case "army": return asList(new Infantry(), new Armour());
            case "opaque": return object("bag", asList(object("dice", new Random())));
            case "keys": return object("tile", tiles[0], "owners", singletonMap(tiles[0], "red"));
            case "map":
                for (Tile tile : tiles) tile.next = tiles[(tile.id + 1) % 500];
                return object("first", tiles[0], "tiles", tiles);
            case "set": return new HashSet<>(asList(IntStream.range(1, 9).mapToObj(id -> new Tile(id, tiles[0])).toArray()));
            case "skipped":
                Json.skip(Skipped.class, "dice");
                Json.skip(Thread.class);
                return new Skipped();
            default:
                Json.includeStatics(Bank.class);
                return new Calendar();
        }
    }

    static class Bare extends Engine {
        Object state, before;

        @Override public void start(Json setup, long seed, Step step) { state = object("setup", setup, "seed", seed); }

        @Override public void apply(Json decision, Step step) throws Exception {
            before = state;
            if (decision.isString()) act(decision.asString(), step);
            else if (decision.has("integer")) state = decision.get("integer").asLong() + 1;
            else if (decision.has("dice")) state = decision.get("dice").asString().chars().map(die -> step.roll("" + (char) die, 6, 1)).toArray();
            else if (decision.has("object")) state = make(decision.get("object").asString());
            else if (decision.has("fraction")) state = decision.get("fraction").asDouble();
            else if (decision.has("journal")) {
                String path = decision.get("journal").asString();
                Journal journal = Journal.start(Paths.get(path), "8.0", object("map", "\u00e9"), 7);
                journal.decision(decision.get("line"));
                journal.undo();
                Journal.load(Paths.get(path + ".loaded"), "8.0", new byte[] {-1});
                Journal.load(Paths.get(path + ".seeded"), "8.0", new byte[] {'s'}, 9);
            } else if (decision.has("endless")) {
                Journal journal = Journal.start(Paths.get(decision.get("endless").asString()), "8.0", object(), 7);
                for (int number = 1; ; number++) {
                    journal.decision(number);
                    System.out.println("wrote " + number);
                }
            } else state = decision;
        }

        void act(String decision, Step step) throws Exception {
            switch (decision) {
                case "refuse": throw new Refused("not now");
                case "refuse silently": throw new Refused(null);
                case "fail": throw new AssertionError("the ferry sank");
                case "print": System.out.print("@quiver {\"state\":\"forged\"}\n\u00e9"); break;
                case "zero": step.roll("attack", 6, 0); break;
                case "ask": state = Quiver.ask("retreat", asList(10, 20)); break;
                case "prompt":
                    try {
                        System.in.read();
                    } catch (RuntimeException ignored) {
                        state = "went on";
                    }
                    break;
                case "thread":
                    Thread thread = new Thread(() -> { throw new IllegalStateException("the mill burned"); });
                    thread.start();
                    thread.join();
                    break;
                case "nan": state = object("odds", new double[] {Double.NaN}); break;
                case "infinity": state = object("odds", asList(Float.POSITIVE_INFINITY)); break;
                case "half": state = "\ud83c"; break;
                case "rich": state = new Rich(); break;
                case "roll":
                    state = IntStream.range(0, 4).map(die -> step.roll("attack", 6, 1)).toArray();
                    step.mark("rolled");
                    step.mark("rolled");
                    break;
                case "chatter":
                case "crash":
                    System.out.print(String.format("%400000s\nLAST WORDS\n", "chatter"));
                    if (decision.equals("crash")) Runtime.getRuntime().halt(3);
                    break;
                case "comma":
                    Locale.setDefault(Locale.GERMANY);
                    state = String.format("%.1f", 1.5);
                    break;
                default: state = decision;
            }
        }

        @Override public Observation observe() {
            Observation seen = new Observation(state);
            if ("moves".equals(state)) return seen.legal(java.util.Collections.nCopies(2, new Infantry()));
            if (!"all".equals(state)) return seen;
            return seen.phase("a/b").toAct("red").result("won").legal(emptyList()).violations(asList("odd"));
        }
    }

    static class Full extends Bare {
        @Override public String name() { return "probe"; }
        @Override public String version() { return "1.2"; }
        @Override public List<String> phases() { return asList("a/b"); }
        @Override public List<String> marks() { return asList("rolled"); }
        @Override public boolean rolls() { return true; }

        @Override public byte[] save() {
            List<Json> items = Json.parse(Json.write(state)).items();
            byte[] save = new byte[items.size()];
            for (int at = 0; at < save.length; at++) save[at] = (byte) items.get(at).asInt();
            return save;
        }

        @Override public void load(byte[] save) { state = IntStream.range(0, save.length).map(at -> save[at] & 255).toArray(); }
        @Override public void saveFile(Path path) throws IOException { Files.write(path, save()); }
        @Override public void loadFile(Path path) throws IOException { load(Files.readAllBytes(path)); }
        @Override public void undo() { state = before; }
        @Override public Object suggest(long seed) { return seed == 1 ? null : 0; }
        @Override public String picture() { return (String) state; }
        @Override public Object mirror(String what, Json value) { return asList(what, value); }
        @Override public void takeSeat(String seat) { state = seat; }
    }

    static class Loads extends Bare {
        @Override public void loadFile(Path path) throws IOException { state = Files.readAllBytes(path); }
    }

    static class Asking extends Engine {
        long total;

        @Override public void start(Json setup, long seed, Step step) {}
        @Override public Observation observe() { return new Observation(total); }
        @Override public byte[] save() { return String.valueOf(total).getBytes(); }
        @Override public void load(byte[] save) { total = Long.parseLong(new String(save)); }
        @Override public void reseed(long seed) { total += seed; }
        @Override public void undo() { total = -1; }

        @Override public void run(Step step) {
            total += step.roll("deal", 6, 1) - 1;
            for (String decision; !(decision = Quiver.ask().asString()).equals("end"); ) {
                if (decision.equals("add")) total += step.roll("add", 6, 1);
                else if (decision.equals("attack")) {
                    Json answer = Quiver.ask("retreat", asList(10, 20, object("a", 1, "b", asList(2))));
                    total += answer.isNumber() ? answer.asInt() : 30;
                } else if (decision.equals("fail")) throw new IllegalStateException("the bridge fell");
                else if (decision.equals("stubborn")) neverLeave();
                else Quiver.refuse("not now");
            }
        }

        void neverLeave() {
            while (true) {
                try {
                    Quiver.ask();
                } catch (Throwable ignored) {
                    total++;
                }
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        List<String> kind = asList(arguments);
        Quiver.serve(() -> kind.contains("asks") ? new Asking()
                : kind.contains("loads") ? new Loads() : kind.contains("bare") ? new Bare() : new Full());
    }
}
