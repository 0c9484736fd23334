import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { bundleForNode } from "../../scripts/bundle.mjs";
import { installSystemPackages } from "../../scripts/setup/packages.mjs";
import { tempFolder } from "../support/folders.ts";
import { installed, run } from "./setup.ts";

const PACKAGE = "@modelcontextprotocol/conformance";
const VERSION = "0.1.16";
const PASSING = [
  "initialize",
  "tools_call",
  "sse-retry",
  "auth/metadata-default",
  "auth/metadata-var1",
  "auth/metadata-var2",
  "auth/metadata-var3",
  "auth/basic-cimd",
  "auth/scope-from-www-authenticate",
  "auth/scope-from-scopes-supported",
  "auth/scope-omitted-when-undefined",
  "auth/scope-step-up",
  "auth/scope-retry-limit",
  "auth/token-endpoint-auth-basic",
  "auth/token-endpoint-auth-post",
  "auth/token-endpoint-auth-none",
  "auth/pre-registration",
  "auth/resource-mismatch",
  "auth/offline-access-scope",
  "auth/offline-access-not-supported",
  "auth/2025-03-26-oauth-endpoint-fallback",
  "auth/client-credentials-basic",
];
const UNSUPPORTED = [
  "elicitation-sep1034-client-defaults",
  // Its metadata names another issuer than the one that it is fetched for, which RFC 8414 says to refuse.
  "auth/2025-03-26-oauth-metadata-backcompat",
  "auth/client-credentials-jwt",
  "auth/cross-app-access-complete-flow",
];

const CLIENT = fileURLToPath(new URL("../../.bench/conformance/client.js", import.meta.url));

describe.runIf(process.platform === "linux")("the official MCP conformance suite", () => {
  let suite: string[];

  /** Its servers listen on every interface, so it runs in a network namespace that has only loopback. */
  function conformance(...args: string[]) {
    const script = 'ip link set lo up && cd "$0" && exec "$@"';
    return run("unshare", "--map-root-user", "--net", "sh", "-c", script, tempFolder(), ...suite, ...args);
  }

  const runScenario = (name: string) =>
    conformance("client", "--command", `${process.execPath} ${CLIENT}`, "--scenario", name);

  beforeAll(async () => {
    installSystemPackages(["iproute2"]);
    const install = (prefix: string) => run("npm", "install", "--prefix", prefix, `${PACKAGE}@${VERSION}`);
    const prefix = await installed(`mcp-conformance-${VERSION}`, install);
    suite = [process.execPath, join(prefix, "node_modules", PACKAGE, "dist/index.js")];
    await bundleForNode({ client: "test/services/mcp-conformance-client.ts" }, ".bench/conformance");
  });

  test("has no client scenario that is not listed here", async () => {
    const { stdout } = await conformance("list", "--client");
    expect([...stdout.matchAll(/^ +- (\S+)/gm)].map(([, name]) => name).sort()).toEqual(
      [...PASSING, ...UNSUPPORTED].sort(),
    );
  });

  test.each(PASSING)("passes %s", async (name) => {
    expect((await runScenario(name)).stderr).toContain("OVERALL: PASSED");
  });

  test.each(UNSUPPORTED)("fails %s, which Belay does not support", async (name) => {
    await expect(runScenario(name)).rejects.toThrow("OVERALL: FAILED");
  });
});
