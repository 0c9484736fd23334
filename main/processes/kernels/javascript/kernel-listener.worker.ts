// Reads the JavaScript kernel's requests on a thread of its own, so that an interrupt gets through to a busy cell.
import { Session } from "node:inspector";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { parentPort, workerData } from "node:worker_threads";
import { INTERRUPT } from "../framing.ts";

const REQUESTS = 3;
const BUSY_AFTER_MS = 50;

/** 1 while the main thread has yet to deal with an interrupt. */
const unheard: Int32Array = workerData;

function terminateUnlessHeard(): void {
  if (Atomics.load(unheard, 0) === 0) return;
  const session = new Session();
  session.connectToMainThread();
  session.post("Runtime.terminateExecution", () => {
    session.disconnect();
    // What was terminated may have been the very handler that clears it.
    Atomics.store(unheard, 0, 0);
  });
}

createInterface(new Socket({ fd: REQUESTS, readable: true, writable: false })).on("line", (request) => {
  if (request === INTERRUPT) {
    Atomics.store(unheard, 0, 1);
    setTimeout(terminateUnlessHeard, BUSY_AFTER_MS);
  }
  parentPort?.postMessage(request);
});
