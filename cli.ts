#!/usr/bin/env node
/**
 * The `blackbox` executable.
 *
 * @module
 */
import { main } from "./src/cli/main.ts";
import { commandLine, exitWith } from "./src/host/process.ts";

main(commandLine()).then(exitWith);
