// What the tests of both debug adapters share. They run with NODE_PATH at the installed clients.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const build = process.env.MSDEBUG_BUILD;
const source = path.join(__dirname, "scale.asc");

function lineOf(marker) {
  const lines = fs.readFileSync(source, "utf8").split("\n");
  return lines.findIndex((line) => line.endsWith("// " + marker)) + 1;
}

class Client extends DebugClient {
  constructor(runtime, program) {
    super(runtime, program, "msdebug");
    this.defaultTimeout = 100000;
    this.output = "";
    this.on("output", (event) => (this.output += event.body.output));
  }

  async ask(request, parameters) {
    return (await this.send(request, parameters)).body;
  }

  async expect(event, action) {
    return (await Promise.all([this.waitForEvent(event), action()]))[0].body;
  }

  /** As VS Code does: breakpoints go in between `initialized` and `configurationDone`. */
  async begin(request, settings, breakpoints = []) {
    await this.start();
    this.ended = new Promise((resolve) => this._adapterProcess.on("exit", resolve));
    await this.send("initialize", {
      adapterID: "msdebug", linesStartAt1: true, columnsStartAt1: true, pathFormat: "path",
      supportsInvalidatedEvent: !this.isPlain,
    });
    const initialized = this.waitForEvent("initialized");
    const begun = this.send(request, settings);
    await Promise.race([initialized, begun.then(() => initialized)]);
    await this.send("setBreakpoints", { source: { path: source }, breakpoints });
    return this.expect("stopped", () => Promise.all([begun, this.send("configurationDone", {})]));
  }

  async findThread(name) {
    const { threads } = await this.ask("threads");
    const thread = threads.find((thread) => thread.name.includes(name));
    assert(thread, JSON.stringify(threads));
    return thread.id;
  }

  async getFrame(threadId) {
    return (await this.ask("stackTrace", { threadId })).stackFrames[0];
  }

  async getChildren({ variablesReference }, page = {}) {
    return (await this.ask("variables", { variablesReference, ...page })).variables;
  }

  async getLocals(threadId) {
    const { scopes } = await this.ask("scopes", { frameId: (await this.getFrame(threadId)).id });
    return Object.fromEntries((await this.getChildren(scopes[0])).map((local) => [local.name, local]));
  }

  async evaluate(expression, threadId, context = "watch") {
    const frameId = (await this.getFrame(threadId)).id;
    return (await this.ask("evaluate", { expression, frameId, context })).result;
  }

  async readFloat(memoryReference, offset = 0) {
    const { data } = await this.ask("readMemory", { memoryReference, offset, count: 4 });
    return Buffer.from(data, "base64").readFloatLE();
  }
}

/** Runs each scenario with a client of its own. */
async function runAll(makeClient, scenarios) {
  setTimeout(() => assert.fail("the test hangs"), 300000).unref();
  for (const scenario of scenarios) {
    console.log(scenario.name);
    const client = makeClient();
    try {
      await scenario(client);
    } catch (error) {
      console.error(client.output, error);
      process.exitCode = 1;
    }
    await Promise.race([client.stop(), client.ended]);
  }
  process.exit();
}

module.exports = { Client, build, lineOf, runAll, source, program: path.join(build, "test/ide/scale") };
