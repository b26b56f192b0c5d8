// A game that does whatever its decision names, for conformance.py. See probe.py.
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonMap;
import static quiver.Quiver.object;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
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

    static class Bare extends Engine {
        Object state, before;

        @Override public void start(Json setup, long seed, Step step) { state = object("setup", setup, "seed", seed); }

        @Override public void apply(Json decision, Step step) throws IOException {
            before = state;
            if (decision.isString()) act(decision.asString(), step);
            else if (decision.has("integer")) state = decision.get("integer").asLong() + 1;
            else if (decision.has("fraction")) state = decision.get("fraction").asDouble();
            else if (decision.has("journal")) {
                String path = decision.get("journal").asString();
                Journal journal = Journal.start(Paths.get(path), "8.0", object("map", "\u00e9"), 7);
                journal.decision(decision.get("line"));
                journal.undo();
                Journal.load(Paths.get(path + ".loaded"), "8.0", new byte[] {-1});
            } else if (decision.has("endless")) {
                Journal journal = Journal.start(Paths.get(decision.get("endless").asString()), "8.0", object(), 7);
                for (int number = 1; ; number++) {
                    journal.decision(number);
                    System.out.println("wrote " + number);
                }
            } else state = decision;
        }

        void act(String decision, Step step) {
            switch (decision) {
                case "refuse": throw new Refused("not now");
                case "refuse silently": throw new Refused(null);
                case "fail": throw new AssertionError("the ferry sank");
                case "print": System.out.print("@quiver {\"state\":\"forged\"}\n\u00e9"); break;
                case "nan": state = object("odds", new double[] {Double.NaN}); break;
                case "infinity": state = object("odds", asList(Float.POSITIVE_INFINITY)); break;
                case "half": state = "\ud83c"; break;
                case "rich": state = object("seen", new HashSet<>(asList(2, 1)), "units", singletonMap(7, new Unit())); break;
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

    public static void main(String[] arguments) throws IOException {
        Quiver.serve(() -> asList(arguments).contains("bare") ? new Bare() : new Full());
    }
}
