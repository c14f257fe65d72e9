// Runs a JavaScript solution for runner.py, as the body of a function that is called for each request.
"use strict";

const { Console } = require("console");
const EventEmitter = require("events");
const fs = require("fs");
const path = require("path");
const { Readable, Writable } = require("stream");
const util = require("util");
const vm = require("vm");

const process = globalThis.process; // which each run replaces with its own
const { FLIPDROP_ANSWER, FLIPDROP_REQUESTS, FLIPDROP_REPLIES } = process.env;
const filename = process.argv[2];
const text = fs.readFileSync(filename, "utf8");
const PARAMETERS = "require, module, exports, __filename, __dirname, flipdropGuard, flipdropOffer";
const EXIT = Symbol("the solution called process.exit");
const TEST_LIBRARY = /^(node:test|@jest\/globals|chai|jest|mocha|tape|vitest)$/;
const INERT = new Proxy(() => INERT, { get: () => INERT });

// A declared `solution` is hoisted, and guarded here. javascript.py makes any other a global.
const FUNCTION_PROLOGUE = `
    try { solution = flipdropGuard(solution); } catch {}
    flipdropOffer(() => solution ?? module.exports.solution ?? module.exports);`;

function compile() {
    const strictness = /^\s*["']use strict["']/.test(text) ? '"use strict";' : "";
    const head = FLIPDROP_ANSWER
        ? `(function (${PARAMETERS}) {${strictness}${FUNCTION_PROLOGUE}\n`
        : `(async function (${PARAMETERS}) {\n`;
    const lineOffset = 1 - head.split("\n").length;
    return vm.runInThisContext(`${head}${text}\n})`, { filename, lineOffset });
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

function load(body, ownProcess, ...hooks) {
    const ownRequire = (name) => {
        if (TEST_LIBRARY.test(name)) return INERT;
        return /^(node:)?process$/.test(name) ? ownProcess : require(name);
    };
    const ownModule = { exports: {} };
    ownRequire.main = FLIPDROP_ANSWER ? undefined : ownModule;
    globalThis.process = ownProcess;
    globalThis.console = new Console(ownProcess.stdout, ownProcess.stderr);
    body(ownRequire, ownModule, ownModule.exports, filename, path.dirname(filename), ...hooks);
}

function callFunction(body, ownProcess) {
    let getSolution, assigned;
    let isLoading = true;
    let wasTested = false;
    // While the file loads, a call of the solution is a leftover test, and does nothing.
    const apply = (...call) => (isLoading ? void (wasTested = true) : Reflect.apply(...call));
    const guard = (value) => (typeof value === "function" ? new Proxy(value, { apply }) : value);
    Object.defineProperty(globalThis, "solution", {
        configurable: true,
        get: () => assigned,
        set: (value) => (assigned = guard(value)),
    });
    globalThis.describe = globalThis.it = globalThis.test = INERT;
    try {
        load(body, ownProcess, guard, (getter) => (getSolution = getter));
    } catch (error) {
        // Leftover test code may exit, object to getting no answer, or expect other input.
        const mayBeInput = /readFileSync/.test(text) && error?.code !== "MODULE_NOT_FOUND";
        if (!wasTested && error !== EXIT && !mayBeInput) throw error;
        Object.assign(ownProcess, { hasExited: false, exitCode: undefined });
    }
    isLoading = false;
    const rows = fs.readFileSync("/dev/stdin", "utf8").trim().split("\n").slice(1);
    const answer = getSolution()(JSON.parse(`[[${rows.join("],[").replace(/ /g, ",")}]]`));
    const isNumber = typeof answer === "number" || typeof answer === "bigint";
    const oneLine = { breakLength: Infinity, compact: true };
    fs.writeFileSync(FLIPDROP_ANSWER, `${isNumber ? answer : util.inspect(answer, oneLine)}\n`);
}

// Returns what undoes a run: a new context would take longer than most cases do.
function rememberState() {
    const prototypes = [Object, Array, String, Number, Map, Set].map((type) => type.prototype);
    const shared = [globalThis, require.cache, ...prototypes];
    const { defineProperty } = Object;
    Object.defineProperty = (object, key, how) =>
        defineProperty(object, key, shared.includes(object) ? { ...how, configurable: true } : how);
    const keys = shared.map((object) => new Set(Reflect.ownKeys(object)));
    return () =>
        shared.forEach((object, index) => {
            for (const key of Reflect.ownKeys(object))
                if (!keys[index].has(key)) Reflect.deleteProperty(object, key);
        });
}

function serve(body) {
    const restoreState = rememberState();
    let ownProcess;
    const runNext = () => {
        if (fs.readSync(Number(FLIPDROP_REQUESTS), Buffer.alloc(1)) === 0) process.exit(0);
        ownProcess = newProcess();
        restoreState();
        (FLIPDROP_ANSWER ? callFunction : load)(body, ownProcess);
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

function callOnce(body) {
    const ownProcess = newProcess();
    try {
        callFunction(body, ownProcess);
    } catch (error) {
        if (error === EXIT) process.exit(ownProcess.exitCode);
        const lines = util.inspect(error).split("\n");
        console.error(lines.filter((line) => !/node:internal|driver\.cjs/.test(line)).join("\n"));
        process.exit(1);
    }
    process.exit(0);
}

(FLIPDROP_REQUESTS ? serve : callOnce)(compile());
