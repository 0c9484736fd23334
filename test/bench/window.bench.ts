// The window against a bare Electron app. Linux only. Packages the app first, unless BENCH_CHECKOUT=1.
// BENCH_PARTS picks among the parts below; BENCH_IDLE_SECONDS=600 gives the long rest after the switches.
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { _electron } from "@playwright/test";
import { onWindow, shortcutIsBound, startDisplay } from "../support/desktop.ts";
import { tempRepository } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { median, percentile, report } from "./measure.ts";
import { bare, belay, isPackaged } from "./window/apps.ts";
import { seed } from "./window/conversations.ts";
import { measureIdle, timeLaunch } from "./window/launch.ts";
import { cpuPercent, mebibytes } from "./window/processes.ts";
import { summon } from "./window/quick.ts";
import { open, type, underLoad, watchStalls } from "./window/using.ts";

const LAUNCHES = 5;
const SUMMONS = 7;
const IDLE_MS = 1000 * Number(process.env.BENCH_IDLE_SECONDS ?? 20);
const SHORT = { name: "20 messages", messages: 20, large: 0 };
const LONG = { name: "10,000 messages", messages: 10_000, large: 0, openings: 5 };
const HEAVY = { name: "3,000 messages, 200 outputs of 100 kB", messages: 3000, large: 200, openings: 3 };
const TENFOLD = { name: "30,000 messages, 2,000 outputs of 100 kB", messages: 30_000, large: 2000, openings: 1 };

if (isPackaged)
  execFileSync(process.execPath, ["scripts/package.mjs", "dir"], { stdio: ["ignore", "ignore", "inherit"] });

const display = await startDisplay();
const model = await startModel([], { strict: false, record: false });
const project = tempRepository({ "README.md": "A project\n" });
const newHome = () => tempHome({ ...model.config(), compaction: { enabled: false } });
const environmentFor = (home: string) => testEnvironment(home, display.environment);
const compared = (Measure: string, Bare: number, Belay: number) => ({ Measure, Bare, Belay, Ratio: Belay / Bare });

/** Each app has been launched once, which fills its caches. */
async function warmedApps() {
  const apps = [bare(), belay(project)].map((app) => ({ app, env: environmentFor(newHome()) }));
  for (const { app, env } of apps) await timeLaunch(app, env, display);
  return apps;
}

async function withConversations(sizes, work) {
  const home = newHome();
  const conversations = sizes.map((size) => ({ ...size, ...seed(home, project, size) }));
  const app = await _electron.launch({ ...belay(project), env: environmentFor(home) });
  try {
    await work({ app, page: await app.firstWindow() }, conversations);
  } finally {
    await app.close();
  }
}

const parts = {
  async launch() {
    const apps = await warmedApps();
    const times = apps.map(() => []);
    for (let run = 0; run < LAUNCHES; run++)
      for (const [n, { app, env }] of apps.entries()) times[n].push(await timeLaunch(app, env, display));
    report("Launch", [compared("To a composer that takes typing (ms)", median(times[0]), median(times[1]))]);
  },

  async idle() {
    const idle = [];
    for (const { app, env } of await warmedApps()) idle.push(await measureIdle(app, env));
    report("Idle", [
      compared("Memory of all processes (MiB, PSS)", idle[0].memory, idle[1].memory),
      compared("CPU (% of a core)", idle[0].cpu, idle[1].cpu),
    ]);
  },

  async quick() {
    const rows = [];
    const firstAndLater = (Before: string, prepare) =>
      withConversations([], async ({ app, page }) => {
        await shortcutIsBound(app);
        await prepare(app, page);
        await sleep(1500);
        const longestStall = await watchStalls(app);
        const times = [];
        for (let run = 0; run < SUMMONS; run++) times.push(await summon(app, display));
        rows.push({ Before, "First (ms)": times[0], "Later (ms)": median(times.slice(1)), ...(await longestStall()) });
      });
    await firstAndLater("The main window has had the focus since launch", () => {});
    await firstAndLater("The main window was closed", (app, page) => onWindow(app, page, "close"));
    report("From the shortcut to a quick prompt that takes typing", rows);
  },

  open: () =>
    withConversations([SHORT, LONG, HEAVY, TENFOLD], async ({ app, page }, [short, ...others]) => {
      await open(page, short);
      const longestStall = await watchStalls(app);
      const rows = [];
      for (const conversation of others) {
        const times = [];
        for (let run = 0; run < conversation.openings; run++) {
          times.push(await open(page, conversation));
          await open(page, short);
          await sleep(300);
        }
        rows.push({ Conversation: conversation.name, ms: median(times), ...(await longestStall()) });
      }
      report("Opening a conversation", rows);
    }),

  async typing() {
    const spread = (times) => ({ "p50 (ms)": median(times), "p95 (ms)": percentile(times, 0.95) });
    const floor = await _electron.launch({ ...bare(), env: environmentFor(newHome()) });
    const rows = [
      { Conversation: "Bare, with nothing else to do", ...spread(await type(await floor.firstWindow(), display)) },
    ];
    await floor.close();
    await withConversations([LONG, HEAVY], async ({ app, page }, conversations) => {
      const longestStall = await watchStalls(app);
      for (const conversation of conversations) {
        await open(page, conversation);
        await longestStall();
        const times = await underLoad(page, model, () => type(page, display));
        rows.push({ Conversation: conversation.name, ...spread(times), ...(await longestStall()) });
      }
    });
    report("Key to paint, while 500 tokens a second stream in and a terminal floods", rows);
  },

  switching: () =>
    withConversations([LONG, HEAVY], async ({ app, page }, conversations) => {
      const { pid } = app.process();
      const rows = [];
      for (let count = 1; count <= 50; count++) {
        await open(page, conversations[count % 2]);
        if (count === 2 || count % 10 === 0) rows.push({ After: `${count} switches`, "MiB (PSS)": mebibytes(pid) });
      }
      await sleep(IDLE_MS / 2);
      const cpu = await cpuPercent(pid, IDLE_MS / 2);
      rows.push({ After: `${IDLE_MS / 1000} idle seconds`, "MiB (PSS)": mebibytes(pid), "CPU (%)": cpu });
      report("Switching between two long conversations", rows);
    }),
};

for (const name of process.env.BENCH_PARTS?.split(",") ?? Object.keys(parts)) await parts[name]();
await model.close();
display.close();
