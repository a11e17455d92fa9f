// A bot for Cöch, Coinche and Cego, unless a line above or a bot.toml names other games.
// To make it stronger, improve `choose`. stdout is for replies: log to stderr.
//
// The rules and the messages are on the contest's site, at start.html. In Trick Arena's
// repository, they are in arena/games/coch/rules.md, arena/games/coinche/rules.md,
// arena/games/cego/rules.md and docs/protocol.md. `arena games GAME` prints any game's.
#define _POSIX_C_SOURCE 200809L

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
    JsonKind kind;
    double number;      // A number's value is here, and true is stored as 1.
    char *text;         // A string's text is here in UTF-8. Other kinds have NULL.
    int count;          // An array or an object has this many items.
    struct Json *items;
    char *key;          // An item of an object has its key here.
} Json;

// These return the item at a key or an index, or a JSON_NULL if it is missing, so calls can nest.
const Json *json_get(const Json *object, const char *key);
const Json *json_at(const Json *array, int index);

// Returns whether the value is a string equal to `text`.
bool json_is(const Json *value, const char *text);

typedef struct {
    const char *game;     // "coch", "coinche" or "cego"
    int seat;
    const Json *phase;    // "auction", "exchange" or "play"
    const Json *hand;     // your cards, such as ["7S", "10H"]
    const Json *legal;    // the actions open to you; in an auction, the most passive comes first
    const Json *trick;    // the [seat, card] pairs in this trick so far
    const Json *contract; // the standing bid, or of kind JSON_NULL
    const Json *request;  // all the rest, as in json_get(view->request, "totals")

    double allowed_seconds; // the most that this move may take
    double average_seconds; // keep the mean of your moves below this
} View;

// Returns one of the `legal` actions.
static const char *choose(const View *view) {
    if (json_is(view->phase, "auction")) return json_at(view->legal, 0)->text;
    return json_at(view->legal, rand() % view->legal->count)->text;
}

// Receives each event once, in order. Record here which cards have been played.
static void note(const Json *event) {
    if (json_is(json_get(event, "type"), "board")) {
        srand((unsigned)json_get(event, "seed")->number); // So that a match can be repeated.
    }
}

// The rest speaks the protocol and reads JSON. You should not need to change it.

static const Json MISSING = {.kind = JSON_NULL};

static void require(bool holds, const char *at) {
    if (holds) return;
    fprintf(stderr, "cannot read JSON at: %.40s\n", at);
    exit(1);
}

// Skips white space, then consumes `token` if it is next, and returns whether it was.
static bool take(const char **at, const char *token) {
    *at += strspn(*at, " \t\r\n");
    if (strncmp(*at, token, strlen(token)) != 0) return false;
    *at += strlen(token);
    return true;
}

static void expect(const char **at, const char *token) {
    bool found = take(at, token);
    require(found, *at);
}

static unsigned read_hex(const char **at) {
    char digits[5] = {0};
    strncpy(digits, *at, 4);
    require(strspn(digits, "0123456789abcdefABCDEF") == 4, *at);
    *at += 4;
    return (unsigned)strtoul(digits, NULL, 16);
}

// Turns what follows a \u into UTF-8, and returns the end of what it wrote.
static char *read_unicode(const char **at, char *out) {
    unsigned code = read_hex(at);
    if (code >= 0xD800 && code < 0xDC00 && strncmp(*at, "\\u", 2) == 0) { // A surrogate pair.
        *at += 2;
        code = 0x10000 + ((code & 0x3FF) << 10) + (read_hex(at) & 0x3FF);
    }
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)("\x00\xC0\xE0\xF0"[more] | code >> 6 * more);
    while (more--) *out++ = (char)(0x80 | (code >> 6 * more & 0x3F));
    return out;
}

// Reads a string whose opening quote has been consumed.
static char *read_string(const char **at) {
    static const char escapes[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *end = *at;
    while (*end && *end != '"') end += *end == '\\' && end[1] ? 2 : 1;
    char *text = malloc((size_t)(end - *at) + 1), *out = text;
    require(*end && text, *at);
    while (*at < end) {
        char next = *(*at)++;
        if (next != '\\') {
            *out++ = next;
        } else if ((next = *(*at)++) == 'u') {
            out = read_unicode(at, out);
        } else {
            const char *escape = strchr(escapes, next);
            require(escape, *at);
            *out++ = meanings[escape - escapes];
        }
    }
    *out = '\0';
    *at = end + 1;
    return text;
}

static Json read_value(const char **at);

static Json read_items(const char **at, JsonKind kind, const char *closer) {
    Json whole = {.kind = kind};
    size_t capacity = 0;
    while (!take(at, closer)) {
        if (whole.count > 0) expect(at, ",");
        char *key = NULL;
        if (kind == JSON_OBJECT) {
            expect(at, "\"");
            key = read_string(at);
            expect(at, ":");
        }
        if ((size_t)whole.count == capacity) {
            capacity = 2 * capacity + 4;
            whole.items = realloc(whole.items, capacity * sizeof(Json));
            require(whole.items, *at);
        }
        whole.items[whole.count] = read_value(at);
        whole.items[whole.count++].key = key;
    }
    return whole;
}

static Json read_value(const char **at) {
    if (take(at, "{")) return read_items(at, JSON_OBJECT, "}");
    if (take(at, "[")) return read_items(at, JSON_ARRAY, "]");
    if (take(at, "\"")) return (Json){.kind = JSON_STRING, .text = read_string(at)};
    if (take(at, "true")) return (Json){.kind = JSON_BOOL, .number = 1};
    if (take(at, "false")) return (Json){.kind = JSON_BOOL};
    if (take(at, "null")) return MISSING;
    char *end;
    double number = strtod(*at, &end);
    require(end > *at, *at);
    *at = end;
    return (Json){.kind = JSON_NUMBER, .number = number};
}

// Parses the text, or ends the program if it is not JSON. The result lasts until json_free.
Json json_parse(const char *text) {
    Json value = read_value(&text);
    require(text[strspn(text, " \t\r\n")] == '\0', text);
    return value;
}

void json_free(Json *value) {
    for (int i = 0; i < value->count; i++) json_free(&value->items[i]);
    free(value->items);
    free(value->text);
    free(value->key);
    *value = MISSING;
}

const Json *json_get(const Json *object, const char *key) {
    for (int i = 0; object->kind == JSON_OBJECT && i < object->count; i++) {
        if (strcmp(object->items[i].key, key) == 0) return &object->items[i];
    }
    return &MISSING;
}

const Json *json_at(const Json *array, int index) {
    return index >= 0 && index < array->count ? &array->items[index] : &MISSING;
}

bool json_is(const Json *value, const char *text) {
    return value->kind == JSON_STRING && strcmp(value->text, text) == 0;
}

// Returns the time at a key, or move_seconds in a contest that sets no average.
static double seconds(const Json *message, const char *key, const Json *hello) {
    const Json *given = json_get(message, key);
    return (given->kind == JSON_NUMBER ? given : json_get(hello, "move_seconds"))->number;
}

static void reply(const Json *hello, const Json *request) {
    const Json *events = json_get(request, "events");
    for (int i = 0; i < events->count; i++) note(json_at(events, i));
    View view = {
        .game = json_get(hello, "game")->text,
        .seat = (int)json_get(hello, "seat")->number,
        .phase = json_get(request, "phase"),
        .hand = json_get(request, "hand"),
        .legal = json_get(request, "legal"),
        .trick = json_get(request, "trick"),
        .contract = json_get(request, "contract"),
        .request = request,
        .allowed_seconds = seconds(request, "allowed_seconds", hello),
        .average_seconds = seconds(hello, "average_seconds", hello),
    };
    printf("{\"id\":%.0f,\"action\":\"%s\"}\n", json_get(request, "id")->number, choose(&view));
}

int main(void) {
    char *line = NULL;
    size_t capacity = 0;
    if (getline(&line, &capacity, stdin) < 0) return 0;
    Json hello = json_parse(line);
    puts("{\"type\":\"ready\"}");
    fflush(stdout);

    while (getline(&line, &capacity, stdin) >= 0) {
        Json message = json_parse(line);
        if (json_is(json_get(&message, "type"), "act")) reply(&hello, &message);
        fflush(stdout);
        json_free(&message);
    }
    json_free(&hello);
    free(line);
    return 0;
}
