/* The least that a bot can do: find the id and the first legal action, and send them back. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *id = strstr(line, "\"id\":"), *action = strstr(line, "\"legal\":[\"");
        if (id && action) {
            action += strlen("\"legal\":[\"");
            int length = (int)strcspn(action, "\"");
            printf("{\"id\":%d,\"action\":\"%.*s\"}\n", atoi(id + 5), length, action);
        } else if (strstr(line, "\"hello\"")) {
            puts("{\"type\":\"ready\"}");
        }
        fflush(stdout);
    }
}
