/* Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
 * This file also compiles as C++.
 *
 * - In your own game, seed every generator in `start`. In `observe`, report all of the state, and
 *   name the phase.
 * - Let `save` and `load` use the game's own format, so that any tester's save will do. If a save
 *   holds no generator, add `reseed`, which follows `load`.
 * - If the game waits for input, write `run` in place of `apply`. It runs the game's loop, and
 *   calls `quiver_ask` wherever that would wait. */

#define QUIVER_IMPLEMENTATION
#include "quiver.h"

#include <stdio.h>

static const char *const players[] = {"first", "second"};
static int stones, turn;

static int is_legal(int64_t take) { return take >= 1 && take <= 3 && take <= stones; }

/* This game lives in globals. Yours may return a pointer, which the other callbacks get as `game`. */
static void *start(const quiver_json *setup, int64_t seed) {
    const quiver_json *pile = quiver_member(setup, "stones");
    stones = pile ? (int)quiver_as_int(pile) : 21;
    turn = 0;
    return NULL;
}

static void apply(void *game, const quiver_json *decision) {
    int64_t take = quiver_as_int(quiver_member(decision, "take"));
    if (!is_legal(take)) {
        quiver_refuse("take one to three of the stones that are left");
        return;
    }
    stones -= (int)take;
    turn = 1 - turn;
}

static void observe(void *game, quiver_out *out) {
    quiver_object(out, "state");
    quiver_int(out, "stones", stones);
    quiver_end(out);

    quiver_list(out, "legal");
    for (int take = 1; is_legal(take); take++) {
        quiver_object(out, NULL);
        quiver_int(out, "take", take);
        quiver_end(out);
    }
    quiver_end(out);

    if (stones == 0) {
        quiver_object(out, "result");
        quiver_text(out, "winner", players[1 - turn]);
    } else {
        quiver_list(out, "to_act");
        quiver_text(out, NULL, players[turn]);
    }
    quiver_end(out);
}

static void save(void *game, quiver_out *out) {
    quiver_list(out, NULL);
    quiver_int(out, NULL, stones);
    quiver_int(out, NULL, turn);
    quiver_end(out);
}

static void *load(const char *saved, size_t length) {
    if (sscanf(saved, "[%d,%d]", &stones, &turn) != 2 || turn < 0 || turn > 1)
        quiver_refuse("this is not a save of Nim");
    return NULL;
}

int main(void) {
    static const char *const phases[] = {"play", NULL};
    static quiver_engine nim;
    nim.name = "nim";
    nim.version = "1.0";
    nim.phases = phases;
    nim.start = start;
    nim.apply = apply;
    nim.observe = observe;
    nim.save = save;
    nim.load = load;
    return quiver_serve(&nim);
}
