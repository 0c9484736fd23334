// What the conformance suite runs as "the client": a real host that connects to the address given, signs in when
// asked to, and has a scripted model call each tool.
import { setTimeout as sleep } from "node:timers/promises";
import { createHost } from "../../main/host/index.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { configure } from "../support/mcp.ts";
import { startModel } from "../support/model/index.ts";

const MAX_SIGN_INS = 2;

const scenario = process.env.MCP_CONFORMANCE_SCENARIO ?? "";
const given = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const oauth = {
  clientId: given.client_id,
  clientSecret: given.client_secret,
  grant: scenario.includes("client-credentials") ? "client_credentials" : undefined,
  clientMetadataUrl: scenario.includes("cimd") ? "https://conformance-test.local/client-metadata.json" : undefined,
};

const model = await startModel(({ messages, tools }) => {
  const calls = tools.filter((name) => name.startsWith("mcp__")).map((name) => ({ name, input: { a: 2, b: 3 } }));
  return messages.at(-1).role === "user" && calls.length > 0 ? { calls } : "Done.";
});
const home = tempHome(model.config());
configure(home, { s: { url: process.argv.at(-1), oauth } });
const project = tempFolder();
const host = createHost({ environment: testEnvironment(home), interactive: false });
const server = async () => (await host.request("mcp.list", { project })).servers[0];

async function turn() {
  const { id } = await host.request("conversations.create", { project, approvalMode: "auto" });
  await new Promise<void>((resolve) => {
    const onUpdate = ({ events = [] }) => events.some(({ status }) => status?.outcome) && resolve();
    host.subscribe("conversation", id, onUpdate).then(() => host.request("conversations.send", { id, text: "Go" }));
  });
}

try {
  await turn();
  for (let count = 0; count < MAX_SIGN_INS && (await server()).state === "needsSignIn"; count++) {
    // The browser.
    await fetch(await host.request("mcp.signIn", { project, name: "s" }));
    while ((await server()).state === "starting") await sleep(10);
    await turn();
  }
} catch (error) {
  console.error(error);
} finally {
  console.error(await server(), model.requests.at(-1)?.results);
  await host.close();
  await model.close();
}
