import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { createHost } from "../../main/host/index.ts";
import { reduceConversation } from "../../main/protocol/conversation.ts";
import { textOf } from "../../main/protocol/text.ts";
import { tempFolder } from "./folders.ts";
import { tempHome, testEnvironment } from "./home.ts";
import { startModel } from "./model/index.ts";

const PATIENCE = { timeout: 30_000, interval: 5 };

/** A real host in this process, closed when the test ends. */
export function startHost(home: string, { interactive = true, environment = {} } = {}) {
  const host = createHost({ environment: testEnvironment(home, environment), interactive });
  onTestFinished(() => host.close());
  return host;
}

/** A client of one conversation, as the window is. */
export async function follow(host, id: string) {
  let state;
  const events = [];
  await host.subscribe("conversation", id, (update) => {
    if ("snapshot" in update) state = update.snapshot;
    else state = update.events.reduce(reduceConversation, state);
    events.push(...(update.events ?? []));
  });
  const ends = () => events.filter((event) => event.status?.outcome).length;
  let endsAtSend = 0;
  const answered = new Set();
  const client = {
    id,
    events,
    get state() {
      return state;
    },
    /** Resolves to what `check` gives, once that is truthy. */
    until: (check) => vi.waitUntil(() => check(state), PATIENCE),
    send(text: string) {
      endsAtSend = ends();
      return host.request("conversations.send", { id, text });
    },
    /** The outcome of the turn that the last `send` began. */
    ended: () => client.until(() => ends() > endsAtSend && state.outcome),
    turn: (text: string) => client.send(text).then(client.ended),
    stop: () => host.request("conversations.stop", { id }),
    approval: () => client.until(() => state.approvals.find((approval) => !answered.has(approval.id))),
    /** Waits for the next approval, answers it and returns it. */
    async answer(answer = { choice: "once" }) {
      const approval = await client.approval();
      answered.add(approval.id);
      await host.request("approvals.answer", { id, approvalId: approval.id, answer });
      return approval;
    },
    entries: (type: string) => state.entries.filter((entry) => entry.type === type),
    results: () => client.entries("result").map((entry) => ({ ...entry, text: textOf(entry.content) })),
  };
  return client;
}

/** A scripted model, a data folder, a project, a host and a new conversation in it. */
export async function startConversation({
  script = [],
  files = {},
  project = tempFolder(files),
  settings = {},
  api = "openai-chat",
  modelOptions = {},
  provider = {},
  approvalMode = undefined,
  interactive = true,
  environment = {},
} = {}) {
  const model = await startModel(script, modelOptions);
  onTestFinished(() => model.close());
  const config = model.config(api);
  Object.assign(config.providers.test, provider);
  const home = tempHome({ ...config, ...settings });
  const host = startHost(home, { interactive, environment });
  const { id } = await host.request("conversations.create", { project, approvalMode });
  const write = (path: string, content) => writeFileSync(join(project, path), content);
  return { model, home, project, host, write, conversation: await follow(host, id) };
}
