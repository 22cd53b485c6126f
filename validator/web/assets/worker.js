/* The thread that runs the WebAssembly module, so that a long log does not freeze the page. */
/* exported runWorker */
"use strict";

/**
 * `name` is a function of exports.h. With a `file`, that is the module's standard input.
 * @typedef {{name: string, request: object, file?: Blob}} WorkerCall
 */

/**
 * This function's text is the worker's whole script, so it can use nothing from outside itself.
 * The first message is the module, in base 64. Each later one is a WorkerCall, and gets one {reply},
 * after any number of {progress}, which is the share of the file that has been read.
 */
function runWorker() {
    const scope = /** @type {any} */ (self);
    const BAD_DESCRIPTOR = 8, IO_ERROR = 29, BLOCK = 8 << 20;
    /** @type {any} */
    let wasm;
    /** @type {WebAssembly.Module} */
    let module;
    let file = new Blob(), offset = 0, block = new Uint8Array(0), blockStart = 0, unreadable = false;
    const memory = () => new DataView(wasm.memory.buffer);

    /** The bytes from `offset` on, at most `size`. Only one block of the file is in memory at a time. */
    function take(/** @type {number} */ size) {
        if (offset < file.size && (offset < blockStart || offset >= blockStart + block.length)) {
            const part = file.slice(offset, offset + BLOCK);
            block = new Uint8Array(new scope.FileReaderSync().readAsArrayBuffer(part));
            blockStart = offset;
            scope.postMessage({progress: offset / file.size});
        }
        const bytes = block.subarray(offset - blockStart, offset - blockStart + size);
        offset += bytes.length;
        return bytes;
    }

    /**
     * The calls of WASI that the module needs. Any other fails.
     * @type {Record<string, (...words: any[]) => number>}
     */
    const system = {
        fd_read(fd, vectors, count, done) {
            try {
                const bytes = take(memory().getUint32((vectors >>> 0) + 4, true));
                new Uint8Array(wasm.memory.buffer).set(bytes, memory().getUint32(vectors >>> 0, true));
                memory().setUint32(done >>> 0, bytes.length, true);
                return 0;
            } catch (error) {
                unreadable = true;
                return IO_ERROR;
            }
        },
        fd_tell: (fd, result) => system.fd_seek(fd, 0, 1, result),
        fd_seek(fd, distance, whence, result) {
            offset = [0, offset, file.size][whence] + Number(distance);
            memory().setUint32(result >>> 0, offset % 2 ** 32, true);
            memory().setUint32((result >>> 0) + 4, Math.floor(offset / 2 ** 32), true);
            return 0;
        },
        environ_sizes_get(count, size) {
            memory().setUint32(count >>> 0, 0, true);
            memory().setUint32(size >>> 0, 0, true);
            return 0;
        },
        environ_get: () => 0,
    };

    function instantiate() {
        const calls = WebAssembly.Module.imports(module)
            .map(({name}) => [name, system[name] || (() => BAD_DESCRIPTOR)]);
        wasm = new WebAssembly.Instance(module, {wasi_snapshot_preview1: Object.fromEntries(calls)}).exports;
        wasm._initialize();
    }

    /** @param {WorkerCall} call */
    function run({name, request}) {
        const text = new TextEncoder().encode(`${JSON.stringify(request)}\0`);
        const argument = wasm.malloc(text.length) >>> 0;
        if (!argument)
            return {error: "out of memory"};
        new Uint8Array(wasm.memory.buffer).set(text, argument);
        const result = wasm[name](argument) >>> 0, bytes = new Uint8Array(wasm.memory.buffer, result);
        const reply = result ? new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0))) : "";
        wasm.free(argument);
        wasm.free(result);
        if (unreadable)
            return {error: "it cannot be read. If it is not a folder and has changed, choose it again"};
        return reply ? JSON.parse(reply) : {error: "out of memory"};
    }

    scope.onmessage = (/** @type {{data: string}} */ {data: base64}) => {
        scope.onmessage = (/** @type {{data: WorkerCall}} */ {data}) => {
            file = data.file || new Blob();
            [offset, block, blockStart, unreadable] = [0, new Uint8Array(0), 0, false];
            try {
                if (!wasm)
                    instantiate();
                scope.postMessage({reply: run(data)});
            } catch (error) {
                wasm = undefined; /* after a trap its memory cannot be trusted */
                scope.postMessage({reply: {error: `the validator failed (${error})`}});
            }
        };
        module = new WebAssembly.Module(Uint8Array.from(atob(base64), letter => letter.charCodeAt(0)));
    };
}
