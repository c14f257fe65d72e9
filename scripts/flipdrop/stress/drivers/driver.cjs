// Runs a JavaScript solution for runner.py, in a new context for each request.
"use strict";

const { Console } = require("console");
const EventEmitter = require("events");
const fs = require("fs");
const path = require("path");
const { Readable, Writable } = require("stream");
const util = require("util");
const vm = require("vm");

const { FLIPDROP_ANSWER, FLIPDROP_REQUESTS, FLIPDROP_REPLIES } = process.env;
const filename = process.argv[2];
const text = fs.readFileSync(filename, "utf8");
const PARAMETERS = "require, module, exports, __filename, __dirname, flipdropDecoy, flipdropOffer";
const EXIT = Symbol("the solution called process.exit");

// While the file loads, `solution` is a decoy, so that a leftover test call does nothing.
// A declared function is hoisted, and swapped here; javascript.py rewrites the other forms.
const FUNCTION_PROLOGUE = `
    var flipdropSolution;
    try { [flipdropSolution, solution] = [solution, flipdropDecoy]; } catch {}
    flipdropOffer(() => flipdropSolution ? (solution = flipdropSolution) :
        typeof solution === "function" ? solution : module.exports.solution ?? module.exports);`;

function compile() {
    const strictness = /^\s*["']use strict["']/.test(text) ? '"use strict";' : "";
    const head = FLIPDROP_ANSWER
        ? `(function (${PARAMETERS}) {${strictness}${FUNCTION_PROLOGUE}\n`
        : `(async function (${PARAMETERS}) {\n`;
    const lineOffset = 1 - head.split("\n").length;
    return new vm.Script(`${head}${text}\n})`, { filename, lineOffset });
}

// One run's own `process`, with new streams and an exit that spares the driver.
function newProcess() {
    const own = new EventEmitter();
    const output = (descriptor) =>
        new Writable({
            write(chunk, _encoding, done) {
                if (!own.hasExited) fs.writeSync(descriptor, chunk);
                done();
            },
        });
    const stdin = new Readable({
        read() {
            this.push(fs.readFileSync("/dev/stdin"));
            this.push(null);
        },
    });
    const end = (status) => {
        if (own.hasExited) return;
        own.emit("exit", status);
        Object.assign(own, { hasExited: true, exitCode: status ?? own.exitCode });
    };
    const exit = (status) => {
        end(status);
        throw EXIT;
    };
    for (const name of ["platform", "env", "version", "cwd", "nextTick", "hrtime", "memoryUsage"])
        own[name] = process[name];
    stdin.fd = 0;
    const streams = { stdin, stdout: output(1), stderr: output(2) };
    return Object.assign(own, streams, { argv: [process.argv[0], filename], end, exit });
}

function newContext(ownProcess) {
    const timers = { setTimeout, setImmediate, setInterval, clearTimeout, clearInterval };
    const others = { Buffer, TextDecoder, performance, queueMicrotask, structuredClone };
    const context = vm.createContext({
        ...timers,
        ...others,
        process: ownProcess,
        console: new Console(ownProcess.stdout, ownProcess.stderr),
    });
    context.global = vm.runInContext("this", context);
    return context;
}

function load(body, ownProcess, ...hooks) {
    const ownRequire = (name) => (/^(node:)?process$/.test(name) ? ownProcess : require(name));
    const ownModule = { exports: {} };
    ownRequire.main = FLIPDROP_ANSWER ? undefined : ownModule;
    body(ownRequire, ownModule, ownModule.exports, filename, path.dirname(filename), ...hooks);
}

function callFunction(body, ownProcess, ownGlobal) {
    let getSolution;
    let wasTested = false;
    const decoy = () => void (wasTested = true);
    ownGlobal.describe = ownGlobal.it = ownGlobal.test = () => {};
    try {
        load(body, ownProcess, decoy, (getter) => (getSolution = getter));
    } catch (error) {
        // Leftover test code may exit, object to the decoy's answer, or expect other input.
        if (!wasTested && error !== EXIT && !/readFileSync/.test(text)) throw error;
        Object.assign(ownProcess, { hasExited: false, exitCode: undefined });
    }
    const rows = fs.readFileSync("/dev/stdin", "utf8").trim().split("\n").slice(1);
    const board = ownGlobal.JSON.parse(`[[${rows.join("],[").replace(/ /g, ",")}]]`);
    const answer = getSolution()(board);
    const isNumber = typeof answer === "number" || typeof answer === "bigint";
    const oneLine = { breakLength: Infinity, compact: true };
    fs.writeFileSync(FLIPDROP_ANSWER, `${isNumber ? answer : util.inspect(answer, oneLine)}\n`);
}

function serve(script) {
    let ownProcess;
    const runNext = () => {
        if (fs.readSync(Number(FLIPDROP_REQUESTS), Buffer.alloc(1)) === 0) process.exit(0);
        ownProcess = newProcess();
        const context = newContext(ownProcess);
        const body = script.runInContext(context);
        if (FLIPDROP_ANSWER) callFunction(body, ownProcess, context.global);
        else load(body, ownProcess);
    };
    process.on("uncaughtException", (error) => error === EXIT || ownProcess.end(1));
    process.on("unhandledRejection", (error) => error === EXIT || ownProcess.end(1));
    // Node says this when nothing is left to wait for, which is when a run is over.
    process.on("beforeExit", () => {
        ownProcess.end();
        fs.writeSync(Number(FLIPDROP_REPLIES), `${ownProcess.exitCode ?? 0}\n`);
        setImmediate(runNext);
    });
    setImmediate(runNext);
}

function callOnce(script) {
    const realProcess = process;
    const ownProcess = (globalThis.process = newProcess());
    try {
        callFunction(script.runInThisContext(), ownProcess, globalThis);
    } catch (error) {
        if (error === EXIT) realProcess.exit(ownProcess.exitCode);
        const lines = util.inspect(error).split("\n");
        console.error(lines.filter((line) => !/node:internal|driver\.cjs/.test(line)).join("\n"));
        realProcess.exit(1);
    }
    realProcess.exit(0);
}

(FLIPDROP_REQUESTS ? serve : callOnce)(compile());
