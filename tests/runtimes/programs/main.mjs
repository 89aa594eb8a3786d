// main.mjs <the SDK's file> <runSuite | runUnderCli> <the model's address>
import process from "node:process";
import * as suite from "./suite.mjs";

const [sdk, task, url] = process.argv.slice(2);
const { blackbox } = await import(sdk);
console.log(JSON.stringify(await suite[task](blackbox, url)));
