import { join } from "node:path";
import { app, protocol, session } from "electron";
import { appFile } from "../system/app-files.ts";
import { isInside } from "../system/real-path.ts";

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

/** Chromium's ERR_FILE_NOT_FOUND. */
const NOT_FOUND = -6;

/** Must run before the app is ready. */
export function declarePageScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: "belay", privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the built pages, and keeps every page from going, opening or asking for anything else. */
export function servePages(): void {
  const root = appFile("dist/renderer");
  // `protocol.handle` would first load Node's `fetch`, which adds a tenth to the time that a launch takes.
  protocol.registerFileProtocol("belay", ({ url }, answer) => {
    const path = join(root, new URL(url).pathname);
    const headers = { "Content-Security-Policy": CONTENT_SECURITY_POLICY };
    answer(isInside(root, path) ? { path, headers } : { error: NOT_FOUND });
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
