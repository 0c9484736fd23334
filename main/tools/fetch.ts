import * as z from "zod";
import description from "../../resources/prompts/fetch.md?raw";
import type { Plan, Tool, ToolOutput } from "../agent/tool.ts";

const MAX_REDIRECTS = 5;

const input = z.object({ url: z.string().max(8000) });

export const fetchTool: Tool<z.infer<typeof input>> = {
  name: "fetch",
  description,
  input,
  readOnly: true,
  plan: async ({ url }) => planRequest(webAddress(url), 0),
};

function planRequest(url: URL, redirects: number): Plan {
  return {
    effects: [{ kind: "network", url: url.href }],
    preview: { kind: "plain", subject: url.href, detail: redirects > 0 ? "redirected" : undefined },
    run: ({ signal }) => request(url, redirects, signal),
  };
}

async function request(url: URL, redirects: number, signal: AbortSignal): Promise<ToolOutput> {
  const { fetchPage } = await import("../web/page.ts");
  const page = await fetchPage(url, signal);
  if ("redirect" in page) {
    const target = webAddress(page.redirect);
    if (redirects === MAX_REDIRECTS) throw new Error(`More than ${MAX_REDIRECTS} redirects; the next is to ${target}.`);
    const { isPrivate } = await import("../web/private-address.ts");
    // A rule that allows fetching the web is no leave for a page to steer Belay at the user's own services.
    if ((await isPrivate(target)) && !(await isPrivate(url))) {
      throw new Error(`${url} redirects to a private address, ${target}, which was not followed.`);
    }
    return { text: `Redirected to ${target}.`, next: planRequest(target, redirects + 1) };
  }
  const failed = page.status >= 400;
  const notes = [failed && `HTTP ${page.status}`, redirects > 0 && `Redirected to ${url}`, page.cutShort];
  const lines = notes.flatMap((note) => (note ? `[${note}]` : []));
  return {
    text: [...lines, page.text.trim() || "(The page has no text.)"].join("\n"),
    status: failed ? "error" : "ok",
  };
}

function webAddress(written: string): URL {
  const url = URL.parse(written);
  if (url?.protocol !== "https:" && url?.protocol !== "http:")
    throw new Error(`${written} is not an http or https URL.`);
  if (url.username || url.password) throw new Error("A URL with a user name or password is not fetched.");
  return url;
}
