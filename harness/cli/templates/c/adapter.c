/* Connects Nim to Quiver: players take one to three stones, and whoever takes the last wins.
 *
 * Quiver sends one JSON object a line. Each gets one line back: "@quiver ", then a JSON object.
 * The reader here finds members and numbers. For text with escapes, use a library such as cJSON. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACE " \t\r\n"

static const char *const players[] = {"first", "second"};
static int stones, turn;

/* ---- Reading JSON ---- */

static char *read_line(void) {
    size_t length = 0, room = 256;
    char *line = malloc(room);
    while (line && fgets(line + length, (int)(room - length), stdin)) {
        length += strlen(line + length);
        if (line[length - 1] == '\n') return line;
        line = realloc(line, room *= 2);
    }
    free(line);
    return NULL;
}

/* Returns the comma, colon or closing bracket that follows the value or name at `json`. */
static const char *skip(const char *json) {
    int depth = 0, quoted = 0;
    for (; *json && (quoted || depth || !strchr(",:]}", *json)); json++) {
        if (*json == '"') quoted = !quoted;
        else if (quoted) json += *json == '\\' && json[1];
        else depth += !!strchr("[{", *json) - !!strchr("]}", *json);
    }
    return json;
}

static int is_text(const char *json, const char *text) {
    size_t length = strlen(text);
    return json[0] == '"' && !strncmp(json + 1, text, length) && json[length + 1] == '"';
}

/* Returns the value of an object's member, or "" if there is none. */
static const char *member(const char *json, const char *name) {
    for (char before = '{'; *json == before; before = ',') {
        const char *key = json + 1 + strspn(json + 1, SPACE), *colon = skip(key);
        if (*colon != ':') break;
        if (is_text(key, name)) return colon + 1 + strspn(colon + 1, SPACE);
        json = skip(colon + 1);
    }
    return "";
}

static int number(const char *json, int otherwise) {
    int value;
    return sscanf(json, "%d", &value) == 1 ? value : otherwise;
}

/* ---- The game ---- */

static int is_legal(int take) { return take >= 1 && take <= 3 && take <= stones; }

static void observe(void) {
    printf("@quiver {\"state\":{\"stones\":%d},\"legal\":[", stones);
    for (int take = 1; is_legal(take); take++) printf("%s{\"take\":%d}", take > 1 ? "," : "", take);
    if (stones == 0) printf("],\"result\":{\"winner\":\"%s\"}}\n", players[1 - turn]);
    else printf("],\"to_act\":[\"%s\"]}\n", players[turn]);
}

static void start(const char *setup) {
    stones = number(member(setup, "stones"), 21);
    turn = 0;
    observe();
}

static void apply(const char *decision) {
    int take = number(member(decision, "take"), 0);
    if (!is_legal(take)) {
        puts("@quiver {\"refused\":\"take one to three of the stones that are left\"}");
        return;
    }
    stones -= take;
    turn = 1 - turn;
    observe();
}

static void load(const char *save) {
    if (sscanf(save, "\"[%d,%d]", &stones, &turn) == 2 && (turn == 0 || turn == 1)) observe();
    else puts("@quiver {\"refused\":\"this is not a save of Nim\"}");
}

static void answer(const char *request) {
    const char *op = member(request, "op");
    if (is_text(op, "hello"))
        puts("@quiver {\"protocol\":1,\"name\":\"nim\",\"version\":\"1.0\",\"can\":[\"save\"]}");
    else if (is_text(op, "start")) start(member(request, "setup"));
    else if (is_text(op, "apply")) apply(member(request, "decision"));
    else if (is_text(op, "save")) printf("@quiver {\"save\":\"[%d,%d]\"}\n", stones, turn);
    else if (is_text(op, "load")) load(member(request, "save"));
    else puts("@quiver {\"error\":\"unknown op\"}");
}

int main(void) {
    for (char *request; (request = read_line()); free(request)) {
        answer(request);
        fflush(stdout); /* Quiver waits for each reply, and a pipe is buffered. */
    }
    return 0;
}
