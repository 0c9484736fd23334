import { join } from "node:path";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { withProjectFile } from "../../main/settings/project.ts";
import { realPath } from "../../main/system/real-path.ts";
import { allow, deny, policyScene } from "../support/policy.ts";

const { project, home, outside, judge } = policyScene();
const read = (path: string) => [{ kind: "read", path: realPath(project, path) }];
const write = (path: string) => [{ kind: "write", path: realPath(project, path) }];
const command = (line: string) => [{ kind: "command", command: line, cwd: project }];
const CODE = [{ kind: "code", language: "py" }];

// For each mode, the action when the tool's policy is: unset, allow, prompt, deny.
const FREE = { prompt: "allow allow allow deny", custom: "allow allow ask deny", auto: "allow allow allow deny" };
const ORDINARY = { prompt: "ask ask ask deny", custom: "ask allow ask deny", auto: "allow allow allow deny" };
const GUARDED = { prompt: "ask ask ask deny", custom: "ask ask ask deny", auto: "allow allow allow deny" };
const CRITICAL = { prompt: "ask ask ask deny", custom: "ask ask ask deny", auto: "ask ask ask deny" };

const CALLS = [
  ["reading in the project", "read", read("README.md"), FREE],
  ["reading a template", "read", read(".env.example"), FREE],
  ["a read-only command", "bash", command("git status"), FREE],
  ["a call without effects", "recall", [], FREE],
  ["writing in the project", "write", write("src/new/a.ts"), ORDINARY],
  ["a command", "bash", command("make"), ORDINARY],
  ["code", "eval", CODE, ORDINARY],
  ["the network", "fetch", [{ kind: "network", url: "https://example.invalid/" }], ORDINARY],
  ["an MCP tool", "mcp__a_b", [{ kind: "opaque", description: "Calls b." }], ORDINARY],
  ["reading a secret", "read", read(".env"), GUARDED],
  ["reading a secret in another letter case", "read", read("src/.ENV.local"), GUARDED],
  ["reading a secret through a link", "search", read("innocent.txt"), GUARDED],
  ["reading Belay's keys", "read", read(join(home, "secrets.json")), GUARDED],
  ["reading outside through a link", "read", read("away/notes.txt"), GUARDED],
  ["reading beside a link's target", "read", read("away/../x"), GUARDED],
  ["reading a folder whose name only starts like the project's", "read", read(`${project}-2/a`), GUARDED],
  ["writing outside", "write", write("../a.txt"), GUARDED],
  ["writing through a link to nothing yet", "write", write("dangling"), GUARDED],
  ["writing a secret", "edit", write(".env"), GUARDED],
  ["writing to .git through a link", "write", write("hooks/pre-commit"), CRITICAL],
  ["writing a start-up file", "write", write("~/.zshrc"), CRITICAL],
  ["writing the user's settings", "replace", write(join(home, "config.yml")), CRITICAL],
  ["writing the project's settings", "write", write(".belay/config.yml"), CRITICAL],
  ["a critical command", "bash", command("git push --force"), CRITICAL],
];

async function tableFor(policyWith: (value: string | undefined) => object, tool: string, effects) {
  const table = {};
  for (const mode of ["prompt", "custom", "auto"]) {
    const values = [undefined, "allow", "prompt", "deny"];
    const decisions = await Promise.all(values.map((value) => judge(tool, effects, { mode, ...policyWith(value) })));
    table[mode] = decisions.map(({ action }) => action).join(" ");
  }
  return table;
}

describe("mode, user policy and criticality", () => {
  test.each(CALLS)("%s", async (_name, tool, effects, expected) => {
    expect(await tableFor((value) => ({ tools: value ? { [tool]: value } : {} }), tool, effects)).toEqual(expected);
  });

  test.each([
    ["git status", FREE],
    ["git commit", ORDINARY],
    ["git reset --hard", CRITICAL],
  ])("a command rule for %s", async (line, expected) => {
    const withRule = (policy) => ({ commands: policy ? [{ match: "git *", policy }] : [] });
    expect(await tableFor(withRule, "bash", command(line))).toEqual(expected);
  });
});

test.each(CALLS)("plan mode lets through only what reads: %s", async (name, tool, effects, expected) => {
  const reads = expected === FREE || /^reading|network/.test(name);
  const permissive = { mode: "auto", tools: { [tool]: "allow" }, grants: [{ kind: "tool", tool }] };
  expect((await judge(tool, effects, { ...permissive, planning: true })).action).toBe(reads ? "allow" : "deny");
});

test("a question names the secret among the things that a call would do", async () => {
  expect((await judge("bash", command("make && cat .env"))).reason).toBe("Reads .env, which may hold secrets.");
});

test("no grant or allow rule lifts a deny", async () => {
  const grants = [
    { kind: "tool", tool: "bash" },
    { kind: "command", match: "*" },
  ];
  const loose = { grants, commands: [allow("*")] };
  expect((await judge("bash", command("make"), { ...loose, tools: { bash: "deny" } })).action).toBe("deny");
  expect((await judge("bash", command("make"), { grants, commands: [allow("make"), deny("ma*")] })).action).toBe(
    "deny",
  );
  expect((await judge("bash", command("echo a > m"), { ...loose, tools: { write: "deny" } })).action).toBe("deny");
});

test.each([{ commands: [deny("touch *")] }, { tools: { bash: "deny", eval: "allow" } }])(
  "eval asks while commands are denied, and says why: %j",
  async (rules) => {
    for (const mode of ["custom", "auto"]) {
      const decision = await judge("eval", CODE, { mode, grants: [{ kind: "tool", tool: "eval" }], ...rules });
      expect(decision).toMatchObject({ action: "ask", suggestions: [] });
      expect(decision.reason).toContain("cannot be checked against the deny rules");
    }
  },
);

test("a grant to read a folder covers neither its secrets, its parent nor writing", async () => {
  const { suggestions: grants, conversationOnly } = await judge("read", read("away/docs/a.md"));
  expect({ grants, conversationOnly }).toEqual({
    grants: [{ kind: "read", path: join(outside, "docs") }],
    conversationOnly: true,
  });
  const calls = [read("away/docs/b.md"), read("away/docs/id_rsa"), read("away/notes.txt"), write("away/docs/a.md")];
  const decisions = await Promise.all(calls.map((effects) => judge("read", effects, { grants })));
  expect(decisions.map(({ action }) => action)).toEqual(["allow", "ask", "ask", "ask"]);
  expect((await judge("read", read("~/notes.txt"))).suggestions).toEqual([read("~/notes.txt")[0]]);
});

test("a project's settings never make a verdict looser", async () => {
  const value = fc.constantFrom("allow", "prompt", "deny");
  const tools = fc.record(
    {
      approvalMode: fc.constantFrom("prompt", "custom", "auto"),
      approval: fc.dictionary(fc.constantFrom("read", "write", "bash", "eval"), value),
      commands: fc.array(fc.record({ match: fc.constantFrom("*", "git *", "make"), policy: value }), { maxLength: 3 }),
    },
    { requiredKeys: [] },
  );
  const calls = [...CALLS.map(([, tool, effects]) => [tool, effects]), ["bash", command("echo a > m")]];
  const strictness = async ({ approvalMode: mode, approval, commands }, [tool, effects]) =>
    ["allow", "ask", "deny"].indexOf((await judge(tool, effects, { mode, tools: approval, commands })).action);

  const property = fc.property(tools, tools, async (users, projects) => {
    const user = settingsSchema.parse({ tools: users });
    const written = { tools: projects, projects: { [project]: { tools: projects } } };
    const merged = withProjectFile(user, settingsSchema.parse(written), written);
    for (const call of calls) {
      expect(await strictness(merged.tools, call)).toBeGreaterThanOrEqual(await strictness(user.tools, call));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("one answer covers all file tools, but never one that has its own policy", async () => {
  const { suggestions: grants } = await judge("edit", write("src/a.ts"));
  for (const tool of ["edit", "replace", "write"]) {
    expect((await judge(tool, write("src/b.ts"), { grants })).action).toBe("allow");
    expect((await judge(tool, write("away/b.ts"), { grants })).action).toBe("ask");
  }
  const { suggestions } = await judge("edit", write("src/a.ts"), { tools: { write: "deny", replace: "prompt" } });
  expect(suggestions).toEqual([{ kind: "tool", tool: "edit" }]);
});

test.each([
  ["python -m pytest -q", "python -m pytest *"],
  [".venv/bin/python -m pytest tests/a.py", ".venv/bin/python -m pytest *"],
  [".venv/bin/pytest -q", ".venv/bin/pytest *"],
  ["./node_modules/.bin/tsc --noEmit", "./node_modules/.bin/tsc *"],
  [".venv/bin/python -c 1", ".venv/bin/python -c 1"],
  [".venv/bin/python -m python3 a.py", ".venv/bin/python -m python3 a.py"],
])("the rule offered for %j is %j", async (line, match) => {
  expect((await judge("bash", command(line))).suggestions).toEqual([{ kind: "command", match }]);
});

test("a question names what an earlier command changed in the shell", async () => {
  const { reason } = await judge("bash", [{ ...command("ls")[0], tainted: "PATH, VIRTUAL_ENV" }]);
  expect(reason).toBe("This shell has changed PATH, VIRTUAL_ENV, so ls may do more than read.");
});

test("the rule offered for a page covers its host and no other", async () => {
  const fetch = (url, policy = {}) => judge("fetch", [{ kind: "network", url }], policy);
  const { suggestions } = await fetch("https://docs.example.invalid/a");
  expect(suggestions).toEqual([{ kind: "fetch", host: "docs.example.invalid" }]);
  const saved = { fetchHosts: ["Docs.Example.invalid"] };
  for (const policy of [{ grants: suggestions }, saved]) {
    expect((await fetch("https://DOCS.example.invalid:443/b", policy)).action).toBe("allow");
    for (const other of ["example.invalid", "a.docs.example.invalid", "docs.example.invalid:8443"]) {
      expect((await fetch(`https://${other}/docs.example.invalid`, policy)).action).toBe("ask");
    }
    const denying = { ...policy, tools: { fetch: "deny" } };
    expect((await fetch("https://docs.example.invalid/", denying)).action).toBe("deny");
  }
  expect((await fetch("https://docs.example.invalid/", { ...saved, mode: "prompt" })).action).toBe("ask");
});

test("a project can add no host for fetch, but can have every host asked about", () => {
  const user = settingsSchema.parse({ tools: { fetchHosts: ["a.test"] } });
  const hostsWith = (tools) => withProjectFile(user, settingsSchema.parse({ tools }), { tools }).tools.fetchHosts;
  expect(hostsWith({ fetchHosts: ["b.test"] })).toEqual(["a.test"]);
  expect(hostsWith({ approval: { fetch: "prompt" } })).toEqual([]);
  expect(hostsWith({ approvalMode: "prompt" })).toEqual([]);
});
