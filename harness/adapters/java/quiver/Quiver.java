// Connects a Java game to Quiver, the regression harness for turn-based games.
//
// Extend Quiver.Engine, and call Quiver.serve. Call Quiver.ask wherever the game would wait for the
// player. A beta build can also keep a Quiver.Journal.
// This file needs only Java 8, so it brings its own JSON. It may be copied into a project
// (MIT OR Apache-2.0).

package quiver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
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
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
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

    /** Unwinds a game that Quiver has finished with. A game that catches it must throw it again. */
    public static final class Abandoned extends Error {
        private static final long serialVersionUID = 1;

        private Abandoned() { super("Quiver has finished with this game", null, false, false); }
    }

    /** Leaves a field out of the state. */
    @Retention(RetentionPolicy.RUNTIME)
    @Target(ElementType.FIELD)
    public @interface QuiverIgnore {}

    /** A position. {@link Json#write} says what may stand for a JSON value. */
    public static final class Observation {
        private final Map<String, Object> members;

        /** The state is everything that matters; null if Quiver reads it from saves. */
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
        private int[] faces;
        private String[] purposes;
        private boolean[] used, lent;
        private final List<Object> rolls = new ArrayList<>();
        private final Set<String> marks = new LinkedHashSet<>();

        public Step(int... rolls) { begin(rolls, new String[0]); }

        private void begin(int[] faces, String[] purposes) {
            this.faces = faces;
            this.purposes = Arrays.copyOf(purposes, faces.length);
            used = new boolean[faces.length];
            lent = new boolean[faces.length];
            rolls.clear();
            marks.clear();
        }

        /**
         * Reports a die that the game's generator drew, and returns the value to play. Always draw,
         * so that the generator advances the same way with and without stored rolls.
         */
        public int roll(String purpose, int sides, int drawn) {
            if (drawn < 1 || drawn > sides) {
                throw new IllegalArgumentException(
                        "the die for " + purpose + " drew " + drawn + ", but its faces must be 1 to " + sides);
            }
            int stored = storedFace(String.valueOf(purpose));
            int value = stored >= 1 && stored <= sides ? stored : drawn;
            rolls.add(object("for", purpose, "sides", sides, "value", value));
            return value;
        }

        /** The next face of this purpose or, if the play has none at all, the next in order. */
        private int storedFace(String purpose) {
            boolean known = Arrays.asList(purposes).contains(purpose);
            for (int at = 0; at < faces.length; at++) {
                if (used[at] || (known ? !purpose.equals(purposes[at]) : lent[at])) continue;
                used[at] = known;
                lent[at] = true;
                return faces[at];
            }
            return 0;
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
        public void apply(Json decision, Step step) throws Exception { throw lacks("apply or run"); }

        /**
         * Instead of apply: the game's own loop, which calls {@link Quiver#ask} and returns when the game
         * is over. It runs after start, load and undo. The step is always the one being played.
         */
        public void run(Step step) throws Exception { throw lacks("run"); }

        /** Reports the position. */
        public abstract Observation observe() throws Exception;

        /** Writes the game in its own save format, generator included. It may refuse. */
        public byte[] save() throws Exception { throw new Refused("this engine has no save"); }

        /** Resumes a game from what save wrote. */
        public void load(byte[] save) throws Exception { throw lacks("load"); }

        /** Instead of save, for a game that writes saves by name. */
        public void saveFile(Path path) throws Exception { Files.write(path, save()); }

        /** Instead of load, for a game that reads saves by name. */
        public void loadFile(Path path) throws Exception { load(Files.readAllBytes(path)); }

        /** Seeds the generator of a game just loaded, if its saves do not hold the generator. */
        public void reseed(long seed) throws Exception {}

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

        /** The same, for a game that seeds its generator anew after loading. */
        public static Journal load(Path path, String version, byte[] save, long seed) throws IOException {
            Map<String, Object> header = withSave(object("quiver", 2, "version", version), save);
            header.put("seed", seed);
            return new Journal(path, header);
        }

        /** Records a decision that is about to be applied. */
        public void decision(Object decision) throws IOException {
            write(StandardOpenOption.APPEND, object("decision", decision));
        }

        /** Records that the last decision is about to be taken back. */
        public void undo() throws IOException { write(StandardOpenOption.APPEND, object("undo", true)); }

        private void write(StandardOpenOption how, Object line) throws IOException {
            Files.write(path, strictly(Writer.plainly(line, "") + "\n"), how);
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
        InputStream input = file == null ? System.in : new FileInputStream(file);
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(input, UTF_8));
                OutputStream replies =
                        replyFile == null ? new FileOutputStream(FileDescriptor.out) : new FileOutputStream(replyFile)) {
            serving = new Quiver(newGame, requests, replies, file == null ? null : variable("QUIVER_STOP"));
            Thread.setDefaultUncaughtExceptionHandler((thread, error) -> serving.reject(error));
            if (file == null) claimStreams();
            serving.answerAll();
        } finally {
            Thread.setDefaultUncaughtExceptionHandler(null);
        }
    }

    /** Reports the position and returns the next decision. Call it anywhere in run or apply. */
    public static Json ask() { return ask(null, null); }

    /**
     * The same, with a phase and choices to take the place of the observation's phase and legal. Either
     * may be null. A decision that is not among the choices is refused for you.
     */
    public static Json ask(String phase, Iterable<?> choices) {
        try {
            return playing().question(phase, choices);
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Refuses the last decision without leaving the game's loop, which then asks again. */
    public static void refuse(String why) { playing().reject(new Refused(why)); }

    /** Java code cannot ask a debugger to stop, so put a breakpoint here. The step comes next. */
    private static void beforeStep() {}

    private static final int ASKS_WHILE_LEAVING = 100;
    private static Quiver serving;

    private final Supplier<? extends Engine> newGame;
    private final BufferedReader requests;
    private final OutputStream replies;
    private final String stop;
    private final Step step = new Step();
    /** The next reply, whatever the game goes on to do. */
    private final AtomicReference<Throwable> rejection = new AtomicReference<>();
    private Engine game;
    private int stepNumber;
    private boolean mayAsk;
    /** How often the game has been told to leave, and the request that waits until it has. */
    private int leaving;
    private String putBack;

    private Quiver(Supplier<? extends Engine> newGame, BufferedReader requests, OutputStream replies, String stop) {
        this.newGame = newGame;
        this.requests = requests;
        this.replies = replies;
        this.stop = stop;
    }

    private static Quiver playing() {
        if (serving != null && serving.mayAsk) return serving;
        throw new IllegalStateException("ask and refuse belong in run or apply, under serve");
    }

    private static void claimStreams() throws IOException {
        System.setErr(new PrintStream(new FileOutputStream(FileDescriptor.err), true, "UTF-8"));
        System.setOut(System.err);
        System.setIn(new InputStream() {
            @Override
            public int read() {
                throw serving.reject(
                        new IllegalStateException("the game read standard input, where nobody types: call ask instead"));
            }
        });
    }

    private <T extends Throwable> T reject(T error) {
        rejection.compareAndSet(null, error);
        return error;
    }

    private void answerAll() throws IOException {
        for (String next; (next = putBack != null ? putBack : nextRequest()) != null; ) {
            String line = next;
            putBack = null;
            leaving = 0;
            reply(() -> answer(Json.parse(line)));
        }
    }

    private String nextRequest() throws IOException {
        String line;
        do line = requests.readLine(); while (line != null && line.trim().isEmpty());
        return line;
    }

    private Json question(String phase, Iterable<?> choices) throws IOException {
        if (leaving > 0) throw leave();
        Json legal = choices == null ? null : Json.parse(Writer.plainly(choices, "/legal"));
        Json request;
        mayAsk = false;
        try {
            reply(() -> observe(present(object("phase", phase, "legal", legal))));
            request = nextDecision(legal);
        } finally {
            mayAsk = true;
        }
        beginStep(request);
        return request.get("decision");
    }

    private Json nextDecision(Json legal) throws IOException {
        Json[] decided = {null};
        for (String next; decided[0] == null && putBack == null && (next = nextRequest()) != null; ) {
            String line = next;
            reply(() -> {
                Json request = Json.parse(line);
                String op = request.get("op").asString();
                if (op.matches("start|load|undo")) putBack = line;
                else if (!op.equals("apply")) return answer(request);
                else if (legal == null || legal.items().stream().anyMatch(request.get("decision")::same)) decided[0] = request;
                else throw new Refused("that is not one of the choices");
                return null;
            });
        }
        if (decided[0] == null) throw leave();
        return decided[0];
    }

    private Abandoned leave() {
        if (leaving++ >= ASKS_WHILE_LEAVING) {
            if (putBack != null) System.err.println("the game keeps asking: let Abandoned pass, or set fresh_process = true");
            System.exit(putBack == null ? 0 : 1);
        }
        return new Abandoned();
    }

    private static String variable(String name) {
        String value = System.getenv(name);
        return value == null || value.isEmpty() ? null : value;
    }

    private Engine game() {
        if (game == null) throw new IllegalStateException("no game is in progress: start or load one");
        return game;
    }

    /** Sends what the function returns, unless that is null, or what it throws. */
    private void reply(Callable<Map<String, Object>> answer) throws IOException {
        byte[] reply = null;
        try {
            Map<String, Object> members = answer.call();
            if (members == null) return;
            reply = strictly("@quiver " + Writer.plainly(members, "") + "\n");
        } catch (Throwable error) {
            reject(error);
        }
        Throwable failure = rejection.getAndSet(null);
        if (leaving > 0) return;
        if (failure != null) reply = ("@quiver " + Writer.plainly(rejectionFor(failure), "") + "\n").getBytes(UTF_8);
        replies.write(reply);
    }

    private static Object rejectionFor(Throwable error) {
        if (error instanceof Refused) return object("refused", error.getMessage());
        error.printStackTrace();
        return object("error", describe(error));
    }

    private Map<String, Object> answer(Json request) throws Exception {
        switch (request.get("op").asString()) {
            case "hello":
                return hello();
            case "start":
            case "load":
                begin(request);
                run();
                return observe(null);
            case "apply":
                apply(request);
                return observe(null);
            case "undo":
                beginStep(request);
                game().undo();
                run();
                return observe(null);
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
        Engine engine = game == null ? newGame.get() : game;
        Set<String> can = new TreeSet<>();
        if (overrides(engine, "saveFile", Path.class) || overrides(engine, "loadFile", Path.class)) can.add("files");
        if (!can.isEmpty() || overrides(engine, "save") || overrides(engine, "load", byte[].class)) can.add("save");
        if (overrides(engine, "undo")) can.add("undo");
        if (overrides(engine, "suggest", long.class)) can.add("suggest");
        if (overrides(engine, "picture")) can.add("picture");
        if (overrides(engine, "mirror", String.class, Json.class)) can.add("mirror");
        if (overrides(engine, "takeSeat", String.class)) can.add("seats");
        if (overrides(engine, "reseed", long.class)) can.add("reseed");
        if (engine.rolls()) can.add("rolls");
        return present(object("protocol", 1, "name", engine.name(), "version", engine.version(), "can", can,
                "phases", engine.phases(), "marks", engine.marks()));
    }

    private static boolean overrides(Engine engine, String method, Class<?>... parameters)
            throws NoSuchMethodException {
        return engine.getClass().getMethod(method, parameters).getDeclaringClass() != Engine.class;
    }

    private void begin(Json request) throws Exception {
        game = null;
        Engine next = newGame.get();
        beginStep(request);
        boolean starts = request.get("op").asString().equals("start");
        if (starts) {
            next.start(request.has("setup") ? request.get("setup") : Json.parse("{}"), seed(request), step);
        } else if (request.has("file")) {
            next.loadFile(Paths.get(request.get("file").asString()));
        } else if (request.has("save_base64")) {
            next.load(Base64.getDecoder().decode(request.get("save_base64").asString()));
        } else {
            next.load(strictly(request.get("save").asString()));
        }
        if (!starts && request.has("seed")) next.reseed(seed(request));
        if (request.has("seat")) next.takeSeat(request.get("seat").asString());
        game = next;
    }

    private void apply(Json request) throws Exception {
        if (overrides(game(), "run", Step.class)) throw new Refused("the game is over");
        beginStep(request);
        mayAsk = true;
        try {
            game.apply(request.get("decision"), step);
        } finally {
            mayAsk = false;
        }
    }

    /** Runs the game's own loop, if it has one. A loop that fails takes its game with it. */
    private void run() throws Exception {
        if (!overrides(game, "run", Step.class)) return;
        mayAsk = true;
        try {
            game.run(step);
        } catch (Exception | Error error) {
            if (leaving == 0) game = null;
            throw error;
        } finally {
            mayAsk = false;
        }
    }

    private static List<Json> listed(Json request, String name) {
        return request.has(name) ? request.get(name).items() : Collections.emptyList();
    }

    private void beginStep(Json request) throws IOException {
        step.begin(listed(request, "rolls").stream().mapToInt(Quiver::face).toArray(),
                listed(request, "rolls_for").stream().map(Json::asString).toArray(String[]::new));
        String op = request.get("op").asString();
        stepNumber = op.equals("start") || op.equals("load") ? 0 : stepNumber + 1;
        if (!String.valueOf(stepNumber).equals(stop)) return;
        boolean hasDebugger = ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("jdwp");
        if (!hasDebugger || variable("QUIVER_WAIT") != null) {
            String process = ManagementFactory.getRuntimeMXBean().getName().split("@")[0];
            System.err.println("Process " + process + " is waiting before step " + stepNumber
                    + ". Attach a debugger, then press Enter.");
            new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
        }
        beforeStep();
    }

    private Map<String, Object> observe(Map<String, Object> question) throws Exception {
        if (rejection.get() != null || leaving > 0) return object();
        Map<String, Object> members = new LinkedHashMap<>(game().observe().members);
        members.computeIfPresent("state", (name, state) -> new Written(Writer.wholly(state, "/state")));
        if (question != null) members.putAll(question);
        else if (overrides(game(), "run", Step.class)) members.putIfAbsent("result", "over");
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
        public String toString() { return Writer.plainly(this, ""); }

        private boolean same(Json other) {
            if (isNumber() && other.isNumber()) return asDecimal().compareTo(other.asDecimal()) == 0;
            if (isObject() && other.isObject()) {
                return members().keySet().equals(other.members().keySet())
                        && members().keySet().stream().allMatch(name -> get(name).same(other.get(name)));
            }
            if (!isList() || !other.isList()) return Objects.equals(content, other.content);
            boolean same = items().size() == other.items().size();
            for (int at = 0; same && at < items().size(); at++) same = get(at).same(other.get(at));
            return same;
        }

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
         * Writes a value as a state is written: numbers, text, enums (by name), optionals, maps,
         * collections and arrays as you would expect, and any other object as all its fields but the
         * transient. The member $type names its class, where another could stand in its place, and
         * $statics holds the static fields that can change. An object that was written elsewhere is
         * {"$ref":PATH}. What cannot be written throws, with its path.
         */
        public static String write(Object value) { return Writer.wholly(value, ""); }

        /** Leaves out these fields of a class or, if none is named, every field of that type. */
        public static void skip(Class<?> type, String... fields) { Shape.skip(type, fields); }

        /** Adds all the static fields of these classes, final ones too, to every state. */
        public static void includeStatics(Class<?>... types) { Writer.INCLUDED.addAll(Arrays.asList(types)); }
    }

    /** Text that is JSON already. */
    private static final class Written {
        final String text;

        Written(String text) { this.text = text; }
    }

    /** The fields of a class that belong in a state. */
    private static final class Shape {
        private static final Pattern IGNORING = Pattern.compile("QuiverIgnore|JsonIgnore|JsonbTransient|XmlTransient");
        private static final Pattern FOREIGN = Pattern.compile("(javax?|jdk|sun|javafx|android)\\..*");
        private static final Pattern LOGGING =
                Pattern.compile("(java\\.util\\.logging|org\\.slf4j|org\\.apache\\.(commons\\.)?log\\w+|ch\\.qos)\\..*");
        private static final Map<Class<?>, Shape> KNOWN = new ConcurrentHashMap<>();
        private static final Set<Field> SKIPPED_FIELDS = new HashSet<>();
        private static final Set<Class<?>> SKIPPED_TYPES = new HashSet<>();

        /** The game's classes in its chain, from the base down. */
        final List<Class<?>> classes = new ArrayList<>();
        final Map<String, Field> fields = new LinkedHashMap<>();
        final List<Field> statics = new ArrayList<>();
        /** A class of Java's in its chain whose fields cannot be reported. */
        final Class<?> closed;
        final boolean isCollection, holdsOnlyItems, isForeign, isFlat, hasIdentity, hasSiblings;

        static Shape of(Class<?> type) { return KNOWN.computeIfAbsent(type, Shape::new); }

        private Shape(Class<?> type) {
            Class<?> rest = type;
            for (; rest != null && !rest.isArray() && !isOfTheRuntime(rest.getName()); rest = rest.getSuperclass()) {
                classes.add(0, rest);
            }
            isCollection = isCollection(type);
            boolean inheritsItems = rest != null && isCollection(rest);
            boolean inheritsNothing = rest == null || rest == Object.class || rest.getName().equals("java.lang.Record");
            closed = inheritsItems || inheritsNothing && !classes.isEmpty() ? null : rest;
            isForeign = !isCollection && !isScalar(type) && type != Optional.class && FOREIGN.matcher(type.getName()).matches();
            for (Class<?> own : classes) {
                for (Field field : own.getDeclaredFields()) add(field, own == type);
            }
            boolean keepsItems = fields.size() == 1 && !inheritsItems && isCollection(fields.values().iterator().next().getType());
            holdsOnlyItems = isCollection && (fields.isEmpty() || keepsItems);
            isFlat = !isCollection && fields.values().stream().allMatch(field -> isScalar(field.getType()));
            boolean isConstant = isFlat && fields.values().stream().allMatch(field -> Modifier.isFinal(field.getModifiers()));
            hasIdentity = !classes.isEmpty() && !isConstant && !isScalar(type) && type != Json.class;
            hasSiblings = classes.size() > 1 || Arrays.stream(type.getInterfaces()).anyMatch(one -> !isOfTheRuntime(one.getName()));
        }

        private void add(Field field, boolean isOwn) {
            if (field.isSynthetic() || Modifier.isTransient(field.getModifiers()) || isIgnored(field)) return;
            field.setAccessible(true);
            // A field that hides its parent's must not take its place.
            String prefix = fields.containsKey(field.getName()) ? field.getDeclaringClass().getSimpleName() + "." : "";
            if (!Modifier.isStatic(field.getModifiers())) fields.put(prefix + field.getName(), field);
            else if (isOwn) statics.add(field);
        }

        static void skip(Class<?> type, String[] names) {
            if (names.length == 0) SKIPPED_TYPES.add(type);
            for (String name : names) {
                SKIPPED_FIELDS.add(of(type).classes.stream().flatMap(own -> Arrays.stream(own.getDeclaredFields()))
                        .filter(field -> field.getName().equals(name)).reduce((hidden, hiding) -> hiding)
                        .orElseThrow(() -> new IllegalArgumentException(type.getSimpleName() + " has no field called " + name)));
            }
            KNOWN.clear();
        }

        private static boolean isIgnored(Field field) {
            if (LOGGING.matcher(field.getType().getName()).matches()) return true;
            if (SKIPPED_FIELDS.contains(field) || SKIPPED_TYPES.stream().anyMatch(type -> type.isAssignableFrom(field.getType()))) {
                return true;
            }
            for (Annotation mark : field.getAnnotations()) {
                // Jackson's can be switched off, as @JsonIgnore(false).
                boolean ignores = IGNORING.matcher(mark.annotationType().getSimpleName()).matches();
                if (ignores && !mark.toString().endsWith("false)")) return true;
            }
            return false;
        }

        private static boolean isCollection(Class<?> type) {
            boolean isIterable = Iterable.class.isAssignableFrom(type) && !Path.class.isAssignableFrom(type);
            return isIterable || type.isArray() || Map.class.isAssignableFrom(type);
        }

        private static boolean isScalar(Class<?> type) {
            return type.isPrimitive() || Enum.class.isAssignableFrom(type) || CharSequence.class.isAssignableFrom(type)
                    || type.getName().matches("java\\.(lang\\.(Boolean|Character|Byte|Short|Integer|Long|Float|Double)|math\\.Big.*|util\\.UUID)");
        }
    }

    private static final class Node {
        final Node parent;
        final String name;
        final int depth;
        Object value;
        /** What the game declared it to be; null where that is not known. */
        Type declared;
        /** Whether it is held by a static field that nobody asked for, where what is not the game's is left out. */
        boolean loose;
        boolean isList;
        /** Once expanded, it has one of these. */
        String text;
        List<Node> parts;

        Node(Node parent, String name, Object value) {
            this.parent = parent;
            this.name = name;
            this.value = value;
            depth = parent == null ? 0 : parent.depth + 1;
            loose = parent != null && parent.loose;
            if (parent != null) parent.parts.add(this);
        }

        Node group(String name) {
            Node group = new Node(this, name, null);
            group.parts = new ArrayList<>();
            return group;
        }

        boolean isItem() { return parent != null && (parent.isList || parent.value instanceof Map); }

        String nextIndex() { return String.valueOf(parts.size()); }

        String path() { return parent == null ? name : parent.path() + "/" + name.replace("~", "~0").replace("/", "~1"); }

        RuntimeException fault(String problem) {
            return new IllegalArgumentException((path().isEmpty() ? "the value" : path()) + " " + problem);
        }
    }

    /** Writes an object graph breadth first, so that a shared object stands as near the top as it can. */
    private static final class Writer {
        private static final int DEEPEST_SKETCH = 4;
        static final Set<Class<?>> INCLUDED = new HashSet<>();

        private final Queue<Node> waiting = new ArrayDeque<>();
        private final Map<Object, Node> homes = new IdentityHashMap<>();
        private final Set<Class<?>> met = new HashSet<>();
        /** A decision is the value that the game is given, so only a state gains members and references. */
        private final boolean isState;
        /** A sketch stops at this depth. */
        private final int limit;

        private Writer(boolean isState, int limit) {
            this.isState = isState;
            this.limit = limit;
        }

        static String plainly(Object value, String path) {
            return asText(new Writer(false, Integer.MAX_VALUE).walk(new Node(null, path, value)));
        }

        static String wholly(Object value, String path) {
            Writer writer = new Writer(true, Integer.MAX_VALUE);
            Node root = writer.walk(new Node(null, path, value));
            if (!path.isEmpty() || root.parts != null && !root.isList) writer.addStatics(root);
            return asText(root);
        }

        private Node walk(Node root) {
            waiting.add(root);
            drain();
            return root;
        }

        /** A collection is no level of its own, and its items go first: a unit stays in its list when it is selected. */
        private void drain() {
            while (!waiting.isEmpty()) {
                List<Node> items = new ArrayList<>(), fields = new ArrayList<>();
                for (Node node; (node = waiting.poll()) != null; ) {
                    if (node.value != null && Shape.isCollection(node.value.getClass())) expand(node);
                    else (node.isItem() ? items : fields).add(node);
                }
                // The adapter's own objects are maps too, and hold the game's collections.
                items.sort(Comparator.comparingInt(item -> -item.depth));
                items.forEach(this::expand);
                fields.forEach(this::expand);
            }
        }

        private void add(Node parent, String name, Object value, Type declared) {
            Node node = new Node(parent, name, value);
            node.declared = declared;
            waiting.add(node);
        }

        private void expand(Node node) {
            if (node.value instanceof Optional) {
                node.value = ((Optional<?>) node.value).orElse(null);
                node.declared = itemType(node.declared);
            }
            if (node.value instanceof Json) node.value = isState ? new Written(node.value.toString()) : ((Json) node.value).content;
            Object value = node.value;
            if ((node.text = scalar(value, node)) != null) return;
            Shape shape = Shape.of(value.getClass());
            if (node.depth >= limit || node.loose && shape.isForeign) node.text = "null";
            else if (homes.containsKey(value)) node.text = "{\"$ref\":" + quote(new StringBuilder(), homes.get(value).path()) + "}";
            if (node.text != null) return;
            check(node, shape);
            node.parts = new ArrayList<>();
            boolean isItsItems = isState ? shape.holdsOnlyItems : shape.isCollection;
            if (!isItsItems) addFields(node, shape);
            if (shape.isCollection) addItems(isItsItems ? node : node.group("$items"), value, itemType(node.declared));
            if (!isState) return;
            met.addAll(shape.classes);
            if (isItsItems ? node.parts.stream().anyMatch(Writer::hasIdentity) : shape.hasIdentity) homes.put(value, node);
        }

        private static boolean hasIdentity(Node node) { return node.value != null && Shape.of(node.value.getClass()).hasIdentity; }

        private static void check(Node node, Shape shape) {
            if (shape.closed != null) {
                throw node.fault("is a " + shape.closed.getSimpleName()
                        + ", which is not a JSON value: report numbers or text, or leave it out with Json.skip");
            }
            if (node.depth > Json.DEEPEST) throw node.fault("is nested too deeply for JSON");
            for (Node holder = node.parent; holder != null; holder = holder.parent) {
                if (holder.value == node.value) throw node.fault("holds itself: report an id");
            }
        }

        /** The last type argument, which for Java's own collections is that of the items or the values. */
        private static Type itemType(Type declared) {
            if (!(declared instanceof ParameterizedType)) return null;
            Type[] arguments = ((ParameterizedType) declared).getActualTypeArguments();
            return arguments[arguments.length - 1];
        }

        private void addFields(Node node, Shape shape) {
            Class<?> type = node.value.getClass();
            Type declared = node.declared instanceof ParameterizedType ? ((ParameterizedType) node.declared).getRawType() : node.declared;
            boolean inDoubt = declared instanceof Class ? declared != type : shape.hasSiblings;
            // An anonymous class has only a number, and a lambda an address, which change from build to build.
            if (isState && inDoubt && !type.isAnonymousClass() && !type.isSynthetic()) add(node, "$type", type.getSimpleName(), null);
            shape.fields.forEach((name, field) -> addField(node, name, field, node.value));
        }

        private void addField(Node node, String name, Field field, Object owner) {
            try {
                Object value = field.get(owner);
                boolean mayBeTheGames = value == null && field.getType() == Object.class;
                if (node.loose && !mayBeTheGames && Shape.of(value == null ? field.getType() : value.getClass()).isForeign) return;
                add(node, name, value, field.getGenericType());
            } catch (IllegalAccessException error) {
                throw new IllegalStateException(error);
            }
        }

        private void addItems(Node node, Object items, Type declared) {
            if (items instanceof Map) {
                addEntries(node, (Map<?, ?>) items, declared);
                return;
            }
            node.isList = true;
            List<Object> all = new ArrayList<>();
            Class<?> component = items.getClass().getComponentType();
            if (component == null) ((Iterable<?>) items).forEach(all::add);
            else for (int at = 0; at < Array.getLength(items); at++) all.add(Array.get(items, at));
            if (items instanceof Set && !keepsOrder((Set<?>) items)) sort(node, all, item -> item);
            for (Object item : all) add(node, node.nextIndex(), item, component == null || component == Object.class ? declared : component);
        }

        private void addEntries(Node node, Map<?, ?> map, Type declared) {
            List<Map.Entry<?, ?>> entries = new ArrayList<>();
            // Some maps hand out one entry again and again.
            map.forEach((key, value) -> entries.add(new AbstractMap.SimpleEntry<>(key, value)));
            if (!isState || map.keySet().stream().allMatch(Writer::isFlat)) {
                Function<Map.Entry<?, ?>, String> name =
                        entry -> isText(entry.getKey()) ? text(entry.getKey()) : plainly(entry.getKey(), node.path());
                if (!(map instanceof LinkedHashMap)) entries.sort(Comparator.comparing(name));
                for (Map.Entry<?, ?> entry : entries) add(node, name.apply(entry), entry.getValue(), declared);
                return;
            }
            node.isList = true;
            sort(node, entries, Map.Entry::getKey);
            for (Map.Entry<?, ?> entry : entries) {
                Node pair = node.group(node.nextIndex());
                add(pair, "key", entry.getKey(), null);
                add(pair, "value", entry.getValue(), declared);
            }
        }

        private static boolean isFlat(Object key) {
            if (key instanceof Collection) return ((Collection<?>) key).stream().allMatch(Writer::isFlat);
            return key == null || isText(key) || Shape.of(key.getClass()).isFlat;
        }

        /** By content, looking deeper only while two look alike, since an item may lead to the whole game. */
        private <T> void sort(Node node, List<T> items, Function<T, Object> key) {
            int deepest = Math.max(0, Math.min(DEEPEST_SKETCH, limit - node.depth - 1));
            Map<T, String> sketches = new IdentityHashMap<>();
            for (int depth = Math.min(1, deepest); depth <= deepest; depth++) {
                for (T item : items) {
                    Node root = new Node(null, node.path() + "/*", key.apply(item));
                    root.loose = node.loose;
                    sketches.put(item, asText(new Writer(true, depth).walk(root)));
                }
                if (new HashSet<>(sketches.values()).size() == items.size()) break;
            }
            items.sort(Comparator.comparing(sketches::get));
        }

        /** Last, so that a static refers to the state and not the state to a static. */
        private void addStatics(Node root) {
            boolean isObject = root.parts != null && !root.isList;
            if (root.parts == null) root.parts = new ArrayList<>();
            Node all = root.group("$statics");
            met.addAll(INCLUDED);
            for (Set<Class<?>> done = new HashSet<>(); done.size() < met.size(); drain()) {
                Class<?> type = met.stream().filter(one -> !done.contains(one)).min(Comparator.comparing(Class::getName)).get();
                done.add(type);
                boolean taken = all.parts.stream().anyMatch(other -> other.name.equals(type.getSimpleName()));
                Node group = all.group(taken ? type.getName() : type.getSimpleName());
                group.loose = !INCLUDED.contains(type);
                for (Field field : Shape.of(type).statics) {
                    if (!group.loose || !Modifier.isFinal(field.getModifiers())) addField(group, field.getName(), field, null);
                }
                if (group.parts.isEmpty()) all.parts.remove(group);
            }
            if (all.parts.isEmpty()) root.parts.remove(all);
            else if (!isObject) {
                throw root.fault("must be an object, to hold the static fields of " + all.parts.get(0).name + ". Or leave them out with Json.skip");
            }
        }

        private static String scalar(Object value, Node node) {
            if (value instanceof Written) return ((Written) value).text;
            if (isText(value)) return quote(new StringBuilder(), text(value)).toString();
            if (value instanceof Double || value instanceof Float) return fraction((Number) value, node);
            return value == null || value instanceof Boolean || isExactNumber(value) ? String.valueOf(value) : null;
        }

        private static String asText(Node root) { return append(new StringBuilder(), root).toString(); }

        private static StringBuilder append(StringBuilder json, Node node) {
            if (node.text != null) return json.append(node.text);
            json.append(node.isList ? '[' : '{');
            for (Node part : node.parts) {
                if (part != node.parts.get(0)) json.append(',');
                append(node.isList ? json : quote(json, part.name).append(':'), part);
            }
            return json.append(node.isList ? ']' : '}');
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

        /** The fewest digits that read back as the same number. What toString gives changed in Java 19. */
        private static String fraction(Number value, Node node) {
            double number = value.doubleValue();
            if (!Double.isFinite(number)) {
                throw node.fault("is " + value + ", which is not a JSON number: report it as null or as text");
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
