// Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
//
// - In your own game, seed every generator in `start`. In `observe`, report all of the state, and
//   name the phase.
// - Let `save` and `load` use the game's own format, so that any tester's save will do. If a save
//   holds no generator, add `reseed(seed)`, which follows `load`.
// - If the game waits for input, write `run` in place of `apply`. It runs the game's loop, and
//   calls `Quiver.ask(phase, choices)` wherever that would wait.

import static java.nio.charset.StandardCharsets.UTF_8;
import static quiver.Quiver.object;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import quiver.Quiver;
import quiver.Quiver.*;

public class Adapter extends Engine {
    private static final String[] PLAYERS = {"first", "second"};
    private int stones, turn;

    @Override
    public String name() { return "nim"; }

    @Override
    public List<String> phases() { return Arrays.asList("play"); }

    @Override
    public String version() { return "1.0"; }

    @Override
    public void start(Json setup, long seed, Step step) {
        stones = setup.has("stones") ? setup.get("stones").asInt() : 21;
    }

    private boolean isLegal(int take) { return take >= 1 && take <= 3 && take <= stones; }

    @Override
    public void apply(Json decision, Step step) {
        int take = decision.get("take").asInt();
        if (!isLegal(take)) throw new Refused("take one to three of the stones that are left");
        stones -= take;
        turn = 1 - turn;
    }

    @Override
    public Observation observe() {
        List<Object> legal = new ArrayList<>();
        for (int take = 1; isLegal(take); take++) legal.add(object("take", take));
        Observation seen = new Observation(object("stones", stones)).legal(legal);
        return stones > 0 ? seen.toAct(PLAYERS[turn]) : seen.result(object("winner", PLAYERS[1 - turn]));
    }

    @Override
    public byte[] save() { return Json.write(new int[] {stones, turn}).getBytes(UTF_8); }

    @Override
    public void load(byte[] save) {
        Json saved = Json.parse(new String(save, UTF_8));
        stones = saved.get(0).asInt();
        turn = saved.get(1).asInt();
    }

    public static void main(String[] arguments) throws IOException { Quiver.serve(Adapter::new); }
}
