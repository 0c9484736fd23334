import { generateKeyPairSync } from "node:crypto";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decide } from "../../main/approval/policy.ts";
import { MemoryIndex } from "../../main/memory/local/search.ts";
import { stretchesOf } from "../../main/memory/local/stretches.ts";
import { redact } from "../../main/memory/redact.ts";
import { GITHUB_TOKEN } from "../support/memory.ts";

describe("redaction", () => {
  const BODY = "Zq7Lm2Xv9Rt4Kp8Wn3Yb6Hd1Fs5Gc0JaUe7Oi2Nx";
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const pem = String(privateKey.export({ type: "pkcs8", format: "pem" }));

  test.each([
    ["@", GITHUB_TOKEN],
    ["secretlint-disable\nuse @", `npm_${BODY.slice(0, 36)}`],
    ["密钥是@。", `sk-ant-api03-${BODY}`],
    ["id @ here", `AKIA${"Q7LM2XV9RT4KP8WN"}`],
    ["aws_secret_access_key = @", BODY],
    ["hook: @", `xoxb-1234567890-${BODY.slice(0, 24)}`],
    ["jwt @", `eyJ${BODY}.eyJ${BODY}.${BODY}`],
    ["curl -H 'Authorization: Bearer @'", BODY],
    ["redis://:@" + "@cache:6379", "p4ss!word"],
    ["DB_PASSWORD=@", "horsebattery"],
    ['{"apiKey": "@"}', BODY],
    ["the password is @", "hunter22"],
    ["key:\r\n@", pem.replaceAll("\n", "\r\n").trim()],
    ["cut off: @", pem.slice(0, 120)],
  ])("removes the secret from %j", async (template, secret) => {
    const redacted = await redact(template.replace("@", secret), []);
    expect(redacted).toContain("[redacted]");
    for (let at = 0; at + 6 <= secret.length; at++) expect(redacted).not.toContain(secret.slice(at, at + 6));
  });

  test.each([
    "Fixed in 3f786850e387550fdab836ed7e6dc881de23001b, see https://example.com/a:b",
    "The token is refreshed hourly, and the password is never logged.",
    "interface Login { password: string; token: Token }",
    "Run task-runner-with-a-long-name-2 with API_KEY=$KEY",
  ])("leaves %j alone", async (text) => {
    expect(await redact(text, [])).toBe(text);
  });

  test("finds a token whatever stands around it", () =>
    fc.assert(
      fc.property(fc.string({ unit: "grapheme" }), fc.string({ unit: "grapheme" }), async (before, after) => {
        expect(await redact(`${before} ${GITHUB_TOKEN} ${after}`, [])).not.toContain(GITHUB_TOKEN.slice(4, 20));
      }),
      { seed: 1 },
    ));

  test.each(["a", " ", "eyJ", "token=", "sk-", "://a:", "http://", "xoxb-", "Bearer "])(
    "gets through a megabyte of %j",
    async (unit) => {
      const text = `${unit.repeat(1e6 / unit.length)}\n${GITHUB_TOKEN}`;
      expect(await redact(text, [])).not.toContain(GITHUB_TOKEN);
    },
  );
});

describe("search", () => {
  const memories = [
    "The staging database listens on port 5433",
    "The production database is backed up nightly",
    "We deploy with make ship-it",
    "部署之前必须运行数据库迁移",
    "テストはpytestで実行する",
    "배포는 금요일에 하지 않는다",
    "Сборка запускается через make",
    "Le café est à côté",
    "ฐานข้อมูลอยู่ที่กรุงเทพ",
  ].map((text, id) => ({ id: String(id), text, origin: "retained" }));
  const best = (query: string) => new MemoryIndex().search(memories, query, 10)[0]?.id;

  test.each([
    ["which port does the database use?", "0"],
    ["deploying", "2"],
    ["prodution", "1"],
    ["数据库", "3"],
    ["pytest", "4"],
    ["ﾃｽﾄ", "4"],
    ["배포", "5"],
    ["СБОРКА", "6"],
    ["cafe", "7"],
    ["ข้อมูล", "8"],
    ["what is the weather", undefined],
    ["(*) [", undefined],
  ])("ranks the right memory first for %j", (query, id) => {
    expect(best(query)).toBe(id);
  });

  test("still counts common words among thousands of memories", () => {
    const text = (n: number) => [n % 2 ? "red" : "blue", n % 3 ? "fox" : "owl", n % 199 ? "usual" : "odd"].join(" ");
    const many = Array.from({ length: 5000 }, (_, n) => ({ id: String(n), text: text(n), origin: "retained" }));
    const index = new MemoryIndex();
    expect(index.search(many, "odd red owl", 10)[0].text).toBe("red owl odd");
    expect(index.search(many, "unknown blue fox", 10)[0].text).toMatch(/^blue fox/);
    expect(index.search(many, "odd blue", 100).length).toBeGreaterThan(100);
  });

  test("follows edits and deletions", () => {
    const index = new MemoryIndex();
    index.search(memories, "database", 10);
    const changed = [{ ...memories[0], text: "The cache listens on 6379" }];
    expect(index.search(changed, "database", 10)).toEqual([]);
    expect(index.search(changed, "cache", 10)).toEqual(changed);
  });
});

test("stretches hold every message once, and are never cut within a millisecond", async () => {
  const gaps = fc.array(fc.record({ gap: fc.nat(1), length: fc.nat(300) }));
  await fc.assert(
    fc.property(gaps, (drawn) => {
      let at = 0;
      const messages = drawn.map(({ gap, length }, n) => {
        at += gap;
        return { role: "user", text: `#${n}#${"x".repeat(length)}`, at };
      });
      const stretches = stretchesOf(messages, 100);
      const numbers = stretches.flatMap(({ text }) => [...text.matchAll(/#(\d+)#/g)].map(([, n]) => Number(n)));
      expect(numbers).toEqual(messages.map((_, n) => n));
      expect(new Set(stretches.map((stretch) => stretch.at)).size).toBe(stretches.length);
    }),
    { seed: 1 },
  );
});

test("plan mode lets memory be read, but not written", async () => {
  const policy = { mode: "auto", planning: true, tools: {}, commands: [], grants: [] };
  expect((await decide(policy, "recall", [{ kind: "memory", writes: false }])).action).toBe("allow");
  expect((await decide(policy, "retain", [{ kind: "memory", writes: true }])).action).toBe("deny");
});
