import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { cacheFolder } from "../../scripts/setup/commands.mjs";
import { freePort, fromCondaForge, fromPyPi, isHealthy, run, untilReady } from "./setup.ts";

const VERSION = "1.2.0";
export const TOKEN = "a-token-for-this-test";

/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : undefined;

async function end(server, signal: string) {
  if (server.exitCode === null && !server.signalCode && server.kill(signal)) await once(server, "exit");
}

async function startPostgres(folder: string) {
  // Another user cannot reach into root's own cache.
  const prefix = await fromCondaForge(NOBODY ? "/var/cache/belay/postgres" : "postgres", "postgresql", "pgvector");
  if (NOBODY) chownSync(folder, NOBODY.uid, NOBODY.gid);
  const [data, port] = [join(folder, "data"), await freePort()];
  const program = (name: string) => join(prefix, "bin", name);
  const options = { ...NOBODY, cwd: folder };
  await promisify(execFile)(program("initdb"), ["-D", data, "-U", "belay", "-E", "UTF8", "--no-sync"], options);
  const settings = ["-c", "listen_addresses=127.0.0.1", "-c", "unix_socket_directories=", "-c", "fsync=off"];
  const server = spawn(program("postgres"), ["-D", data, "-p", String(port), ...settings], options);
  await untilReady(server, () => run(program("pg_isready"), "-h", "127.0.0.1", "-p", String(port)));
  return { url: `postgresql://belay@127.0.0.1:${port}/postgres`, stop: () => end(server, "SIGINT") };
}

/** Installs Hindsight and PostgreSQL on first use, and serves them on loopback. Only the server's LLM is a mock. */
export async function startHindsight() {
  // Another user cannot reach into the tests' own temporary folder.
  const folder = mkdtempSync(join(NOBODY ? "/tmp" : tmpdir(), "belay-hindsight-"));
  const venv = await fromPyPi(`hindsight-${VERSION}`, `hindsight-api-slim[local-onnx]==${VERSION}`);
  const postgres = await startPostgres(folder);
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const settings = {
    HOST: "127.0.0.1",
    PORT: String(port),
    DATABASE_URL: postgres.url,
    WORKER_ID: "test",
    LLM_PROVIDER: "mock",
    EMBEDDINGS_PROVIDER: "onnx",
    EMBEDDINGS_ONNX_MODEL_ID: "Xenova/all-MiniLM-L6-v2",
    EMBEDDINGS_ONNX_QUERY_PREFIX: "",
    EMBEDDINGS_ONNX_PASSAGE_PREFIX: "",
    RERANKER_PROVIDER: "rrf",
    TENANT_EXTENSION: "hindsight_api.extensions.builtin.tenant:ApiKeyTenantExtension",
    TENANT_API_KEY: TOKEN,
  };
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("HINDSIGHT_"))),
    ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [`HINDSIGHT_API_${name}`, value])),
    HF_HOME: join(cacheFolder, "models"),
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
  };
  let server;
  const hindsight = {
    url,
    start() {
      server = spawn(join(venv, "bin", "hindsight-api"), { cwd: folder, env });
      return untilReady(server, () => isHealthy(url));
    },
    stop: () => end(server, "SIGTERM"),
    async close() {
      await end(server, "SIGKILL");
      await postgres.stop();
      rmSync(folder, { recursive: true });
    },
  };
  await hindsight.start().catch(async (error) => {
    await hindsight.close();
    throw error;
  });
  return hindsight;
}
