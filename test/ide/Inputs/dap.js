const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { Client, build, lineOf, program, runAll, source } = require("./clients");

async function debugKernel(ide) {
  let stops = 0;
  ide.on("stopped", () => ++stops);
  const stop = await ide.begin("launch", { program }, [{ line: lineOf("call") }]);
  assert.equal(stop.reason, "breakpoint");
  assert.equal(stop.threadId, await ide.findThread("aiv 0"));
  assert.equal((await ide.getFrame(stop.threadId)).line, lineOf("call"));
  assert.equal(stops, 1);

  const threadId = await ide.findThread("aiv 2");
  const locals = await ide.getLocals(threadId);
  assert.equal(locals.count.value, "102");
  assert.equal(locals.all.indexedVariables, 1 << 20);
  const page = await ide.getChildren(locals.all, { filter: "indexed", start: 1e6, count: 2 });
  assert.deepEqual(page.map((element) => Number(element.value)), [1e6, 1e6 + 1]);
  assert.equal(await ide.readFloat(page[0].memoryReference, 8), 1e6 + 2);
  const [inUb] = await ide.getChildren(locals.tile, { start: 0, count: 1 });
  assert.equal(await ide.readFloat(inUb.memoryReference, 4), 129);
  assert.equal(Number(await ide.evaluate("tile[block - 1]", threadId)), 129);

  assert.equal(inUb.evaluateName, "tile[0]");
  const assign = ({ variablesReference }) =>
    ide.ask("setVariable", { variablesReference, name: "[9]", value: "2.5" });
  assert.equal((await assign(locals.all)).value, "2.5");
  assert.equal(await ide.evaluate("x[9]", threadId), "2.5");
  await assert.rejects(assign(locals.tile));

  const write = ({ memoryReference }) =>
    ide.ask("writeMemory", { memoryReference, data: Buffer.from([0, 0, 0xc0, 0x3f]).toString("base64") });
  await write(page[0]);
  assert.equal(await ide.evaluate("x[1000000]", threadId), "1.5");
  await assert.rejects(write(inUb));
  // A view's page reaches past the end of UB.
  const end = await ide.ask("readMemory", { memoryReference: inUb.memoryReference, offset: 0x2f000, count: 1 << 17 });
  assert.equal(Buffer.from(end.data ?? "", "base64").length, 0x1000);

  const { instructionPointerReference: memoryReference } = await ide.getFrame(threadId);
  const { instructions } = await ide.ask("disassemble", {
    memoryReference, instructionOffset: -2, instructionCount: 4,
  });
  assert.deepEqual(instructions.map((code) => BigInt(code.address) - BigInt(memoryReference)),
                   [-8n, -4n, 0n, 4n]);

  assert.match(await ide.evaluate("ascend tensor tile --stats", threadId, "repl"), /191/);
  const focus = await ide.expect("stopped", () => ide.evaluate("ascend aiv 3", threadId, "repl"));
  assert.equal(focus.threadId, await ide.findThread("aiv 3"));

  assert.equal((await ide.expect("stopped", () => ide.send("stepIn", { threadId }))).threadId, threadId);
  assert.equal((await ide.getLocals(threadId)).number.value, "102");
  await ide.expect("stopped", () => ide.send("stepOut", { threadId }));
  await ide.expect("stopped", () => ide.send("next", { threadId }));
  assert.equal((await ide.getLocals(threadId)).count.value, "204");
  assert.equal((await ide.expect("exited", () => ide.send("continue", { threadId }))).exitCode, 11);
  assert.match(ide.output, /Launch of Kernel scale[^]*完成/);
}

async function useConditionAndLogPoint(ide) {
  const stop = await ide.begin("launch", { program }, [
    { line: lineOf("in Twice"), condition: "number == 101", logMessage: "next is {number + 1}" },
    { line: lineOf("loop"), condition: "block == 3 && i == 5" },
  ]);
  assert.equal(stop.threadId, await ide.findThread("aiv 3"));
  assert.equal(await ide.evaluate("count", stop.threadId), "216");
  assert.match(ide.output, /next is 102\n/);
}

/** LLDB counts the program as stopped while it tests a condition. */
async function pauseAmidConditions(ide) {
  const { threadId } = await ide.begin("launch", { program, args: ["48"] }, [{ line: lineOf("loop") }]);
  const breakpoints = [{ line: lineOf("loop"), condition: "(long)i < 0" }];
  await ide.send("setBreakpoints", { source: { path: source }, breakpoints });
  for (let round = 0; round < 5; ++round) {
    await ide.send("continue", { threadId });
    await new Promise((resolve) => setTimeout(resolve, 20));
    await ide.expect("stopped", () => ide.send("pause", { threadId }));
  }
}

async function logEveryCore(ide) {
  await ide.begin("launch", { program }, [
    { line: lineOf("in Twice"), logMessage: "number {number}" },
    { line: lineOf("after the loop") },
  ]);
  assert.deepEqual(ide.output.match(/number \d+/g).sort(), [100, 101, 102, 103].map((n) => `number ${n}`));
}

async function meetFault(ide) {
  const stop = await ide.begin("launch", { program: `${build}/example/fault/fault` });
  assert.deepEqual([stop.reason, stop.description], ["exception", "MTE_ERROR"]);
  assert.equal(stop.threadId, await ide.findThread("aiv 5"));
}

async function changeSimtThread(ide) {
  const { threadId } = await ide.begin("attach", { coreFile: `${build}/test/cores/a5_simt.core` });
  await ide.expect("invalidated", () => ide.evaluate("ascend thread 3", threadId, "repl"));
  assert.equal(await ide.evaluate("$thread", threadId), "3");
}

async function askAgainAfterCommand(ide) {
  ide.isPlain = true;
  const { threadId } = await ide.begin("attach", { coreFile: `${build}/test/cores/a5_simt.core` });
  const readRegister = async () => {
    const { scopes } = await ide.ask("scopes", { frameId: (await ide.getFrame(threadId)).id });
    const simt = (await ide.getChildren(scopes[2])).find((set) => /simt/i.test(set.name));
    return (await ide.getChildren(simt)).find((register) => register.name == "R1").value;
  };
  const before = await readRegister();
  await ide.evaluate("ascend thread 3", threadId, "repl");
  assert.notEqual(await readRegister(), before);
  assert.equal(Number(await readRegister()), Number(await ide.evaluate("$R1", threadId)));
}

async function openCore(ide) {
  const stop = await ide.begin("attach", { coreFile: `${build}/test/cores/a2_aiv_single.core` });
  assert.equal(stop.threadId, await ide.findThread("aiv 8"));
  assert.equal((await ide.getLocals(stop.threadId)).value.value, "133");
  const { cores } = JSON.parse(await ide.evaluate("ascend info cores --json", stop.threadId, "repl"));
  assert.equal(cores[0].stop_reason, "VEC_ERROR");
  await ide.ask("disconnect", {});
}

async function attach(ide) {
  const env = { ...process.env, LD_PRELOAD: `${build}/lib/libruntime_stub.so` };
  const job = spawn(program, ["2", "wait"], { env });
  try {
    await once(job.stdout, "data");
    const settings = { pid: job.pid, stopOnEntry: true };
    const { threadId } = await ide.begin("attach", settings, [{ line: lineOf("call") }]);
    job.stdin.end();
    await ide.expect("stopped", () => ide.send("continue", { threadId }));
    assert.equal(await ide.evaluate("count", await ide.findThread("aiv 1")), "101");
    const [[status]] = await Promise.all([once(job, "exit"), ide.send("disconnect", {})]);
    assert.equal(status, 11);
  } finally {
    job.kill("SIGKILL");
  }
}

runAll(() => new Client("env", "msdebug-dap"),
       [debugKernel, useConditionAndLogPoint, pauseAmidConditions, logEveryCore, meetFault,
        changeSimtThread, askAgainAfterCommand, openCore, attach]);
