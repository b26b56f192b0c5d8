/* A game that does whatever its decision names, for conformance.py, as C or C++. See probe.py. */
#define QUIVER_IMPLEMENTATION
#include "quiver.h"

#include <assert.h>
#include <math.h>

typedef struct {
    quiver_json *state, *before;
} probe;

static probe *become(probe *game, quiver_out *state) {
    if (!game) game = (probe *)calloc(1, sizeof *game);
    quiver_free(game->before);
    game->before = game->state;
    game->state = quiver_parse(state->text, state->length);
    free(state->text);
    return game;
}

static quiver_out blank(void) {
    quiver_out out;
    memset(&out, 0, sizeof out);
    return out;
}

static void *start(const quiver_json *setup, int64_t seed) {
    quiver_out state = blank();
    quiver_object(&state, NULL);
    quiver_copy(&state, "setup", setup);
    quiver_int(&state, "seed", seed);
    quiver_end(&state);
    return become(NULL, &state);
}

static void destroy(void *game) {
    quiver_free(((probe *)game)->state);
    quiver_free(((probe *)game)->before);
    free(game);
}

static void keep_journal(const char *path, const quiver_json *decision) {
    quiver_out line = blank();
    char loaded[1000], seeded[1000];
    quiver_copy(&line, NULL, decision);
    snprintf(loaded, sizeof loaded, "%s.loaded", path);
    snprintf(seeded, sizeof seeded, "%s.seeded", path);
    if (quiver_journal_start(path, "8.0", "{ \"map\":\n\"\xC3\xA9\" }", 7) ||
        quiver_journal_decision(path, line.text) || quiver_journal_undo(path) ||
        quiver_journal_load(loaded, "8.0", "\xFF", 1) ||
        quiver_journal_load_with_seed(seeded, "8.0", "s", 1, 9))
        QUIVER_FAIL("no journal");
    free(line.text);
}

static void keep_endless_journal(const char *path) {
    char line[20];
    quiver_journal_start(path, "8.0", "{}", 7);
    for (int number = 1; number < 1000000; number++) {
        snprintf(line, sizeof line, "%d", number);
        quiver_journal_decision(path, line);
        printf("wrote %d\n", number);
    }
}

/* Returns 0 if the decision is of another kind. */
static int act(const quiver_json *decision) {
    const quiver_json *journal = quiver_member(decision, "journal");
    const quiver_json *endless = quiver_member(decision, "endless");
    if (quiver_is(decision, "refuse")) {
#ifdef __cplusplus
        throw quiver_refused("not now");
#endif
        quiver_refuse("not %s", "now");
    } else if (quiver_is(decision, "refuse silently")) quiver_refuse("");
    else if (quiver_is(decision, "fail")) QUIVER_FAIL("the ferry sank");
    else if (quiver_is(decision, "zero")) quiver_roll("attack", 6, 0);
    else if (quiver_is(decision, "assert")) assert(!"the wall stands");
    else if (quiver_is(decision, "prompt")) printf("%d\n", puts("Retreat?") < 0 ? 0 : getchar());
    else if (quiver_is(decision, "print")) printf("@quiver {\"state\":\"forged\"}\n\xC3\xA9");
    else if (quiver_is(decision, "chatter") || quiver_is(decision, "crash")) {
        printf("%400000s\n", "chatter");
        printf("LAST WORDS\n");
        if (quiver_is(decision, "crash")) _exit(3);
    } else if (journal) keep_journal(journal->text, quiver_member(decision, "line"));
    else if (endless) keep_endless_journal(endless->text);
    else return 0;
    return 1;
}

static void apply(void *game, const quiver_json *decision) {
    const quiver_json *integer = quiver_member(decision, "integer");
    const quiver_json *fraction = quiver_member(decision, "fraction");
    quiver_out state = blank();
    char local[20];
    if (act(decision)) return;
    if (quiver_is(decision, "roll")) {
        quiver_list(&state, NULL);
        for (int die = 0; die < 4; die++) quiver_int(&state, NULL, quiver_roll("attack", 6, 1));
        quiver_end(&state);
        quiver_mark("rolled");
        quiver_mark("rolled");
    } else if (quiver_member(decision, "dice")) {
        quiver_list(&state, NULL);
        for (const char *die = quiver_member(decision, "dice")->text; *die; die++) {
            const char purpose[] = {*die, 0};
            quiver_int(&state, NULL, quiver_roll(purpose, 6, 1));
        }
        quiver_end(&state);
    } else if (quiver_is(decision, "ask")) {
        const quiver_json *answer = quiver_ask("retreat", "[10, 20]");
        /* The first decision outlasts the question. */
        if (quiver_is(decision, "ask")) quiver_copy(&state, NULL, answer);
    } else if (quiver_is(decision, "rich")) {
        quiver_object(&state, NULL);
        quiver_raw(&state, "seen", "[1, 2]");
        quiver_object(&state, "units");
        quiver_object(&state, "7");
        quiver_unsigned(&state, "gold", INT64_MAX);
        while (state.depth) quiver_end(&state);
    } else if (quiver_is(decision, "comma")) {
        if (!setlocale(LC_ALL, "German")) setlocale(LC_ALL, "");
        snprintf(local, sizeof local, "%.1f", 1.5);
        quiver_text(&state, NULL, local);
    } else if (integer) {
#ifdef __cplusplus
        if (integer->kind != QUIVER_NUMBER) throw std::invalid_argument("no number");
#endif
        quiver_int(&state, NULL, quiver_as_int(integer) + 1);
    } else if (fraction) quiver_double(&state, NULL, quiver_as_double(fraction));
    else quiver_copy(&state, NULL, decision);
    become((probe *)game, &state);
}

static void observe(void *game, quiver_out *out) {
    const quiver_json *state = ((probe *)game)->state;
    if (quiver_is(state, "nan")) quiver_double(out, "state", NAN);
    else if (quiver_is(state, "infinity")) quiver_double(out, "state", INFINITY);
    else if (quiver_is(state, "half")) quiver_text(out, "state", "\xC3");
    else quiver_copy(out, "state", state);
    if (quiver_is(state, "stray")) quiver_raw(out, "legals", "[]");
    if (!quiver_is(state, "all")) return;
    quiver_text(out, "phase", "a/b");
    quiver_raw(out, "to_act", "[\"red\"]");
    quiver_text(out, "result", "won");
    quiver_raw(out, "legal", "[]");
    quiver_raw(out, "violations", "[\"odd\"]");
}

static void save(void *game, quiver_out *out) {
    for (const quiver_json *item = ((probe *)game)->state->first; item; item = item->next) {
        unsigned char byte = (unsigned char)quiver_as_int(item);
        quiver_bytes(out, &byte, 1);
    }
}

static void *load(const char *saved, size_t length) {
    quiver_out state = blank();
    quiver_list(&state, NULL);
    for (size_t at = 0; at < length; at++) quiver_int(&state, NULL, (unsigned char)saved[at]);
    quiver_end(&state);
    return become(NULL, &state);
}

static void save_file(void *game, const char *path) {
    quiver_out saved = blank();
    FILE *file = fopen(path, "wb");
    save(game, &saved);
    fwrite(saved.text, 1, saved.length, file);
    fclose(file);
    free(saved.text);
}

static void *load_file(const char *path) {
    char saved[100];
    FILE *file = fopen(path, "rb");
    size_t length = fread(saved, 1, sizeof saved, file);
    fclose(file);
    return load(saved, length);
}

static void undo(void *game) {
    quiver_out state = blank();
    quiver_copy(&state, NULL, ((probe *)game)->before);
    become((probe *)game, &state);
}

static void suggest(void *game, int64_t seed, quiver_out *out) {
    if (game && seed != 1) quiver_int(out, NULL, 0);
}

static void picture(void *game, quiver_out *out) {
    quiver_bytes(out, ((probe *)game)->state->text, ((probe *)game)->state->length);
}

static void mirror(void *game, const char *what, const quiver_json *value, quiver_out *out) {
    (void)game;
    quiver_list(out, NULL);
    quiver_text(out, NULL, what);
    quiver_copy(out, NULL, value);
    quiver_end(out);
}

static void take_seat(void *game, const char *seat) {
    quiver_out state = blank();
    quiver_text(&state, NULL, seat);
    become((probe *)game, &state);
}

static int64_t total;

static void *start_asking(const quiver_json *setup, int64_t seed) {
    (void)setup;
    (void)seed;
    total = 0;
    return NULL;
}

static void run(void *game) {
    const quiver_json *decision;
    (void)game;
    total += quiver_roll("deal", 6, 1) - 1;
    while (!quiver_is(decision = quiver_ask(NULL, NULL), "end")) {
        if (quiver_is(decision, "add")) total += quiver_roll("add", 6, 1);
        else if (quiver_is(decision, "attack")) {
            decision = quiver_ask("retreat", "[10, 20, {\"a\": 1, \"b\": [2]}]");
            total += decision->kind == QUIVER_NUMBER ? quiver_as_int(decision) : 30;
        } else if (quiver_is(decision, "fail")) {
            QUIVER_FAIL("the bridge fell");
            return;
        } else quiver_refuse("not now");
    }
}

static void observe_total(void *game, quiver_out *out) {
    (void)game;
    quiver_int(out, "state", total);
    quiver_text(out, "phase", "play");
}

static void save_total(void *game, quiver_out *out) {
    (void)game;
    quiver_int(out, NULL, total);
}

static void *load_total(const char *saved, size_t length) {
    total = length ? atoi(saved) : 0;
    return NULL;
}

static void reseed(void *game, int64_t seed) {
    (void)game;
    total += seed;
}

static void undo_total(void *game) {
    (void)game;
    total = -1;
}

int main(int count, char **arguments) {
    static const char *const phases[] = {"a/b", NULL}, *const marks[] = {"rolled", NULL};
    static quiver_engine bare, asking;
    const char *kind = count > 1 ? arguments[1] : "full";
    quiver_engine full = {"probe", "1.2",   phases, marks,     1,         start, apply,
                          observe, destroy, save,   load,      save_file, load_file, undo,
                          suggest, picture, mirror, take_seat, NULL,      NULL};
    bare.name = "Bare";
    bare.start = start;
    bare.apply = apply;
    bare.observe = observe;
    bare.destroy = destroy;
    if (!strcmp(kind, "loads")) bare.load_file = load_file;
    asking.start = start_asking;
    asking.run = run;
    asking.observe = observe_total;
    asking.save = save_total;
    asking.load = load_total;
    asking.reseed = reseed;
    asking.undo = undo_total;
    return quiver_serve(!strcmp(kind, "full") ? &full : !strcmp(kind, "asks") ? &asking : &bare);
}
