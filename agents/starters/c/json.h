// Reads JSON. You should not need to change this file or json.c.
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>

typedef enum { JSON_NULL, JSON_BOOL, JSON_NUMBER, JSON_STRING, JSON_ARRAY, JSON_OBJECT } JsonKind;

typedef struct Json {
    JsonKind kind;
    double number;      // of a number; 1 for true
    char *text;         // of a string, in UTF-8; otherwise NULL
    int count;          // of the items in an array or an object
    struct Json *items;
    char *key;          // of an item in an object
} Json;

// Ends the program if it cannot read the text. The result lasts until json_free.
Json json_parse(const char *text);
void json_free(Json *value);

// What is missing comes back as a JSON_NULL, so these calls can be nested.
const Json *json_get(const Json *object, const char *key);
const Json *json_at(const Json *array, int index);

// Whether the value is this string.
bool json_is(const Json *value, const char *text);

#endif
