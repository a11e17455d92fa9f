"""One sandboxed tournament, with a bot in each language. Each plays the first legal action."""

import pytest

from tests.support.sources import bot, cpp_bot

C = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    static char line[65536], action[32];
    while (fgets(line, sizeof line, stdin)) {
        char *legal = strstr(line, "\"legal\":[\""), *id = strstr(line, "\"id\":");
        if (strstr(line, "\"hello\"")) puts("{\"type\":\"ready\"}");
        else if (legal && sscanf(legal + 10, "%31[^\"]", action))
            printf("{\"id\":%d,\"action\":\"%s\"}\n", atoi(id + 5), action);
        fflush(stdout);
    }
}
"""
JAVASCRIPT = """
const fs = require("fs");
fs.promises.writeFile(require("os").tmpdir() + "/notes", "x");
require("readline").createInterface({ input: process.stdin }).on("line", (line) => {
  const { type, id, legal } = JSON.parse(line);
  if (type === "hello") console.log(JSON.stringify({ type: "ready" }));
  if (type === "act") console.log(JSON.stringify({ id, action: legal[0] }));
});
"""
JAVA = r"""
import java.nio.file.Files;
import java.util.*;
import java.util.regex.*;
public class Player {
    public static void main(String[] arguments) throws Exception {
        Files.writeString(Files.createTempFile("notes", ""), "" + new java.security.SecureRandom().nextInt());
        Pattern request = Pattern.compile("\"id\":(\\d+).*?\"legal\":\\[(\"[^\"]*\")");
        System.out.println("{\"type\":\"ready\"}");
        for (Scanner lines = new Scanner(System.in); lines.hasNextLine();) {
            Matcher found = request.matcher(lines.nextLine());
            if (found.find())
                System.out.println("{\"id\":" + found.group(1) + ",\"action\":" + found.group(2) + "}");
        }
    }
}
"""  # noqa: E501
RUST = r"""
fn between<'a>(line: &'a str, start: &str, end: char) -> Option<&'a str> {
    line.split_once(start)?.1.split(end).next()
}
fn main() {
    let _ = std::collections::HashSet::from([1]);
    std::thread::spawn(|| println!("{{\"type\":\"ready\"}}")).join().unwrap();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if let Some(action) = between(&line, "\"legal\":[\"", '"') {
            let id = between(&line, "\"id\":", ',').unwrap();
            println!("{{\"id\":{id},\"action\":\"{action}\"}}");
        }
    }
}
"""
SOURCES = {
    "python.py": bot(start="import numpy; numpy.linalg.inv(numpy.eye(300))"),
    "node.js": JAVASCRIPT,
    "c.c": C,
    "cpp.cpp": cpp_bot(),
    "java.java": JAVA,
    "rust.rs": RUST,
}


@pytest.mark.needs("node", "cc", "c++", "javac", "rustc")
@pytest.mark.slow
def test_six_languages_play_together_with_no_fault(arena):
    for name, source in SOURCES.items():
        arena.write(name, source)
    arena("run", arena.write("t.toml", f'games = "cego"\nboards = 3\nbots = {list(SOURCES)}'))
    rows = arena.rankings()["overall"]
    assert {row["bot"]: row["faults"] for row in rows} == {n.split(".")[0]: 0 for n in SOURCES}
    assert all(row["drawn"] == row["boards"] > 0 for row in rows)
