// Connects a Java game to Quiver, the regression harness for turn-based games.
//
// Extend Quiver.Engine, and call Quiver.serve. A beta build can also keep a Quiver.Journal.
// This file needs only Java 8, so it brings its own JSON. It may be copied into a project
// (MIT OR Apache-2.0).

package quiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Answers Quiver's requests. */
public final class Quiver {
    /** Throw this when the rules say no. Anything else thrown means that the engine failed. */
    public static class Refused extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Refused(String why) {
            super(why == null || why.isEmpty() ? "no reason given" : why);
        }
    }

    /** A position. {@link Json#write} says what may stand for a JSON value. */
    public static final class Observation {
        private final Map<String, Object> members;

        /** The state is everything that matters. */
        public Observation(Object state) { members = object("state", state); }

        /** Where play stands, such as {@code naval-combat/search}. */
        public Observation phase(String phase) { return with("phase", phase); }

        /** Those who must decide next. */
        public Observation toAct(String... names) { return with("to_act", names); }

        /** Null until the game is over. */
        public Observation result(Object result) { return with("result", result); }

        /** Every decision now allowed; left out unless the list is complete. */
        public Observation legal(Iterable<?> decisions) { return with("legal", decisions); }

        /** The engine's own invariants that do not hold. */
        public Observation violations(Iterable<String> texts) { return with("violations", texts); }

        private Observation with(String name, Object value) {
            members.put(name, value);
            return this;
        }
    }

    /** Collects the dice and marks of one step, and substitutes the dice that a play has stored. */
    public static final class Step {
        private final Queue<Integer> supplied = new ArrayDeque<>();
        private final List<Object> rolls = new ArrayList<>();
        private final Set<String> marks = new LinkedHashSet<>();

        public Step(int... rolls) {
            for (int roll : rolls) supplied.add(roll);
        }

        /**
         * Reports a die that the game's generator drew, and returns the value to play. Always draw,
         * so that the generator advances the same way with and without stored rolls.
         */
        public int roll(String purpose, int sides, int drawn) {
            Integer stored = supplied.poll();
            int value = stored != null && stored >= 1 && stored <= sides ? stored : drawn;
            rolls.add(object("for", purpose, "sides", sides, "value", value));
            return value;
        }

        /** Reports that a named thing happened, for coverage. */
        public void mark(String name) { marks.add(name); }
    }

    /**
     * One game. {@link #serve} makes a new instance for each, then calls start or load. Override an
     * optional method and Quiver is told that the engine offers it.
     */
    public abstract static class Engine {
        public String name() { return getClass().getSimpleName(); }

        public String version() { return "unknown"; }

        /** Every phase, in order of play, so that coverage can name the missing. */
        public List<String> phases() { return null; }

        /** Every mark. */
        public List<String> marks() { return null; }

        /** True if every die goes through {@link Step#roll}, so that plays can store their dice. */
        public boolean rolls() { return false; }

        /** Begins a game. The same setup and seed must always give the same game. */
        public abstract void start(Json setup, long seed, Step step) throws Exception;

        /** Makes a decision, reporting dice and marks to the step. */
        public abstract void apply(Json decision, Step step) throws Exception;

        /** Reports the position. */
        public abstract Observation observe() throws Exception;

        /** Writes the game in its own save format, generator included. */
        public byte[] save() throws Exception { throw lacks("save"); }

        /** Resumes a game from what save wrote. */
        public void load(byte[] save) throws Exception { throw lacks("load"); }

        /** Instead of save, for a game that writes saves by name. */
        public void saveFile(Path path) throws Exception { throw lacks("saveFile"); }

        /** Instead of load, for a game that reads saves by name. */
        public void loadFile(Path path) throws Exception { throw lacks("loadFile"); }

        /** Takes back the last decision. */
        public void undo() throws Exception { throw lacks("undo"); }

        /** Asks the game's own bot, changing nothing. Null stops play. */
        public Object suggest(long seed) throws Exception { throw lacks("suggest"); }

        /** Draws the position: an SVG document, or lines for a fixed-width font. */
        public String picture() throws Exception { throw lacks("picture"); }

        /**
         * Swaps the sides in a setup, save, decision or observation. The first two may be asked of
         * an instance that has not started.
         */
        public Object mirror(String what, Json value) throws Exception { throw lacks("mirror"); }

        /** Makes a game just started or loaded run as one player's machine in a network game. */
        public void takeSeat(String seat) throws Exception { throw lacks("takeSeat"); }

        private static Exception lacks(String method) {
            return new UnsupportedOperationException("this engine has no " + method);
        }
    }

    /**
     * Appends each decision to a play file, which {@code quiver repro} turns into a bug with a case.
     * Call decision before applying it: the one that crashes matters most.
     */
    public static final class Journal {
        private final Path path;

        private Journal(Path path, Object header) throws IOException {
            this.path = path.toAbsolutePath();
            write(StandardOpenOption.CREATE_NEW, header);
        }

        /** Begins the journal of a new game. Fails if the file exists. */
        public static Journal start(Path path, String version, Object setup, long seed) throws IOException {
            return new Journal(path, object("quiver", 1, "version", version, "setup", setup, "seed", seed));
        }

        /** Begins the journal of a game loaded from a save. Fails if the file exists. */
        public static Journal load(Path path, String version, byte[] save) throws IOException {
            return new Journal(path, withSave(object("quiver", 1, "version", version), save));
        }

        /** Records a decision that is about to be applied. */
        public void decision(Object decision) throws IOException {
            write(StandardOpenOption.APPEND, object("decision", decision));
        }

        /** Records that the last decision is about to be taken back. */
        public void undo() throws IOException { write(StandardOpenOption.APPEND, object("undo", true)); }

        private void write(StandardOpenOption how, Object line) throws IOException {
            Files.write(path, strictly(Json.write(line) + "\n"), how);
        }
    }

    /** A JSON object from names and values in turn. Unlike {@code Map.of}, it keeps their order. */
    public static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (int at = 0; at < namesAndValues.length; at += 2) {
            members.put((String) namesAndValues[at], namesAndValues[at + 1]);
        }
        return members;
    }

    /**
     * Speaks the protocol until the input closes. What the game prints becomes its log. Under
     * {@code quiver debug}, requests come from the file that QUIVER_REQUESTS names.
     */
    public static void serve(Supplier<? extends Engine> newGame) throws IOException {
        String file = variable("QUIVER_REQUESTS");
        String replyFile = file == null ? null : variable("QUIVER_REPLIES");
        Quiver server = new Quiver(newGame, file == null ? null : variable("QUIVER_STOP"));
        InputStream input = file == null ? System.in : new FileInputStream(file);
        if (file == null) {
            System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, "UTF-8"));
            System.setOut(System.err);
            System.setIn(new ByteArrayInputStream(new byte[0]));
        }
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(input, UTF_8));
                OutputStream replies =
                        replyFile == null ? new FileOutputStream(FileDescriptor.out) : new FileOutputStream(replyFile)) {
            for (String line; (line = requests.readLine()) != null; ) {
                if (!line.trim().isEmpty()) replies.write(server.reply(line));
            }
        }
    }

    /** Java code cannot ask a debugger to stop, so put a breakpoint here. The step comes next. */
    private static void beforeStep() {}

    private final Supplier<? extends Engine> newGame;
    private final String stop;
    private Engine game;
    private int stepNumber;

    private Quiver(Supplier<? extends Engine> newGame, String stop) {
        this.newGame = newGame;
        this.stop = stop;
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? null : value;
    }

    private Engine game() {
        if (game == null) throw new IllegalStateException("no game is in progress: start or load one");
        return game;
    }

    private byte[] reply(String line) {
        Object rejection;
        try {
            return strictly("@quiver " + Json.write(answer(Json.parse(line))) + "\n");
        } catch (Refused refusal) {
            rejection = object("refused", refusal.getMessage());
        } catch (Throwable error) {
            error.printStackTrace();
            rejection = object("error", describe(error));
        }
        return ("@quiver " + Json.write(rejection) + "\n").getBytes(UTF_8);
    }

    private Map<String, Object> answer(Json request) throws Exception {
        List<Json> rolls = request.has("rolls") ? request.get("rolls").items() : Collections.emptyList();
        Step step = new Step(rolls.stream().mapToInt(Quiver::face).toArray());
        switch (request.get("op").asString()) {
            case "hello":
                return hello();
            case "start":
            case "load":
                begin(request, step);
                return observe(step);
            case "apply":
                reach(stepNumber + 1);
                game().apply(request.get("decision"), step);
                return observe(step);
            case "undo":
                reach(stepNumber + 1);
                game().undo();
                return observe(step);
            case "save":
                if (!request.has("file")) return withSave(object(), game().save());
                game().saveFile(Paths.get(request.get("file").asString()));
                return object();
            case "suggest":
                return present(object("decision", game().suggest(seed(request))));
            case "picture":
                String picture = game().picture();
                return object(picture.trim().endsWith("</svg>") ? "svg" : "text", picture);
            case "mirror":
                for (String what : Arrays.asList("setup", "save", "decision", "observation")) {
                    if (!request.has(what)) continue;
                    return object(what, (game == null ? newGame.get() : game).mirror(what, request.get(what)));
                }
                throw new IllegalArgumentException("mirror needs setup, save, decision or observation");
            default:
                throw new IllegalArgumentException("unknown op " + request.get("op"));
        }
    }

    private static int face(Json roll) { return roll.toString().matches("[0-9]{1,9}") ? roll.asInt() : 0; }

    private static long seed(Json request) { return request.has("seed") ? request.get("seed").asLong() : 1; }

    private Map<String, Object> hello() throws NoSuchMethodException {
        Engine engine = newGame.get();
        Set<String> can = new TreeSet<>();
        if (overrides(engine, "save")) can.add("save");
        if (overrides(engine, "saveFile", Path.class)) can.addAll(Arrays.asList("save", "files"));
        if (overrides(engine, "undo")) can.add("undo");
        if (overrides(engine, "suggest", long.class)) can.add("suggest");
        if (overrides(engine, "picture")) can.add("picture");
        if (overrides(engine, "mirror", String.class, Json.class)) can.add("mirror");
        if (overrides(engine, "takeSeat", String.class)) can.add("seats");
        if (engine.rolls()) can.add("rolls");
        return present(object("protocol", 1, "name", engine.name(), "version", engine.version(), "can", can,
                "phases", engine.phases(), "marks", engine.marks()));
    }

    private static boolean overrides(Engine engine, String method, Class<?>... parameters)
            throws NoSuchMethodException {
        return engine.getClass().getMethod(method, parameters).getDeclaringClass() != Engine.class;
    }

    private void begin(Json request, Step step) throws Exception {
        game = null;
        Engine next = newGame.get();
        reach(0);
        if (request.get("op").asString().equals("start")) {
            next.start(request.has("setup") ? request.get("setup") : Json.parse("{}"), seed(request), step);
        } else if (request.has("file")) {
            next.loadFile(Paths.get(request.get("file").asString()));
        } else if (request.has("save_base64")) {
            next.load(Base64.getDecoder().decode(request.get("save_base64").asString()));
        } else {
            next.load(strictly(request.get("save").asString()));
        }
        if (request.has("seat")) next.takeSeat(request.get("seat").asString());
        game = next;
    }

    private void reach(int step) throws IOException {
        stepNumber = step;
        if (!String.valueOf(step).equals(stop)) return;
        boolean hasDebugger = ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("jdwp");
        if (!hasDebugger || variable("QUIVER_WAIT") != null) {
            String process = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
            System.err.println("Process " + process + " is waiting before step " + step
                    + ". Attach a debugger, then press Enter.");
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        }
        beforeStep();
    }

    private Map<String, Object> observe(Step step) throws Exception {
        Map<String, Object> members = new LinkedHashMap<>(game().observe().members);
        if (!step.rolls.isEmpty()) members.put("rolls", step.rolls);
        if (!step.marks.isEmpty()) members.put("marks", step.marks);
        return present(members);
    }

    private static Map<String, Object> present(Map<String, Object> members) {
        members.values().removeIf(Objects::isNull);
        return members;
    }

    private static Map<String, Object> withSave(Map<String, Object> members, byte[] save) {
        try {
            members.put("save", UTF_8.newDecoder().decode(ByteBuffer.wrap(save)).toString());
        } catch (CharacterCodingException notText) {
            members.put("save_base64", Base64.getEncoder().encodeToString(save));
        }
        return members;
    }

    /** Unlike getBytes, which would write half a character as "?" and so hide a difference. */
    private static byte[] strictly(String text) throws CharacterCodingException {
        ByteBuffer bytes = UTF_8.newEncoder().encode(CharBuffer.wrap(text.toCharArray()));
        return Arrays.copyOf(bytes.array(), bytes.limit());
    }

    /** Names the error and the last place in the game's own code that it passed through. */
    private static String describe(Throwable error) {
        String place = Arrays.stream(error.getStackTrace())
                .filter(frame -> !isOfTheRuntime(frame.getClassName()))
                .filter(frame -> !frame.getClassName().startsWith(Quiver.class.getName()))
                .filter(frame -> frame.getLineNumber() > 0)
                .map(frame -> " at " + frame.getFileName() + ":" + frame.getLineNumber())
                .findFirst().orElse("");
        return error.getClass().getSimpleName() + (error.getMessage() == null ? "" : ": " + error.getMessage()) + place;
    }

    private static boolean isOfTheRuntime(String type) { return type.matches("(javax?|jdk|sun)\\..*"); }

    /**
     * A JSON value that was read. Numbers keep their digits. Asking for a value of the wrong kind
     * throws, which is an error and not a refusal: a misspelt refuse line must not pass.
     */
    public static final class Json {
        private static final Json NULL = new Json(null);
        private static final int DEEPEST = 120;

        /** Null, a Boolean, a String, a BigDecimal, or a List or Map of Json. */
        private final Object content;

        private Json(Object content) { this.content = content; }

        public boolean isNull() { return content == null; }
        public boolean isString() { return content instanceof String; }
        public boolean isNumber() { return content instanceof BigDecimal; }
        public boolean isList() { return content instanceof List; }
        public boolean isObject() { return content instanceof Map; }

        /** Whether this is an object with such a member, and that is not null. */
        public boolean has(String name) { return isObject() && !get(name).isNull(); }

        /** An object's member. One that is absent is JSON's null. */
        public Json get(String name) { return members().getOrDefault(name, NULL); }

        public Json get(int index) { return items().get(index); }

        @SuppressWarnings("unchecked")
        public List<Json> items() { return as(List.class, "a list"); }

        @SuppressWarnings("unchecked")
        public Map<String, Json> members() { return as(Map.class, "an object"); }

        public String asString() { return as(String.class, "text"); }
        public boolean asBoolean() { return as(Boolean.class, "true or false"); }
        public BigDecimal asDecimal() { return as(BigDecimal.class, "a number"); }
        public int asInt() { return asDecimal().intValueExact(); }
        public long asLong() { return asDecimal().longValueExact(); }
        public double asDouble() { return Double.parseDouble(asDecimal().toString()); }

        /** The value as JSON. */
        @Override
        public String toString() { return write(this); }

        private <T> T as(Class<T> type, String kind) {
            if (type.isInstance(content)) return type.cast(content);
            throw new IllegalArgumentException(String.format("%.80s is not %s", this, kind));
        }

        public static Json parse(String text) {
            Reader reader = new Reader(text);
            Json value = reader.read(0);
            reader.skipSpace();
            if (reader.at < text.length()) throw reader.fault();
            return value;
        }

        /**
         * Writes numbers, text, enums (by name), optionals, maps, collections and arrays. Any other
         * object is written as its fields, private ones too, but for the transient. NaN and infinity
         * throw: as null they would all compare equal.
         */
        public static String write(Object value) { return append(new StringBuilder(), value, 0).toString(); }

        private static StringBuilder append(StringBuilder json, Object value, int depth) {
            if (value instanceof Optional) value = ((Optional<?>) value).orElse(null);
            if (value instanceof Json) value = ((Json) value).content;
            if (isText(value)) return quote(json, text(value));
            if (value instanceof Double || value instanceof Float) return json.append(fraction((Number) value));
            if (value == null || value instanceof Boolean || isExactNumber(value)) return json.append(value);
            if (depth > DEEPEST) {
                throw new IllegalArgumentException(
                        "a " + value.getClass().getSimpleName() + " is nested too deeply for JSON. Does it hold itself?");
            }
            if (value.getClass().isArray()) {
                json.append('[');
                for (int at = 0; at < Array.getLength(value); at++) {
                    append(json.append(at > 0 ? "," : ""), Array.get(value, at), depth + 1);
                }
                return json.append(']');
            }
            List<String> parts = new ArrayList<>();
            if (value instanceof Iterable && !(value instanceof Path)) {
                for (Object item : (Iterable<?>) value) parts.add(append(new StringBuilder(), item, depth + 1).toString());
                if (value instanceof Set && !keepsOrder((Set<?>) value)) Collections.sort(parts);
                return json.append('[').append(String.join(",", parts)).append(']');
            }
            Map<?, ?> members = value instanceof Map ? (Map<?, ?>) value : fields(value);
            members.forEach((key, member) -> {
                StringBuilder part = quote(new StringBuilder(), isText(key) ? text(key) : write(key));
                parts.add(append(part.append(':'), member, depth + 1).toString());
            });
            if (!(members instanceof LinkedHashMap)) Collections.sort(parts);
            return json.append('{').append(String.join(",", parts)).append('}');
        }

        /** The order of any other set may change from run to run. */
        private static boolean keepsOrder(Collection<?> set) {
            return set instanceof SortedSet || set instanceof LinkedHashSet || set instanceof EnumSet;
        }

        private static boolean isText(Object value) {
            return value instanceof CharSequence || value instanceof Character || value instanceof Enum
                    || value instanceof UUID;
        }

        private static String text(Object value) {
            return value instanceof Enum ? ((Enum<?>) value).name() : value.toString();
        }

        private static boolean isExactNumber(Object value) {
            return value instanceof Integer || value instanceof Long || value instanceof Short || value instanceof Byte
                    || value instanceof BigInteger || value instanceof BigDecimal;
        }

        private static final ClassValue<List<Field>> FIELDS = new ClassValue<List<Field>>() {
            @Override
            protected List<Field> computeValue(Class<?> type) {
                if (isOfTheRuntime(type.getName())) {
                    throw new IllegalArgumentException(
                            "a " + type.getSimpleName() + " is not a JSON value: report numbers or text");
                }
                Class<?> parent = type.getSuperclass();
                boolean inherits = parent != Object.class && !parent.getName().equals("java.lang.Record");
                List<Field> fields = new ArrayList<>(inherits ? get(parent) : Collections.emptyList());
                for (Field field : type.getDeclaredFields()) {
                    if (field.isSynthetic() || (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) != 0) continue;
                    field.setAccessible(true);
                    fields.add(field);
                }
                return fields;
            }
        };

        private static Map<String, Object> fields(Object value) {
            Map<String, Object> members = new LinkedHashMap<>();
            try {
                for (Field field : FIELDS.get(value.getClass())) {
                    // A field that hides its parent's must not take its place.
                    boolean taken = members.containsKey(field.getName());
                    String prefix = taken ? field.getDeclaringClass().getSimpleName() + "." : "";
                    members.put(prefix + field.getName(), field.get(value));
                }
            } catch (IllegalAccessException error) {
                throw new IllegalStateException(error);
            }
            return members;
        }

        /** The fewest digits that read back as the same number. What toString gives changed in Java 19. */
        private static String fraction(Number value) {
            double number = value.doubleValue();
            if (!Double.isFinite(number)) {
                throw new IllegalArgumentException(value + " is not a JSON number: report it as null or as text");
            }
            for (int digits = value instanceof Float ? 6 : 15; ; digits++) {
                BigDecimal rounded = new BigDecimal(number, new MathContext(digits, RoundingMode.HALF_EVEN));
                String text = (rounded.scale() > 0 ? rounded.stripTrailingZeros() : rounded).toString();
                if ((value instanceof Float ? Float.parseFloat(text) : Double.parseDouble(text)) == number) return text;
            }
        }

        private static StringBuilder quote(StringBuilder json, String text) {
            json.append('"');
            for (int at = 0; at < text.length(); at++) {
                char letter = text.charAt(at);
                if (letter < ' ') json.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
                else if (letter == '"' || letter == '\\') json.append('\\').append(letter);
                else json.append(letter);
            }
            return json.append('"');
        }
    }

    private static final class Reader {
        private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][+-]?[0-9]+)?");
        private final String text;
        private int at;

        Reader(String text) { this.text = text; }

        RuntimeException fault() { return new IllegalArgumentException("this is not JSON, at character " + at); }

        void skipSpace() {
            while (at < text.length() && " \t\r\n".indexOf(text.charAt(at)) >= 0) at++;
        }

        Json read(int depth) {
            if (depth > Json.DEEPEST + 1) throw fault();
            if (take("\"")) return new Json(readText());
            if (take("null")) return Json.NULL;
            if (take("true")) return new Json(true);
            if (take("false")) return new Json(false);
            if (take("[")) {
                List<Json> items = new ArrayList<>();
                readParts("]", () -> items.add(read(depth + 1)));
                return new Json(items);
            }
            if (take("{")) {
                Map<String, Json> members = new LinkedHashMap<>();
                readParts("}", () -> members.put(readName(), read(depth + 1)));
                return new Json(members);
            }
            Matcher number = NUMBER.matcher(text).region(at, text.length());
            if (!number.lookingAt()) throw fault();
            at = number.end();
            return new Json(new BigDecimal(number.group()));
        }

        private boolean take(String word) {
            skipSpace();
            if (!text.startsWith(word, at)) return false;
            at += word.length();
            return true;
        }

        private void expect(String word) {
            if (!take(word)) throw fault();
        }

        private char next() {
            if (at == text.length()) throw fault();
            return text.charAt(at++);
        }

        private void readParts(String closer, Runnable readPart) {
            if (take(closer)) return;
            do readPart.run(); while (take(","));
            expect(closer);
        }

        private String readName() {
            expect("\"");
            String name = readText();
            expect(":");
            return name;
        }

        private String readText() {
            StringBuilder read = new StringBuilder();
            for (char letter; (letter = next()) != '"'; ) read.append(letter == '\\' ? readEscape() : letter);
            return read.toString();
        }

        private char readEscape() {
            char letter = next();
            if (letter == 'u') return (char) Integer.parseInt(new String(new char[] {next(), next(), next(), next()}), 16);
            int known = "\"\\/bfnrt".indexOf(letter);
            if (known < 0) throw fault();
            return "\"\\/\b\f\n\r\t".charAt(known);
        }
    }
}
