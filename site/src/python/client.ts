/** The page's side of Python: starting it, asking it things, and starting it again if it dies. */
import { computed, signal } from "@preact/signals-core";
import { type Remote, transfer, wrap } from "comlink";
import { loadPack, packSize } from "./packs";
import type { PythonWorker } from "./worker";

export type Status =
  | { state: "loading"; progress: number }
  | { state: "ready"; slow: boolean }
  | { state: "failed"; reason: string };

export const status = signal<Status>({ state: "loading", progress: 0 });
export const ready = computed(() => status.value.state === "ready");

/** Python turned the request down, for a reason that the user can act on. */
export class Refusal extends Error {}
/** The request was cancelled, or Python went away before it answered. */
export class Interrupted extends Error {}

interface Session {
  worker: Worker;
  remote: Remote<PythonWorker>;
  waiting: Set<(error: Error) => void>;
  workbooks?: Promise<void>;
}

const PATIENCE = 15_000;
// Only a data: URL can start a worker on a page from disk; the real script then comes as a blob.
const STARTER = `onmessage = async ({ data }) => {
  onmessage = null;
  await import(URL.createObjectURL(new Blob([data], { type: "text/javascript" }))).catch(reportError);
  postMessage(0);
}`;

let session: Session | undefined;
let running = Promise.withResolvers<Session>();
let tickets = 0;

export async function startPython(fresh = false): Promise<void> {
  stop();
  const names = ["wasm", "worker", "stdlib", "packages", "app"];
  const total = names.reduce((sum, name) => sum + packSize(name), 0);
  let arrived = 0;
  let mine: Session | undefined;
  status.value = { state: "loading", progress: 0 };
  try {
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(STARTER)}`, { type: "module" });
    const remote = wrap<PythonWorker>(worker);
    session = mine = { worker, remote, waiting: new Set() };
    worker.onerror = (event) => {
      event.preventDefault();
      fail(mine, `Python stopped (${event.message || "its worker could not start"}).`);
    };
    const packs = names.map((name) =>
      loadPack(name, fresh, (bytes) => {
        arrived += bytes;
        if (session === mine) status.value = { state: "loading", progress: arrived / total };
      }),
    );
    Promise.all(packs).catch((error) => fail(mine, error.message));
    const [wasm, script, stdlib, ...archives] = packs as [Pack, Pack, Pack, ...Pack[]];

    const T=(n:string)=>console.log(n,Math.round(performance.now()));T("go");//T
    worker.postMessage(await script);
    await new Promise((loaded) => worker.addEventListener("message", loaded, { once: true }));
T("worker");await wasm;await stdlib;T("bytes");//T
    await remote.boot(moved(await wasm), moved(await stdlib));
T("booted");//T
    for (const archive of archives) await remote.install(moved(await archive));
T("installed");//T
    await remote.start();
T("started");//T
    status.value = { state: "ready", slow: false };
    running.resolve(mine);
  } catch (error) {
    fail(mine, `Python could not start: ${lastLine(error)}`);
  }
}

type Pack = Promise<ArrayBuffer>;
const moved = (bytes: ArrayBuffer) => transfer(bytes, [bytes]);
const lastLine = (error: unknown) => (error as Error).message.trim().split("\n").at(-1);

function stop(): void {
  if (ready.peek()) running = Promise.withResolvers();
  session?.worker.terminate();
  for (const reject of session?.waiting ?? []) reject(new Interrupted());
  session = undefined;
}

function fail(which: Session | undefined, reason: string): void {
  if (which !== session) return;
  stop();
  status.value = { state: "failed", reason };
}

export interface Options<Partial> {
  data?: ArrayBuffer;
  signal?: AbortSignal;
  progress?: (share: number, partial: Partial | null) => void;
}

/** Call a function of lab.bridge, once Python is ready. Long work is stepped through. */
export async function ask<Result, Partial = never>(
  name: string,
  values: object,
  { data, signal, progress }: Options<Partial> = {},
): Promise<Result> {
  const live = await running.promise;
  const ticket = ++tickets;
  if (signal?.aborted) throw new Interrupted();
  let reply = await exchange(live, ticket, name, JSON.stringify(values), data);
  while ("progress" in reply) {
    if (signal?.aborted) {
      await exchange(live, ticket, "stop");
      throw new Interrupted();
    }
    progress?.(reply.progress, reply.partial);
    reply = await exchange(live, ticket, "step");
  }
  if ("error" in reply) throw new Refusal(reply.error);
  return reply.result;
}

async function exchange(live: Session, ticket: number, name: string, json = "", data?: ArrayBuffer) {
  if (live !== session) throw new Interrupted();
  // A worker can also die without a word, which looks just like a very long computation.
  const watch = setTimeout(() => {
    status.value = { state: "ready", slow: true };
  }, PATIENCE);
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  live.waiting.add(reject);
  live.remote
    .request(ticket, name, json, data && moved(data))
    .then(resolve, (error) => fail(live, `Python stopped (${lastLine(error)}).`));
  try {
    return JSON.parse(await promise);
  } finally {
    clearTimeout(watch);
    live.waiting.delete(reject);
    const now = status.peek();
    if (now.state === "ready" && now.slow) status.value = { state: "ready", slow: false };
  }
}

/** The reader of xlsx, xls and ods files is fetched only when one is opened. */
export async function loadWorkbooks(): Promise<void> {
  const live = await running.promise;
  live.workbooks ??= loadPack("workbooks").then((bytes) => live.remote.install(moved(bytes)));
  await live.workbooks.catch((error) => {
    live.workbooks = undefined;
    throw new Refusal(`${error.message} Try again, or save the sheet as CSV.`);
  });
}

/** Keep one run of `work` in flight. Calls made meanwhile become a single further run. */
export function oneAtATime(work: () => Promise<void>): () => void {
  let busy = false;
  let again = false;
  return async () => {
    again = true;
    if (busy) return;
    busy = true;
    try {
      while (again) {
        again = false;
        await work().catch(unlessInterrupted);
      }
    } finally {
      busy = false;
    }
  };
}

export function unlessInterrupted(error: unknown): void {
  if (!(error instanceof Interrupted)) throw error;
}
