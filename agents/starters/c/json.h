// These functions read JSON. You should not need to change this file or json.c.
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
    JsonKind kind;
    double number;      // A number's value is here, and true is stored as 1.
    char *text;         // A string's text is here in UTF-8. Other kinds have NULL.
    int count;          // An array or an object has this many items.
    struct Json *items;
    char *key;          // An item of an object has its key here.
} Json;

// Parses the text, or ends the program if it is not JSON. The result lasts until json_free.
Json json_parse(const char *text);
void json_free(Json *value);

// These return the item at a key or an index, or a JSON_NULL if it is missing, so calls can nest.
const Json *json_get(const Json *object, const char *key);
const Json *json_at(const Json *array, int index);

// Returns whether the value is a string equal to `text`.
bool json_is(const Json *value, const char *text);

#endif
