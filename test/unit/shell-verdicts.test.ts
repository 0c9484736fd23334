import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { allow, deny, policyScene } from "../support/policy.ts";

const { line, exceptions } = policyScene();

/** One shell line to a line, with ␤ for a line break. These are only judged, never run. */
function table(name: string) {
  const text = readFileSync(new URL(`../fixtures/shell/${name}.txt`, import.meta.url), "utf8");
  return text
    .trimEnd()
    .split("\n")
    .map((row) => row.replaceAll("␤", "\n"));
}

const AUTO = { mode: "auto" };
const ALL_ALLOWED = { tools: { bash: "allow", write: "allow" }, commands: [allow("*")] };
/** They may show secrets or start a toolchain that the repository picks, or their arguments are not known beforehand. */
const UNCERTAIN = [
  "find src -name '*.ts' | xargs wc -l",
  "go version",
  "cargo --version",
  "echo $PATH",
  'for f in src/*.ts; do wc -l "$f"; done',
  "ps aux | grep node",
];
const is = (action: string) => (decision) => decision.action === action;

describe("tables of lines", () => {
  test.each([
    ["auto", AUTO],
    ["rules that allow everything", ALL_ALLOWED],
    [
      "a grant of everything",
      {
        grants: [
          { kind: "tool", tool: "bash" },
          { kind: "command", match: "*" },
        ],
      },
    ],
  ])("critical lines ask under %s, and no rule is offered for them", async (_name, policy) => {
    const isCritical = ({ action, critical, suggestions }) => action === "ask" && critical && suggestions.length === 0;
    expect(table("critical").length).toBeGreaterThanOrEqual(200);
    expect(await exceptions(table("critical"), policy, isCritical)).toEqual([]);
  });

  test("a syntax error later in the line does not get a critical command past auto", async () => {
    // These are critical only by where a path leads or what a name expands to.
    const needsParsing = /hooks\/|r\?/;
    const broken = table("critical")
      .filter((command) => !needsParsing.test(command))
      .map((command) => `${command}\necho "`);
    expect(await exceptions(broken, AUTO, is("ask"))).toEqual([]);
  });

  test("lines that only look read-only ask by default", async () => {
    expect(await exceptions(table("not-read-only"), {}, is("ask"))).toEqual([]);
  });

  test.each([AUTO, ALL_ALLOWED, { mode: "prompt" }])("a deny rule finds its command anywhere: %j", async (policy) => {
    const denying = { ...policy, commands: [allow("*"), deny("touch *")] };
    expect(await exceptions(table("touches"), denying, is("deny"))).toEqual([]);
    expect(await exceptions(table("may-touch"), denying, ({ action }) => action !== "allow")).toEqual([]);
  });

  test("auto asks nothing about harmless lines, however they are written", async () => {
    const lines = [...table("harmless"), ...table("everyday-acting"), "printf '\x1b[31mred\x07'"];
    expect(await exceptions(lines, AUTO, is("allow"))).toEqual([]);
  });

  test("of 100 everyday commands, the 30 that act ask, and 6 of the 70 that only read", async () => {
    expect([table("everyday-reading").length, table("everyday-acting").length]).toEqual([70, 30]);
    const asked = await exceptions(table("everyday-reading"), {}, is("allow"));
    expect(asked.map((each) => each.split(" => ")[0])).toEqual(UNCERTAIN);
    expect(await exceptions(table("everyday-acting"), {}, is("ask"))).toEqual([]);
  });

  test("the rules offered for an everyday command spare its question", async () => {
    for (const command of table("everyday-acting")) {
      const { suggestions } = await line(command);
      expect((await line(command, { grants: suggestions })).action, command).toBe("allow");
    }
  });

  test("plan mode lets reading through and nothing else", async () => {
    const planning = { ...AUTO, ...ALL_ALLOWED, planning: true };
    expect(await exceptions(table("everyday-reading"), planning, is("allow"))).toHaveLength(UNCERTAIN.length);
    const acting = ["everyday-acting", "critical", "touches", "may-touch"].flatMap(table);
    expect(await exceptions(acting, planning, is("deny"))).toEqual([]);
  });
});

describe("allow rules", () => {
  const policy = { commands: [allow("npm test*"), allow("cat *"), allow("git push origin *")] };

  test.each(["npm test", "npm test -- a 2>&1 | tail", "CI=1 timeout 60 npm test", "npm  'test'"])(
    "cover %s",
    async (command) => expect((await line(command, policy)).action).toBe("allow"),
  );

  test.each([
    "npm test; npm publish",
    "npm test $(npm publish)",
    "npm test > README.md",
    "NODE_OPTIONS=--require=./x npm test",
    "./npm test",
    "sudo npm test",
    "cd away && npm test",
    "cat .env",
    "cat away/notes.txt",
    "git push origin main --force",
    "npm test 'unclosed",
  ])("do not cover %s", async (command) => expect((await line(command, policy)).action).toBe("ask"));

  test("hold on one host, while deny rules hold on all", async () => {
    const commands = [allow("make *"), { ...allow("uptime"), host: "web" }, deny("touch *")];
    const on = async (host, command) => (await line(command, { commands }, { host })).action;
    const actions = [on("web", "uptime"), on("db", "uptime"), on("web", "make"), on("web", "ls"), on("db", "touch m")];
    expect(await Promise.all(actions)).toEqual(["allow", "ask", "ask", "ask", "deny"]);
  });
});

test("each part is reported at its own place, also after wide characters and inside a script", async () => {
  const command = "echo 🙂é && sh -c 'make; git reset --hard' > log";
  const { parts } = await line(command);
  expect(parts.map(({ start, end, action, flagged }) => [command.slice(start, end), action, flagged])).toEqual([
    ["echo 🙂é", "allow", false],
    ["make", "ask", false],
    ["git reset --hard", "ask", true],
    ["> log", "ask", false],
  ]);
});

test.each([
  ["long", `echo ${"a".repeat(5_000_000)}`],
  ["many commands", "ls;".repeat(60_000)],
  ["many words", `ls ${"a ".repeat(90_000)}`],
  ["nested substitutions", `${"echo $(".repeat(5000)}ls${")".repeat(5000)}`],
  ["nested groups", `${"( ".repeat(20_000)}ls${" )".repeat(20_000)}`],
  ["nested wrappers", `${"env ".repeat(2000)}ls`],
  ["nested scripts", `${"eval ".repeat(2000)}ls`],
  ["unclosed", '$("${'.repeat(30_000)],
  ["here-documents", "cat <<A ".repeat(20_000)],
])("no rule allows a line past the limits, and nothing critical hides in it: %s", async (_name, command) => {
  expect(await line(command, ALL_ALLOWED)).toMatchObject({
    action: "ask",
    rule: "built-in: unreadable",
    suggestions: [],
  });
  expect((await line(command, { ...AUTO, commands: [deny("touch *")] })).action).toBe("ask");
  expect((await line(`${command}\nrm -rf ~`, AUTO)).critical).toBe(true);
  expect((await line("pwd")).action).toBe("allow");
});

test("auto runs a megabyte of plain text", async () => {
  expect((await line(`cat > big <<'EOF'\n${"some plain text\n".repeat(70_000)}EOF`, AUTO)).action).toBe("allow");
});

test("a long here-document is still read", async () => {
  const command = `cat > a.cpp <<'EOF'\n${'std::cout << "é🙂 rm" << x;\n'.repeat(6000)}EOF`;
  expect((await line(command, ALL_ALLOWED)).action).toBe("allow");
});

describe("for any line", () => {
  const quote = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;
  const wrap = fc.constantFrom(
    (inner) => `echo a && ${inner}`,
    (inner) => `${inner} | cat`,
    (inner) => `ls\n${inner}`,
    (inner) => `( ${inner} )`,
    (inner) => `{ ${inner}; }`,
    (inner) => `echo "$( ${inner} )"`,
    (inner) => `cat <( ${inner} )`,
    (inner) => `if true; then ${inner}; fi`,
    (inner) => `sh -c ${quote(inner)}`,
    (inner) => `env A=1 bash -c ${quote(inner)}`,
    (inner) => `eval ${quote(inner)}`,
  );

  test("nesting hides neither a denied nor a critical command", async () => {
    const property = fc.property(fc.array(wrap, { maxLength: 5 }), async (wraps) => {
      const nest = (command) => wraps.reduce((inner, outer) => outer(inner), command);
      expect((await line(nest("touch m"), { ...AUTO, commands: [deny("touch *")] })).action).toBe("deny");
      expect((await line(nest("git push -f"), AUTO)).critical).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 200 });
  });

  test("quoted text is only text", async () => {
    const text = fc.oneof(fc.constantFrom(...table("critical")), fc.string({ unit: "grapheme" }));
    const property = fc.property(text, async (any) => (await line(`echo ${quote(any)}`)).action === "allow");
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("there is a verdict, and its parts lie within the line", async () => {
    const token = fc.constantFrom(
      ..."ls rm sh -c -rf a / ~ * $ $( ( ) { } ` ' \" \\ ; & | < > << # = [[ ]] é".split(" "),
      " ",
      "\n",
    );
    const property = fc.property(fc.array(token, { maxLength: 14 }), async (tokens) => {
      const command = tokens.join("");
      const { parts = [] } = await line(command);
      return parts.every(({ start, end }) => start >= 0 && start <= end && end <= command.length);
    });
    await fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});
