#!/usr/bin/env node
// Runs the quiver that this package holds for this system.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import { URL, fileURLToPath } from "node:url";

// Importing node:process would open the standard streams, which must reach quiver untouched.
const { process } = globalThis;
const isWindows = process.platform === "win32";
const program = fileURLToPath(new URL(isWindows ? "bin/quiver.exe" : "bin/quiver", import.meta.url));
const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

// Quiver stops its engines before it exits, so wait for it. On Windows it hears Ctrl-C by itself,
// and `kill` would end it at once.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
  process.on(signal, () => isWindows || child.kill(signal));
}
child.on("error", (error) => {
  process.stderr.write(`error: cannot run ${program}: ${error.message}\n`);
  process.exit(2);
});
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
