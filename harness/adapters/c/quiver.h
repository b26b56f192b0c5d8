/* Connects a C or C++ game to Quiver, the regression harness for turn-based games.
 *
 * Fill in a `quiver_engine` and pass it to `quiver_serve`. Call `quiver_ask` wherever the game would
 * wait for the player. A beta build can also keep a journal.
 * In exactly one source file, define QUIVER_IMPLEMENTATION before including this one.
 *
 * All text is UTF-8. Call everything from one thread. This file needs only C99 or C++11, and may
 * be copied into a project (MIT OR Apache-2.0). */

#ifndef QUIVER_H
#define QUIVER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <stdexcept>
/* In C++, throw this when the rules say no. Any other exception means that the engine failed.
 * The file that defines QUIVER_IMPLEMENTATION must then be C++ too. */
struct quiver_refused : std::runtime_error {
    using std::runtime_error::runtime_error;
};
extern "C" {
#endif

/* ---- Refusing and failing ---- */

/* Call one of these, as you would printf, and return or ask again. The first call of a
 * request is its reply. */
void quiver_refuse(const char *format, ...);
#define QUIVER_FAIL(...) quiver_fail_at(__FILE__, __LINE__, __VA_ARGS__)
void quiver_fail_at(const char *file, int line, const char *format, ...);

/* ---- Reading JSON ---- */

typedef enum {
    QUIVER_NULL, QUIVER_BOOL, QUIVER_NUMBER, QUIVER_TEXT, QUIVER_LIST, QUIVER_OBJECT
} quiver_kind;

/* A value. What a callback is given lasts until it returns. NULL stands for an absent value. */
typedef struct quiver_json {
    quiver_kind kind;
    char *text; /* The text itself; or how a number, true or false was written. */
    size_t length;
    char *name; /* Its name, if it is a member of an object. */
    size_t name_length;
    struct quiver_json *first, *next; /* Its first item or member; the one after it. */
} quiver_json;

/* An object's member, or NULL if that is absent or null. */
const quiver_json *quiver_member(const quiver_json *object, const char *name);
/* A list's item, counting from 0, or NULL past its end. */
const quiver_json *quiver_item(const quiver_json *list, size_t index);
/* Whether it is exactly this text. */
int quiver_is(const quiver_json *value, const char *text);

/* A value of another kind fails the request, and gives 0 or "". */
int64_t quiver_as_int(const quiver_json *value);
uint64_t quiver_as_unsigned(const quiver_json *value);
double quiver_as_double(const quiver_json *value);
int quiver_as_bool(const quiver_json *value);
const char *quiver_as_text(const quiver_json *value);

/* For JSON of your own, such as a save. Anything else fails the request, and gives NULL. */
quiver_json *quiver_parse(const char *text, size_t length);
void quiver_free(quiver_json *value);

/* ---- Writing JSON ---- */

/* Text being written. One of your own starts as all zeros, and ends with free(out.text). */
typedef struct {
    char *text;
    size_t length, room;
    int depth, broken;
    char closers[128];
} quiver_out;

/* Each adds a member to the open object or, where `name` is NULL, an item to the open list. */
void quiver_int(quiver_out *out, const char *name, int64_t value);
void quiver_unsigned(quiver_out *out, const char *name, uint64_t value);
void quiver_double(quiver_out *out, const char *name, double value);
void quiver_bool(quiver_out *out, const char *name, int value);
void quiver_text(quiver_out *out, const char *name, const char *value); /* NULL gives null. */
void quiver_copy(quiver_out *out, const char *name, const quiver_json *value);
/* JSON that another library wrote. It is checked, and put on one line. */
void quiver_raw(quiver_out *out, const char *name, const char *json);
/* These two stay open until quiver_end. */
void quiver_object(quiver_out *out, const char *name);
void quiver_list(quiver_out *out, const char *name);
void quiver_end(quiver_out *out);
/* Adds plain bytes, to a save or a picture. */
void quiver_bytes(quiver_out *out, const void *bytes, size_t length);

/* ---- The engine ---- */

/* `start`, `observe` and one of `apply` and `run` are required. Set another callback, and Quiver
 * is told that you offer it.
 * `game` is what `start` or `load` returned. A game that lives in globals may return NULL, but
 * must forget the game before. */
typedef struct {
    const char *name, *version;
    /* Every phase in order of play, and every mark. Each list ends with NULL. */
    const char *const *phases, *const *marks;
    /* Nonzero if every die goes through quiver_roll, so that plays can store their dice. */
    int rolls;

    /* The same setup and seed must always give the same game. */
    void *(*start)(const quiver_json *setup, int64_t seed);
    void (*apply)(void *game, const quiver_json *decision);
    /* Writes the member "state", and any of "phase", "to_act", "result", "legal", "violations". */
    void (*observe)(void *game, quiver_out *out);

    void (*destroy)(void *game);
    /* Writes the game, generator included, with quiver_bytes or as one JSON value. */
    void (*save)(void *game, quiver_out *out);
    void *(*load)(const char *save, size_t length);
    /* Instead of those two, for a game that writes and reads saves by name. */
    void (*save_file)(void *game, const char *path);
    void *(*load_file)(const char *path);
    void (*undo)(void *game);
    /* Asks the game's own bot, changing nothing. Writes one value, or nothing to stop play. */
    void (*suggest)(void *game, int64_t seed, quiver_out *out);
    /* Writes an SVG document, or lines for a fixed-width font, with quiver_bytes. */
    void (*picture)(void *game, quiver_out *out);
    /* Writes a "setup", "save", "decision" or "observation" with the sides swapped. The first two
     * may be asked before any game, when `game` is NULL. */
    void (*mirror)(void *game, const char *what, const quiver_json *value, quiver_out *out);
    /* Makes a game just started or loaded run as one player's machine in a network game. */
    void (*take_seat)(void *game, const char *seat);
    /* Instead of `apply`: the game's own loop, which calls quiver_ask and returns when the game is
     * over. It runs after `start`, `load` and `undo`. */
    void (*run)(void *game);
    /* Seeds the generator of a game just loaded, if its saves do not hold the generator. */
    void (*reseed)(void *game, int64_t seed);
} quiver_engine;

/* Speaks the protocol until the input closes, and returns an exit code. What the game prints
 * becomes its log. Under `quiver debug`, requests come from the file that QUIVER_REQUESTS names. */
int quiver_serve(const quiver_engine *engine);

/* Reports the position and returns the next decision, which lasts until `run` or `apply` returns.
 * Call it anywhere in those two.
 *
 * `phase`, and `choices`, a JSON list, take the place of the observation's "phase" and "legal".
 * Either may be NULL. A decision that is not among the choices is refused for you.
 *
 * When Quiver has finished with the game, this does not return: it leaves by longjmp, or in C++ by
 * an exception. So `destroy` must free what the rules hold. */
const quiver_json *quiver_ask(const char *phase, const char *choices);

/* Reports a die that the game's generator drew as `drawn`, from 1 to `sides`, and returns the value
 * to play. Always draw, so that the generator advances the same way with and without stored rolls.
 * Outside quiver_serve this and quiver_mark do nothing, so they can stay in the game's rules. */
int quiver_roll(const char *purpose, int sides, int drawn);
/* Reports that a named thing happened, for coverage. */
void quiver_mark(const char *name);

/* ---- The journal ---- */

/* A play file, which `quiver repro` turns into a bug with a case. `setup` and `decision` are JSON.
 * Each returns 0, or -1 if it wrote no line. The first three fail if the file exists. */
int quiver_journal_start(const char *path, const char *version, const char *setup, int64_t seed);
int quiver_journal_load(const char *path, const char *version, const void *save, size_t length);
/* For a game that seeds its generator anew after loading. */
int quiver_journal_load_with_seed(const char *path, const char *version, const void *save,
                                  size_t length, int64_t seed);
/* Call these before the decision or the undo: the one that crashes matters most. */
int quiver_journal_decision(const char *path, const char *decision);
int quiver_journal_undo(const char *path);

#ifdef __cplusplus
}
#endif
#endif /* QUIVER_H */

#if defined(QUIVER_IMPLEMENTATION) && !defined(QUIVER_IMPLEMENTED)
#define QUIVER_IMPLEMENTED

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _WIN32
#include <io.h>
#include <process.h>
#include <sys/stat.h>
#include <windows.h>
#else
#include <unistd.h>
#endif

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4996) /* The /sdl of a new project makes errors of getenv and its like. */
#endif

#if defined(__cplusplus) && (defined(__cpp_exceptions) || defined(_CPPUNWIND))
#define QV_EXCEPTIONS
#endif

#define QV_DEEPEST 120
#define QV_COUNT(array) (sizeof(array) / sizeof *(array))

/* The request being answered. */
static struct {
    int active;
    const char *rejection; /* "refused", "error", or NULL. */
    char reason[2048];
    const quiver_json *faces, *purposes;
    quiver_out taken; /* A letter for each face: free, lent or used. */
    quiver_out rolls, marks;
} qv_now;

/* ---- Bytes and text ---- */

static void *qv_allocated(void *memory) {
    if (memory) return memory;
    fputs("fatal: out of memory\n", stderr);
    abort();
}

void quiver_bytes(quiver_out *out, const void *bytes, size_t length) {
    if (out->length + length >= out->room) {
        out->room = 2 * (out->length + length) + 16;
        out->text = (char *)qv_allocated(realloc(out->text, out->room));
    }
    if (length) memcpy(out->text + out->length, bytes, length);
    out->text[out->length += length] = 0;
}

static void qv_put(quiver_out *out, const char *text) { quiver_bytes(out, text, strlen(text)); }

static quiver_out qv_new(void) {
    quiver_out out;
    memset(&out, 0, sizeof out);
    qv_put(&out, "");
    return out;
}

/* How many bytes the character at `text` has, or 0 if it is not UTF-8. */
static size_t qv_character(const char *text, size_t left) {
    const unsigned char *at = (const unsigned char *)text;
    size_t size = at[0] < 0x80 ? 1 : at[0] < 0xC2 ? 0 : at[0] < 0xE0 ? 2 : at[0] < 0xF0 ? 3 : 4;
    if (size > left || at[0] > 0xF4) return 0;
    for (size_t i = 1; i < size; i++)
        if ((at[i] & 0xC0) != 0x80) return 0;
    if (at[0] == 0xE0 ? at[1] < 0xA0 : at[0] == 0xED && at[1] > 0x9F) return 0;
    if (at[0] == 0xF0 ? at[1] < 0x90 : at[0] == 0xF4 && at[1] > 0x8F) return 0;
    return size;
}

/* How many bytes at the start of `text` are UTF-8. */
static size_t qv_valid(const char *text, size_t length) {
    size_t at = 0, size;
    while (at < length && (size = qv_character(text + at, length - at)) != 0) at += size;
    return at;
}

static const char qv_base64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void qv_to_base64(quiver_out *out, const unsigned char *bytes, size_t length) {
    for (size_t at = 0; at < length; at += 3) {
        uint32_t bits = 0;
        char four[] = "====";
        for (size_t i = 0; i < 3; i++) bits = bits << 8 | (at + i < length ? bytes[at + i] : 0u);
        for (size_t i = 0; i < 4 && at + i <= length; i++)
            four[i] = qv_base64[bits >> (18 - 6 * i) & 63];
        qv_put(out, four);
    }
}

static void qv_from_base64(quiver_out *out, const char *text) {
    for (uint32_t bits = 0, count = 0; *text && *text != '='; text++) {
        const char *digit = strchr(qv_base64, *text);
        if (!digit) {
            quiver_fail_at(NULL, 0, "save_base64 is not base64");
            return;
        }
        bits = bits << 6 | (uint32_t)(digit - qv_base64);
        if ((count += 6) >= 8) {
            unsigned char byte = (unsigned char)(bits >> (count -= 8));
            quiver_bytes(out, &byte, 1);
        }
    }
}

/* ---- Refusing and failing ---- */

static void qv_reject(const char *kind, const char *place, const char *format, va_list values) {
    char *reason = qv_now.reason;
    size_t length;
    if (qv_now.rejection) return;
    qv_now.rejection = kind;
    vsnprintf(reason, sizeof qv_now.reason - strlen(place), format, values);
    strcat(strcat(reason, *reason ? "" : "no reason given"), place);
    length = strlen(reason);
    for (size_t at = 0; (at += qv_valid(reason + at, length - at)) < length;) reason[at] = '?';
}

void quiver_refuse(const char *format, ...) {
    va_list values;
    va_start(values, format);
    qv_reject("refused", "", format, values);
    va_end(values);
}

void quiver_fail_at(const char *file, int line, const char *format, ...) {
    char place[256] = "";
    va_list values;
    for (const char *at = file; at && *at; at++)
        if (*at == '/' || *at == '\\') file = at + 1;
    if (file) snprintf(place, sizeof place, " at %.200s:%d", file, line);
    va_start(values, format);
    qv_reject("error", place, format, values);
    va_end(values);
}

#define QV_FAIL(...) quiver_fail_at(NULL, 0, __VA_ARGS__)

/* ---- Reading JSON ---- */

typedef struct {
    const char *at, *end;
} qv_reader;

static int qv_take(qv_reader *in, const char *any) {
    if (in->at == in->end || !*in->at || !strchr(any, *in->at)) return 0;
    return *in->at++;
}

static int qv_take_all(qv_reader *in, const char *any) {
    const char *first = in->at;
    while (qv_take(in, any)) {}
    return in->at > first;
}

static int qv_take_word(qv_reader *in, const char *word) {
    size_t length = strlen(word);
    if ((size_t)(in->end - in->at) < length || memcmp(in->at, word, length)) return 0;
    in->at += length;
    return 1;
}

static int qv_take_sign(qv_reader *in, const char *sign) {
    qv_take_all(in, " \t\r\n");
    return qv_take(in, sign);
}

static int qv_read_number(qv_reader *in) {
    const char *digits = "0123456789";
    qv_take(in, "-");
    if (!qv_take(in, "0") && !qv_take_all(in, digits)) return 0;
    if (qv_take(in, ".") && !qv_take_all(in, digits)) return 0;
    if (!qv_take(in, "eE")) return 1;
    qv_take(in, "+-");
    return qv_take_all(in, digits);
}

static long qv_read_hex(qv_reader *in) {
    char digits[5] = "";
    for (int i = 0; i < 4; i++)
        if (!(digits[i] = (char)qv_take(in, "0123456789abcdefABCDEF"))) return -1;
    return strtol(digits, NULL, 16);
}

static int qv_read_escape(qv_reader *in, quiver_out *out) {
    const char *letters = "\"\\/bfnrt", *meanings = "\"\\/\b\f\n\r\t";
    unsigned char bytes[4];
    int letter = qv_take(in, letters), size;
    long code, low;
    if (letter) {
        quiver_bytes(out, meanings + (strchr(letters, letter) - letters), 1);
        return 1;
    }
    if (!qv_take(in, "u") || (code = qv_read_hex(in)) < 0 || code >> 10 == 0x37) return 0;
    if (code >> 10 == 0x36) {
        if (!qv_take_word(in, "\\u") || (low = qv_read_hex(in)) < 0 || low >> 10 != 0x37) return 0;
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (int i = size - 1; i > 0; i--, code >>= 6) bytes[i] = (unsigned char)(0x80 | (code & 63));
    bytes[0] = (unsigned char)(size > 1 ? 0xFF00 >> size | code : code);
    quiver_bytes(out, bytes, (size_t)size);
    return 1;
}

/* Reads from after the opening quote. */
static int qv_read_text(qv_reader *in, char **text, size_t *length) {
    quiver_out out = qv_new();
    int ending;
    do {
        const char *plain = in->at;
        while (in->at < in->end && *in->at != '"' && *in->at != '\\') in->at++;
        quiver_bytes(&out, plain, (size_t)(in->at - plain));
        ending = qv_take(in, "\"\\");
    } while (ending == '\\' && qv_read_escape(in, &out));
    *text = out.text;
    *length = out.length;
    return ending == '"';
}

static quiver_json *qv_new_value(void) {
    return (quiver_json *)qv_allocated(calloc(1, sizeof(quiver_json)));
}

static int qv_read(qv_reader *in, quiver_json *value, int depth) {
    int opener = qv_take_sign(in, "[{\"");
    const char *first = in->at, *closer = opener == '{' ? "}" : "]";
    quiver_json **last = &value->first;
    if (opener == '"') {
        value->kind = QUIVER_TEXT;
        return qv_read_text(in, &value->text, &value->length);
    }
    if (!opener) {
        if (qv_take_word(in, "null")) value->kind = QUIVER_NULL;
        else if (qv_take_word(in, "true") || qv_take_word(in, "false")) value->kind = QUIVER_BOOL;
        else if (qv_read_number(in)) value->kind = QUIVER_NUMBER;
        else return 0;
        value->length = (size_t)(in->at - first);
        value->text = (char *)qv_allocated(calloc(value->length + 1, 1));
        memcpy(value->text, first, value->length);
        return 1;
    }
    value->kind = opener == '{' ? QUIVER_OBJECT : QUIVER_LIST;
    if (qv_take_sign(in, closer)) return 1;
    do {
        quiver_json *part = *last = qv_new_value();
        last = &part->next;
        if (opener == '{' && !(qv_take_sign(in, "\"") &&
                               qv_read_text(in, &part->name, &part->name_length) &&
                               qv_take_sign(in, ":")))
            return 0;
        if (depth > QV_DEEPEST || !qv_read(in, part, depth + 1)) return 0;
    } while (qv_take_sign(in, ","));
    return qv_take_sign(in, closer);
}

quiver_json *quiver_parse(const char *text, size_t length) {
    qv_reader in = {text, text + length};
    quiver_json *value = qv_new_value();
    int read = qv_read(&in, value, 0);
    qv_take_all(&in, " \t\r\n");
    if (read && in.at == in.end) return value;
    QV_FAIL("this is not JSON, at byte %lu", (unsigned long)(in.at - text));
    quiver_free(value);
    return NULL;
}

void quiver_free(quiver_json *value) {
    while (value) {
        quiver_json *next = value->next;
        quiver_free(value->first);
        free(value->text);
        free(value->name);
        free(value);
        value = next;
    }
}

const quiver_json *quiver_member(const quiver_json *object, const char *name) {
    const quiver_json *part = object && object->kind == QUIVER_OBJECT ? object->first : NULL;
    while (part && (part->name_length != strlen(name) || strcmp(part->name, name)))
        part = part->next;
    return part && part->kind != QUIVER_NULL ? part : NULL;
}

const quiver_json *quiver_item(const quiver_json *list, size_t index) {
    const quiver_json *part = list && list->kind == QUIVER_LIST ? list->first : NULL;
    while (part && index--) part = part->next;
    return part;
}

int quiver_is(const quiver_json *value, const char *text) {
    return value && value->kind == QUIVER_TEXT && value->length == strlen(text) &&
           !strcmp(value->text, text);
}

/* An error and not a refusal: a misspelt `refuse` line must not pass. */
static int qv_expect(int found, const quiver_json *value, const char *wanted) {
    if (found) return 1;
    if (!value) QV_FAIL("%s is missing", wanted);
    else QV_FAIL("%s is not %s", value->name ? value->name : "a value", wanted);
    return 0;
}

static int qv_is_number(const quiver_json *value) { return value && value->kind == QUIVER_NUMBER; }

/* Whether a conversion took the whole of a number, but for a fraction of zeros. */
static int qv_is_whole(const char *rest) {
    return !errno && (!*rest || (*rest == '.' && !rest[1 + strspn(rest + 1, "0")]));
}

int64_t quiver_as_int(const quiver_json *value) {
    char *rest = NULL;
    int64_t number;
    errno = 0;
    number = qv_is_number(value) ? strtoll(value->text, &rest, 10) : 0;
    return qv_expect(rest && qv_is_whole(rest), value, "an integer of 64 bits") ? number : 0;
}

uint64_t quiver_as_unsigned(const quiver_json *value) {
    char *rest = NULL;
    uint64_t number;
    errno = 0;
    number = qv_is_number(value) && *value->text != '-' ? strtoull(value->text, &rest, 10) : 0;
    return qv_expect(rest && qv_is_whole(rest), value, "an unsigned integer") ? number : 0;
}

double quiver_as_double(const quiver_json *value) {
    quiver_out local;
    double number;
    if (!qv_expect(qv_is_number(value), value, "a number")) return 0;
    local = qv_new();
    for (const char *at = value->text; *at; at++) {
        if (*at == '.') qv_put(&local, localeconv()->decimal_point);
        else quiver_bytes(&local, at, 1);
    }
    number = strtod(local.text, NULL);
    free(local.text);
    return number;
}

int quiver_as_bool(const quiver_json *value) {
    return qv_expect(value && value->kind == QUIVER_BOOL, value, "true or false") &&
           *value->text == 't';
}

const char *quiver_as_text(const quiver_json *value) {
    return qv_expect(value && value->kind == QUIVER_TEXT, value, "text") ? value->text : "";
}

static int qv_same(const quiver_json *one, const quiver_json *other) {
    const quiver_json *part, *partner;
    if (!one || one->kind == QUIVER_NULL) return !other || other->kind == QUIVER_NULL;
    if (!other || one->kind != other->kind) return 0;
    if (one->kind == QUIVER_NUMBER && (strpbrk(one->text, ".eE") || strpbrk(other->text, ".eE")))
        return quiver_as_double(one) == quiver_as_double(other);
    if (one->text) return one->length == other->length && !memcmp(one->text, other->text, one->length);
    for (part = one->first, partner = other->first; part && partner; part = part->next, partner = partner->next)
        if (!qv_same(part, part->name ? quiver_member(other, part->name) : partner)) return 0;
    return !part && !partner;
}

/* ---- Writing JSON ---- */

static void qv_break(quiver_out *out, const char *name, const char *problem) {
    out->broken = 1;
    QV_FAIL("%s %s", name ? name : "a value", problem);
}

static void qv_quote(quiver_out *out, const char *name, const char *text, size_t length) {
    size_t plain = 0;
    if (qv_valid(text, length) < length) qv_break(out, name, "is not UTF-8, as JSON must be");
    qv_put(out, "\"");
    for (size_t at = 0; at < length; at++) {
        unsigned char byte = (unsigned char)text[at];
        char escape[8];
        if (byte >= ' ' && byte != '"' && byte != '\\') continue;
        snprintf(escape, sizeof escape, byte < ' ' ? "\\u%04x" : "\\%c", byte);
        quiver_bytes(out, text + plain, at - plain);
        qv_put(out, escape);
        plain = at + 1;
    }
    quiver_bytes(out, text + plain, length - plain);
    qv_put(out, "\"");
}

/* Writes what stands before a value: a comma and a name, as needed. */
static void qv_begin(quiver_out *out, const char *name, size_t length) {
    int in_object = out->depth && out->closers[out->depth - 1] == '}';
    if (in_object && !name) qv_break(out, name, "in a JSON object needs a name");
    if (!in_object && name) qv_break(out, name, "is outside any JSON object: give NULL as its name");
    if (out->length && !strchr("[{", out->text[out->length - 1])) qv_put(out, ",");
    if (!name) return;
    qv_quote(out, "a name", name, length);
    qv_put(out, ":");
}

static void qv_word(quiver_out *out, const char *name, const char *word) {
    qv_begin(out, name, name ? strlen(name) : 0);
    qv_put(out, word);
}

static void qv_open(quiver_out *out, const char *brackets) {
    quiver_bytes(out, brackets, 1);
    if (out->depth > QV_DEEPEST) qv_break(out, NULL, "is nested too deeply for JSON");
    else out->closers[out->depth++] = brackets[1];
}

void quiver_object(quiver_out *out, const char *name) {
    qv_word(out, name, "");
    qv_open(out, "{}");
}

void quiver_list(quiver_out *out, const char *name) {
    qv_word(out, name, "");
    qv_open(out, "[]");
}

void quiver_end(quiver_out *out) {
    if (out->depth) quiver_bytes(out, &out->closers[--out->depth], 1);
    else qv_break(out, "quiver_end", "has no JSON list or object to end");
}

void quiver_int(quiver_out *out, const char *name, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    qv_word(out, name, digits);
}

void quiver_unsigned(quiver_out *out, const char *name, uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    qv_word(out, name, digits);
}

void quiver_double(quiver_out *out, const char *name, double value) {
    char local[48];
    const char *sign = localeconv()->decimal_point, *point;
    uint64_t bits;
    /* By its bits, because -ffast-math assumes that isfinite is true. */
    memcpy(&bits, &value, sizeof bits);
    if ((bits >> 52 & 0x7FF) == 0x7FF) {
        qv_break(out, name, "is NaN or infinite, which is not a JSON number");
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(local, sizeof local, "%.*g", digits, value);
        if (strtod(local, NULL) == value) break;
    }
    point = strstr(local, sign);
    qv_word(out, name, "");
    quiver_bytes(out, local, point ? (size_t)(point - local) : strlen(local));
    if (!point) return;
    qv_put(out, ".");
    qv_put(out, point + strlen(sign));
}

void quiver_bool(quiver_out *out, const char *name, int value) {
    qv_word(out, name, value ? "true" : "false");
}

static void qv_sized_text(quiver_out *out, const char *name, const char *text, size_t length) {
    qv_word(out, name, "");
    qv_quote(out, name, text, length);
}

void quiver_text(quiver_out *out, const char *name, const char *value) {
    if (value) qv_sized_text(out, name, value, strlen(value));
    else qv_word(out, name, "null");
}

static void qv_copy(quiver_out *out, const quiver_json *value) {
    if (!value || value->kind == QUIVER_NULL) qv_put(out, "null");
    else if (value->kind == QUIVER_TEXT) qv_quote(out, value->name, value->text, value->length);
    else if (value->text) qv_put(out, value->text);
    else {
        qv_open(out, value->kind == QUIVER_OBJECT ? "{}" : "[]");
        for (const quiver_json *part = value->first; part; part = part->next) {
            qv_begin(out, part->name, part->name_length);
            qv_copy(out, part);
        }
        quiver_end(out);
    }
}

void quiver_copy(quiver_out *out, const char *name, const quiver_json *value) {
    qv_word(out, name, "");
    qv_copy(out, value);
}

void quiver_raw(quiver_out *out, const char *name, const char *json) {
    quiver_json *value = quiver_parse(json ? json : "", json ? strlen(json) : 0);
    out->broken |= !value;
    quiver_copy(out, name, value);
    quiver_free(value);
}

static void qv_save_member(quiver_out *out, const char *save, size_t length) {
    if (qv_valid(save, length) == length) {
        qv_sized_text(out, "save", save, length);
        return;
    }
    qv_word(out, "save_base64", "\"");
    qv_to_base64(out, (const unsigned char *)save, length);
    qv_put(out, "\"");
}

/* ---- Files and debuggers ---- */

#ifdef _WIN32
#define QV_SYSTEM(name) _##name
#define QV_PIPE(ends) _pipe(ends, 512, _O_BINARY | _O_NOINHERIT)

static int qv_open_file(const char *path, int flags) {
    int size = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0), file;
    wchar_t *wide = (wchar_t *)qv_allocated(calloc((size_t)size + 1, sizeof(wchar_t)));
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, size);
    file = _wopen(wide, flags | _O_BINARY, _S_IREAD | _S_IWRITE);
    free(wide);
    return file;
}

/* Through UTF-16, since getenv knows only the letters of one code page. */
static int qv_open_named(const char *variable, int flags) {
    wchar_t name[32] = {0};
    for (size_t i = 0; variable[i]; i++) name[i] = (wchar_t)variable[i];
    return _wopen(_wgetenv(name), flags | _O_BINARY, _S_IREAD | _S_IWRITE);
}

static int qv_keep(int stream) {
    int kept = _dup(stream);
    if (kept >= 0) _setmode(kept, _O_BINARY);
    return kept;
}

#define QV_BREAK() (qv_unseen = !IsDebuggerPresent(), qv_unseen ? (void)0 : __debugbreak())
static int qv_unseen;
#else
#define QV_SYSTEM(name) name
#define QV_PIPE(ends) pipe(ends)

static int qv_open_file(const char *path, int flags) { return open(path, flags, 0666); }
static int qv_open_named(const char *variable, int flags) {
    return qv_open_file(getenv(variable), flags);
}
static int qv_keep(int stream) { return dup(stream); }

/* A debugger keeps SIGTRAP to itself, so the handler runs only if there is none. */
static volatile sig_atomic_t qv_unseen;
static void qv_on_trap(int number) { qv_unseen = number; }
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
#define QV_TRAP() __asm__ volatile("int3") /* Stops in this file, and not deep in the C library. */
#else
#define QV_TRAP() raise(SIGTRAP)
#endif
#define QV_BREAK() do { qv_unseen = 0; signal(SIGTRAP, qv_on_trap); QV_TRAP(); } while (0)
#endif

static int qv_write_all(int file, const char *bytes, size_t length) {
    while (length) {
        long written = (long)QV_SYSTEM(write)(file, bytes, length < 1u << 20 ? (unsigned)length : 1u << 20);
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return -1;
        bytes += written;
        length -= (size_t)written;
    }
    return 0;
}

/* Reads up to a line feed, keeping what follows it for the next call. Gives 0 at the end. */
static int qv_read_line(int file, quiver_out *line) {
    static char buffer[1 << 16];
    static long at, filled;
    for (line->length = 0;; at = filled) {
        const char *end;
        while (at >= filled) {
            at = 0;
            filled = (long)QV_SYSTEM(read)(file, buffer, sizeof buffer);
            if (filled == 0 || (filled < 0 && errno != EINTR)) return line->length > 0;
        }
        end = (const char *)memchr(buffer + at, '\n', (size_t)(filled - at));
        quiver_bytes(line, buffer + at, (size_t)((end ? end : buffer + filled) - (buffer + at)));
        if (!end) continue;
        at = (long)(end - buffer) + 1;
        return 1;
    }
}

static int qv_is_set(const char *variable) { return getenv(variable) && *getenv(variable); }

static void qv_stop_before(long step) {
    int key;
    if (!qv_is_set("QUIVER_WAIT")) {
        QV_BREAK(); /* The step is next: set a breakpoint in the game, and continue. */
        if (!qv_unseen) return;
    }
    fprintf(stderr, "Process %ld is waiting before step %ld. Attach a debugger, then press Enter.\n",
            (long)QV_SYSTEM(getpid)(), step);
    while ((key = getchar()) != EOF && key != '\n') {}
    QV_BREAK(); /* The step is next: set a breakpoint in the game, and continue. */
}

/* ---- Dice and marks ---- */

/* The next face of this purpose or, if the play has none at all, the next in order. A face that is
 * lent in that way is not taken from its own die. */
static long qv_stored_face(const char *purpose) {
    const quiver_json *face = qv_now.faces, *own = qv_now.purposes;
    int known = 0;
    for (; own && !known; own = own->next) known = quiver_is(own, purpose);
    own = qv_now.purposes;
    for (size_t at = 0; face; at++, face = face->next, own = own ? own->next : NULL) {
        char *taken;
        if (at == qv_now.taken.length) qv_put(&qv_now.taken, "f");
        taken = qv_now.taken.text + at;
        if (known ? *taken == 'u' || !quiver_is(own, purpose) : *taken != 'f') continue;
        *taken = known ? 'u' : 'l';
        return qv_is_number(face) ? strtol(face->text, NULL, 10) : 0;
    }
    return 0;
}

int quiver_roll(const char *purpose, int sides, int drawn) {
    long value;
    if (!qv_now.active) return drawn;
    if (drawn < 1 || drawn > sides) {
        QV_FAIL("the die for %s drew %d, but its faces must be 1 to %d", purpose, drawn, sides);
        return drawn;
    }
    value = qv_stored_face(purpose ? purpose : "");
    if (value < 1 || value > sides) value = drawn;
    quiver_object(&qv_now.rolls, NULL);
    quiver_text(&qv_now.rolls, "for", purpose);
    quiver_int(&qv_now.rolls, "sides", sides);
    quiver_int(&qv_now.rolls, "value", value);
    quiver_end(&qv_now.rolls);
    return (int)value;
}

/* The names follow each other in `marks`, each with its closing zero. */
void quiver_mark(const char *name) {
    quiver_out *marks = &qv_now.marks;
    if (!qv_now.active) return;
    for (size_t at = 0; at < marks->length; at += strlen(marks->text + at) + 1)
        if (!strcmp(marks->text + at, name)) return;
    quiver_bytes(marks, name, strlen(name) + 1);
}

/* ---- Serving ---- */

static struct {
    const quiver_engine *engine;
    void *game;
    int playing, may_ask, leaving, broken;
    int requests, replies;
    long step, stop;
    quiver_out line, reply;
    quiver_out written; /* By the game, for a save, a suggestion, a picture or a mirror. */
    quiver_json *request; /* The latest, and after it those that the game may still hold. */
    int put_back; /* Whether `line` must be answered once the game has been left. */
    jmp_buf outside;
} qv_server;

#define QV_OFFERS(callback) (qv_server.engine->callback || (QV_FAIL("this engine has no " #callback), 0))

static void qv_reach(long step) {
    qv_server.step = step;
    if (step == qv_server.stop) qv_stop_before(step);
}

static void qv_names(quiver_out *out, const char *name, const char *const *names) {
    if (!names) return;
    quiver_list(out, name);
    while (*names) quiver_text(out, NULL, *names++);
    quiver_end(out);
}

static void qv_hello(const quiver_engine *engine, quiver_out *out) {
    quiver_int(out, "protocol", 1);
    quiver_text(out, "name", engine->name ? engine->name : "game");
    quiver_text(out, "version", engine->version ? engine->version : "unknown");
    quiver_list(out, "can");
    if (engine->save_file || engine->load_file) quiver_text(out, NULL, "files");
    if (engine->mirror) quiver_text(out, NULL, "mirror");
    if (engine->picture) quiver_text(out, NULL, "picture");
    if (engine->reseed) quiver_text(out, NULL, "reseed");
    if (engine->rolls) quiver_text(out, NULL, "rolls");
    if (engine->save || engine->load || engine->save_file || engine->load_file)
        quiver_text(out, NULL, "save");
    if (engine->take_seat) quiver_text(out, NULL, "seats");
    if (engine->suggest) quiver_text(out, NULL, "suggest");
    if (engine->undo) quiver_text(out, NULL, "undo");
    quiver_end(out);
    qv_names(out, "phases", engine->phases);
    qv_names(out, "marks", engine->marks);
}

/* Says whether there is a result. Quiver would pass over a misspelt member, and never compare it. */
static int qv_check_members(const quiver_out *out) {
    static const char *const known[] = {"\"state\"",  "\"phase\"", "\"to_act\"",
                                        "\"result\"", "\"legal\"", "\"violations\""};
    int has_result = 0, depth = 0;
    for (const char *at = out->text; *at; at++) {
        const char *name = at;
        size_t i = 0;
        if (*at != '"') {
            depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
            continue;
        }
        while (*++at && *at != '"') at += *at == '\\' && at[1];
        if (!*at) break;
        if (depth != 1 || at[1] != ':') continue;
        has_result |= !strncmp(name, "\"result\"", 8);
        while (i < QV_COUNT(known) && strncmp(name, known[i], strlen(known[i]))) i++;
        if (i == QV_COUNT(known))
            QV_FAIL("observe wrote %.*s, not one of state, phase, to_act, result, legal, violations",
                    (int)(at + 1 - name), name);
    }
    return has_result;
}

/* Writes the observation again, without what a question's phase and choices replace. */
static void qv_make_way(quiver_out *out, const char *phase, const char *choices) {
    size_t opening = strlen("@quiver ");
    quiver_json *seen;
    quiver_end(out);
    seen = quiver_parse(out->text + opening, out->length - opening);
    out->text[out->length = opening] = 0;
    qv_open(out, "{}");
    for (const quiver_json *part = seen ? seen->first : NULL; part; part = part->next)
        if (!(phase && !strcmp(part->name, "phase")) && !(choices && !strcmp(part->name, "legal")))
            quiver_copy(out, part->name, part);
    quiver_free(seen);
}

static void qv_observe(const char *phase, const char *choices, int is_over) {
    const quiver_out *marks = &qv_now.marks;
    quiver_out *out = &qv_server.reply;
    if (qv_now.rejection || qv_server.leaving || !QV_OFFERS(observe)) return;
    qv_server.engine->observe(qv_server.game, out);
    if (out->depth != 1) QV_FAIL("observe must call quiver_end once for each list and object");
    if (qv_check_members(out)) is_over = 0;
    if (qv_now.rejection) return;
    if (is_over) quiver_text(out, "result", "over");
    if ((phase && strstr(out->text, "\"phase\":")) || (choices && strstr(out->text, "\"legal\":")))
        qv_make_way(out, phase, choices);
    if (phase) quiver_text(out, "phase", phase);
    if (choices) quiver_raw(out, "legal", choices);
    if (qv_now.rolls.length) {
        quiver_list(out, "rolls");
        qv_put(out, qv_now.rolls.text);
        quiver_end(out);
    }
    if (!marks->length) return;
    quiver_list(out, "marks");
    for (size_t at = 0; at < marks->length; at += strlen(marks->text + at) + 1)
        quiver_text(out, NULL, marks->text + at);
    quiver_end(out);
}

static void qv_end_game(void) {
    void *game = qv_server.game;
    qv_server.game = NULL;
    qv_server.playing = 0;
    if (game && qv_server.engine->destroy) qv_server.engine->destroy(game);
}

static int64_t qv_seed(const quiver_json *request) {
    const quiver_json *seed = quiver_member(request, "seed");
    return seed ? quiver_as_int(seed) : 1;
}

static void qv_read_file(const char *path, quiver_out *bytes) {
    char buffer[4096];
    int file = qv_open_file(path, O_RDONLY);
    long size = -1;
    while (file >= 0 && (size = (long)QV_SYSTEM(read)(file, buffer, sizeof buffer)) > 0)
        quiver_bytes(bytes, buffer, (size_t)size);
    if (size < 0) QV_FAIL("cannot read %s", path);
    if (file >= 0) QV_SYSTEM(close)(file);
}

static void qv_load(const quiver_json *request) {
    const quiver_engine *engine = qv_server.engine;
    const quiver_json *file = quiver_member(request, "file"), *save = quiver_member(request, "save"),
                      *base64 = quiver_member(request, "save_base64");
    quiver_out *bytes = &qv_server.written;
    if (file && engine->load_file) {
        qv_server.game = engine->load_file(quiver_as_text(file));
    } else {
        if (file) qv_read_file(quiver_as_text(file), bytes);
        else if (base64) qv_from_base64(bytes, quiver_as_text(base64));
        else if (qv_expect(save && save->kind == QUIVER_TEXT, save, "a save"))
            quiver_bytes(bytes, save->text, save->length);
        if (!qv_now.rejection && QV_OFFERS(load)) qv_server.game = engine->load(bytes->text, bytes->length);
    }
    if (!qv_now.rejection && engine->reseed && quiver_member(request, "seed"))
        engine->reseed(qv_server.game, qv_seed(request));
}

static void qv_save(const quiver_json *file, quiver_out *out) {
    const quiver_engine *engine = qv_server.engine;
    quiver_out *bytes = &qv_server.written;
    int written;
    if (file && engine->save_file) {
        engine->save_file(qv_server.game, quiver_as_text(file));
        return;
    }
    if (engine->save) engine->save(qv_server.game, bytes);
    else quiver_refuse("this engine has no save");
    if (!file) qv_save_member(out, bytes->text, bytes->length);
    if (!file || qv_now.rejection) return;
    written = qv_open_file(quiver_as_text(file), O_WRONLY | O_CREAT | O_TRUNC);
    if (written < 0 || qv_write_all(written, bytes->text, bytes->length)) QV_FAIL("cannot write %s", file->text);
    if (written >= 0) QV_SYSTEM(close)(written);
}

static void qv_begin_game(const quiver_json *request, int loads) {
    static const quiver_json empty = {QUIVER_OBJECT, NULL, 0, NULL, 0, NULL, NULL};
    const quiver_engine *engine = qv_server.engine;
    const quiver_json *setup = quiver_member(request, "setup"), *seat = quiver_member(request, "seat");
    qv_end_game();
    qv_reach(0);
    if (loads) qv_load(request);
    else if (QV_OFFERS(start)) qv_server.game = engine->start(setup ? setup : &empty, qv_seed(request));
    if (seat && !qv_now.rejection && QV_OFFERS(take_seat))
        engine->take_seat(qv_server.game, quiver_as_text(seat));
    qv_server.playing = !qv_now.rejection;
}

/* Runs the game's own loop, if it has one. A loop that fails takes its game with it. */
static void qv_run(void) {
    if (qv_now.rejection || !qv_server.engine->run) return;
    qv_server.playing = 0;
    qv_server.may_ask = 1;
    qv_server.engine->run(qv_server.game);
    qv_server.may_ask = 0;
    qv_server.playing = !qv_now.rejection;
}

static void qv_mirror(const quiver_json *request, quiver_out *out) {
    static const char *const subjects[] = {"setup", "save", "decision", "observation"};
    for (size_t i = 0; i < QV_COUNT(subjects); i++) {
        const quiver_json *value = quiver_member(request, subjects[i]);
        if (!value || !QV_OFFERS(mirror)) continue;
        qv_server.engine->mirror(qv_server.game, subjects[i], value, &qv_server.written);
        quiver_raw(out, subjects[i], qv_server.written.text);
        return;
    }
    QV_FAIL("mirror needs setup, save, decision or observation");
}

static void qv_picture(const quiver_out *picture, quiver_out *out) {
    size_t end = picture->length;
    while (end && strchr(" \t\r\n", picture->text[end - 1])) end--;
    quiver_text(out, end >= 6 && !strncmp(picture->text + end - 6, "</svg>", 6) ? "svg" : "text",
                picture->text);
}

static void qv_answer(const quiver_json *request) {
    const quiver_engine *engine = qv_server.engine;
    const quiver_json *op = quiver_member(request, "op");
    quiver_out *written = &qv_server.written, *out = &qv_server.reply;
    if (quiver_is(op, "hello")) {
        qv_hello(engine, out);
    } else if (quiver_is(op, "mirror")) {
        qv_mirror(request, out);
    } else if (quiver_is(op, "start") || quiver_is(op, "load")) {
        qv_begin_game(request, quiver_is(op, "load"));
        qv_run();
        qv_observe(NULL, NULL, engine->run != NULL);
    } else if (!qv_server.playing) {
        QV_FAIL("no game is in progress: start or load one");
    } else if (quiver_is(op, "apply") && engine->run) {
        quiver_refuse("the game is over");
    } else if (quiver_is(op, "apply") && QV_OFFERS(apply)) {
        qv_reach(qv_server.step + 1);
        qv_server.may_ask = 1;
        engine->apply(qv_server.game, quiver_member(request, "decision"));
        qv_server.may_ask = 0;
        qv_observe(NULL, NULL, 0);
    } else if (quiver_is(op, "undo") && QV_OFFERS(undo)) {
        qv_reach(qv_server.step + 1);
        engine->undo(qv_server.game);
        qv_run();
        qv_observe(NULL, NULL, engine->run != NULL);
    } else if (quiver_is(op, "save")) {
        qv_save(quiver_member(request, "file"), out);
    } else if (quiver_is(op, "suggest") && QV_OFFERS(suggest)) {
        engine->suggest(qv_server.game, qv_seed(request), written);
        if (written->length) quiver_raw(out, "decision", written->text);
    } else if (quiver_is(op, "picture") && QV_OFFERS(picture)) {
        engine->picture(qv_server.game, written);
        qv_picture(written, out);
    } else {
        QV_FAIL("unknown op \"%s\"", op && op->text ? op->text : "");
    }
}

#ifdef QV_EXCEPTIONS
struct qv_abandoned {};
#define QV_LEAVE() throw qv_abandoned()
#define QV_TRY(work) do { try { work; } catch (...) { qv_reject_exception(); } } while (0)

static void qv_reject_exception(void) {
    try {
        throw;
    } catch (const qv_abandoned &) {
    } catch (const quiver_refused &refusal) {
        quiver_refuse("%s", refusal.what());
    } catch (const std::exception &error) {
        QV_FAIL("exception: %s", error.what());
    } catch (...) {
        QV_FAIL("the game threw something that is no std::exception");
    }
}

static void qv_answer_or_leave(const quiver_json *request) { QV_TRY(qv_answer(request)); }
#else
#define QV_LEAVE() longjmp(qv_server.outside, 1)
#define QV_TRY(work) work

static void qv_answer_or_leave(const quiver_json *request) {
    if (!setjmp(qv_server.outside)) qv_answer(request);
}
#endif

static void qv_clear(quiver_out *out) {
    out->length = 0;
    out->depth = out->broken = 0;
    qv_put(out, "");
}

static void qv_begin_reply(void) {
    qv_clear(&qv_server.reply);
    qv_put(&qv_server.reply, "@quiver ");
    qv_open(&qv_server.reply, "{}");
}

/* Reads a request and begins its reply. Gives 0 at the end. */
static int qv_next_request(void) {
    quiver_out *line = &qv_server.line;
    quiver_json *request;
    while (!qv_server.put_back) {
        if (qv_server.broken || !qv_read_line(qv_server.requests, line)) return 0;
        if (strspn(line->text, " \t\r") < line->length) break;
    }
    qv_clear(&qv_now.rolls);
    qv_clear(&qv_now.marks);
    qv_clear(&qv_now.taken);
    qv_clear(&qv_server.written);
    qv_now.rejection = NULL;
    qv_now.active = 1;
    qv_begin_reply();
    qv_server.put_back = 0;
    request = quiver_parse(line->text, line->length);
    if (!request) request = qv_new_value();
    request->next = qv_server.request;
    qv_server.request = request;
    qv_now.faces = quiver_item(quiver_member(request, "rolls"), 0);
    qv_now.purposes = quiver_item(quiver_member(request, "rolls_for"), 0);
    return 1;
}

static void qv_send(void) {
    quiver_out *reply = &qv_server.reply;
    qv_now.active = 0;
    if (qv_now.rejection) {
        qv_begin_reply();
        quiver_text(reply, qv_now.rejection, qv_now.reason);
    }
    qv_put(reply, "}\n");
    fflush(stdout);
    qv_server.broken = qv_write_all(qv_server.replies, reply->text, reply->length) != 0;
    if (qv_server.broken) perror("cannot write a reply to Quiver");
}

/* Answers requests up to a decision that is among the choices. Gives 0 if the game must be left. */
static int qv_wait_for_decision(const quiver_json *choices) {
    while (qv_next_request()) {
        const quiver_json *request = qv_server.request, *op = quiver_member(request, "op");
        qv_server.put_back = quiver_is(op, "start") || quiver_is(op, "load") || quiver_is(op, "undo");
        if (qv_server.put_back) break;
        if (quiver_is(op, "apply")) {
            const quiver_json *choice = quiver_item(choices, 0);
            while (choice && !qv_same(choice, quiver_member(request, "decision"))) choice = choice->next;
            if (choice || !choices) return 1;
            quiver_refuse("that is not one of the choices");
        } else {
            QV_TRY(qv_answer(request));
        }
        qv_send();
    }
    return 0;
}

static void qv_leave(void) {
    qv_now.active = 0;
    if (qv_server.leaving++ < 100) QV_LEAVE();
    if (qv_server.put_back)
        fputs("the game keeps asking: let what quiver_ask throws pass, or set fresh_process = true\n", stderr);
    exit(qv_server.put_back);
}

const quiver_json *quiver_ask(const char *phase, const char *choices) {
    quiver_json *allowed;
    int was_playing = qv_server.playing, answered;
    if (qv_server.leaving) qv_leave();
    if (!qv_server.may_ask) {
        fputs("fatal: quiver_ask belongs in run or apply, under quiver_serve\n", stderr);
        abort();
    }
    qv_server.may_ask = 0;
    qv_server.playing = 1;
    allowed = choices ? quiver_parse(choices, strlen(choices)) : NULL;
    QV_TRY(qv_observe(phase, choices, 0));
    qv_send();
    answered = qv_wait_for_decision(allowed);
    quiver_free(allowed);
    if (!answered) qv_leave();
    qv_server.may_ask = 1;
    qv_server.playing = was_playing;
    qv_reach(qv_server.step + 1);
    return quiver_member(qv_server.request, "decision");
}

/* Keeps the standard streams for the protocol, out of reach of the game and its libraries. */
static void qv_claim_streams(void) {
    int silent[2];
    fflush(stdout);
    qv_server.requests = qv_keep(0);
    qv_server.replies = qv_keep(1);
    /* A prompt that was never turned into quiver_ask must wait, and not take EOF for its answer. */
    if (!QV_PIPE(silent)) QV_SYSTEM(dup2)(silent[0], 0);
    QV_SYSTEM(dup2)(2, 1);
    /* A crash would lose what is in a buffer, and the last words matter most. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
#ifdef _WIN32
    /* A failed assert or a crash would open a dialog that nobody closes. */
    _set_error_mode(_OUT_TO_STDERR);
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
#if defined(_MSC_VER) || defined(_UCRT)
    _set_abort_behavior(0, _WRITE_ABORT_MSG | _CALL_REPORTFAULT);
#endif
#endif
}

int quiver_serve(const quiver_engine *engine) {
    memset(&qv_server, 0, sizeof qv_server);
    qv_server.engine = engine;
    qv_server.stop = -1;
    if (qv_is_set("QUIVER_REQUESTS")) {
        qv_server.requests = qv_open_named("QUIVER_REQUESTS", O_RDONLY);
        qv_server.replies = qv_is_set("QUIVER_REPLIES")
                                ? qv_open_named("QUIVER_REPLIES", O_WRONLY | O_CREAT | O_TRUNC)
                                : qv_keep(1);
        if (qv_is_set("QUIVER_STOP")) qv_server.stop = atol(getenv("QUIVER_STOP"));
    } else {
        qv_claim_streams();
    }
    qv_server.broken = qv_server.requests < 0 || qv_server.replies < 0;
    if (qv_server.broken) perror("cannot open Quiver's requests or replies");
    while (qv_next_request()) {
        qv_answer_or_leave(qv_server.request);
        if (!qv_server.leaving) qv_send();
        qv_server.leaving = qv_server.may_ask = 0;
        quiver_free(qv_server.request);
        qv_server.request = NULL;
    }
    qv_end_game();
    free(qv_server.written.text);
    free(qv_server.line.text);
    free(qv_server.reply.text);
    return qv_server.broken;
}

/* ---- The journal ---- */

static quiver_out qv_journal_line(int format, const char *version) {
    quiver_out line = qv_new();
    quiver_object(&line, NULL);
    if (!format) return line;
    quiver_int(&line, "quiver", format);
    quiver_text(&line, "version", version ? version : "unknown");
    return line;
}

/* One write a line, and no buffer, so that a crash loses nothing. */
static int qv_journal_write(const char *path, int flags, quiver_out *line) {
    int file = line->broken ? -1 : qv_open_file(path, O_WRONLY | flags), result = -1;
    qv_put(line, "}\n");
    if (file >= 0) {
        result = qv_write_all(file, line->text, line->length);
        if (QV_SYSTEM(close)(file)) result = -1;
    }
    free(line->text);
    return result;
}

int quiver_journal_start(const char *path, const char *version, const char *setup, int64_t seed) {
    quiver_out line = qv_journal_line(1, version);
    quiver_raw(&line, "setup", setup);
    quiver_int(&line, "seed", seed);
    return qv_journal_write(path, O_CREAT | O_EXCL, &line);
}

int quiver_journal_load(const char *path, const char *version, const void *save, size_t length) {
    quiver_out line = qv_journal_line(1, version);
    qv_save_member(&line, (const char *)save, length);
    return qv_journal_write(path, O_CREAT | O_EXCL, &line);
}

int quiver_journal_load_with_seed(const char *path, const char *version, const void *save,
                                  size_t length, int64_t seed) {
    quiver_out line = qv_journal_line(2, version);
    qv_save_member(&line, (const char *)save, length);
    quiver_int(&line, "seed", seed);
    return qv_journal_write(path, O_CREAT | O_EXCL, &line);
}

int quiver_journal_decision(const char *path, const char *decision) {
    quiver_out line = qv_journal_line(0, NULL);
    quiver_raw(&line, "decision", decision);
    return qv_journal_write(path, O_APPEND, &line);
}

int quiver_journal_undo(const char *path) {
    quiver_out line = qv_journal_line(0, NULL);
    quiver_bool(&line, "undo", 1);
    return qv_journal_write(path, O_APPEND, &line);
}

#ifdef _MSC_VER
#pragma warning(pop)
#endif
#endif /* QUIVER_IMPLEMENTATION */
