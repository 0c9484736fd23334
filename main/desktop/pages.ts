import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { app, protocol, session } from "electron";
import { appFile } from "../storage/app-files.ts";
import { isInside } from "../storage/real-path.ts";

export const ORIGIN = "belay://app";

/** Inline styles are for xterm, which writes its own. With no `connect-src`, a page can reach no network at all. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "worker-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join("; ");

const MEDIA_TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

/** Must run before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "belay", privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built pages, and keeps every page from going, opening or asking for anything else. */
export function servePages(): void {
  const root = appFile("dist/renderer");
  protocol.handle("belay", async ({ url }) => {
    const path = join(root, new URL(url).pathname);
    const type = MEDIA_TYPES[extname(path)];
    const body = type && isInside(root, path) ? await readFile(path).catch(() => undefined) : undefined;
    if (!type || !body) return new Response(null, { status: 404 });
    return new Response(body, {
      headers: { "Content-Type": type, "Content-Security-Policy": CONTENT_SECURITY_POLICY },
    });
  });
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, answer) => answer(false));
  defaultSession.setPermissionCheckHandler(() => false);
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  app.on("web-contents-created", (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: "deny" }));
    contents.on("will-navigate", (event) => {
      if (event.url !== contents.getURL()) event.preventDefault();
    });
  });
}
