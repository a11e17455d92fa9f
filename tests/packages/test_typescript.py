"""TypeScript is compiled by a package from the registry, which here is this host's own compiler."""

import json
import shutil
from pathlib import Path

import pytest

SOURCE = """
import { first } from "./pick";
require("readline").createInterface({ input: process.stdin }).on("line", (line: string) => {
  const { type, id, legal } = JSON.parse(line);
  if (type === "hello") console.log(JSON.stringify({ type: "ready" }));
  if (type === "act") console.log(JSON.stringify({ id, action: first(legal) }));
});
"""
CONFIG = '{"compilerOptions": {"outDir": "dist", "types": ["node"]}, "include": ["src"]}'


@pytest.mark.slow
@pytest.mark.needs("node", "npm", "tsc")
@pytest.mark.parametrize(
    ("files", "run"),
    [
        ({"README": ""}, "node ./src/ace.js"),
        ({"tsconfig.json": CONFIG}, "node ./src/ace.js"),
        (
            {
                "tsconfig.json": CONFIG,
                "package.json": json.dumps(
                    {
                        "scripts": {"build": "tsc", "start": "node dist/ace.js"},
                        "devDependencies": {"typescript": "^5", "jest": "*"},
                    }
                ),
            },
            "node dist/ace.js",
        ),
    ],
    ids=["sources", "tsconfig.json", "package.json"],
)
def test_typescript_is_compiled_and_plays(registry, arena, files, run):
    library = Path(shutil.which("tsc")).resolve().parents[1] / "lib"
    parts = (*library.glob("lib*.d.ts"), *library.glob("*tsc.js"))
    compiler = {f"lib/{file.name}": file.read_text() for file in parts}
    compiler["tsc"] = "#!/usr/bin/env node\nrequire('./lib/tsc.js')"
    registry.npm("typescript", "5.0.0", compiler, bin={"tsc": "tsc"})
    registry.npm("@types/node", "20.0.0", {"index.d.ts": "declare var require: any, process: any"})
    pick = "export const first = (all: string[]) => all[0];"
    for name, text in {"src/ace.ts": SOURCE, "src/pick.ts": pick, **files}.items():
        arena.write(f"ace/{name}", text)
    done = arena("check", "./ace")
    assert "Package: typescript 5.0.0, sha256 " in done.stdout
    assert f"Run with: {run}\n" in done.stdout
    assert done.stderr == ""
