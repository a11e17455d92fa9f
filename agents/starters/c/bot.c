// This bot plays the games that its bot.toml names, or else Cöch, Coinche and Cego.
// To make it stronger, improve `choose`.
//
// In Trick Arena's repository, the rules are in arena/games/coch/rules.md,
// arena/games/coinche/rules.md and arena/games/cego/rules.md. Another game has its own sheet.
// The messages are in docs/protocol.md. stdout is for replies: log to stderr.
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>

#include "json.h"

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

// Returns the time at a key, or move_seconds in a contest that sets no average.
static double seconds(const Json *message, const char *key, const Json *hello) {
    const Json *given = json_get(message, key);
    return (given->kind == JSON_NUMBER ? given : json_get(hello, "move_seconds"))->number;
}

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
