import { stringify } from "yaml";
import { tempFolder } from "./folders.ts";

/** A data folder whose config.yml holds `settings`, given as data or as text. */
export function tempHome(settings?: object | string) {
  if (settings === undefined) return tempFolder();
  return tempFolder({ "config.yml": typeof settings === "string" ? settings : stringify(settings) });
}

/** Built from scratch, so that the developer's keys, keychain, proxies and profile reach no test. */
export function testEnvironment(home: string, extra: Record<string, string | undefined> = {}) {
  const { PATH, DISPLAY, XAUTHORITY, TMPDIR } = process.env;
  const own = {
    HOME: extra.HOME ?? tempFolder(),
    BELAY_HOME: home,
    BELAY_KEYCHAIN: "off",
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
  };
  const all = { PATH, DISPLAY, XAUTHORITY, TMPDIR, ...own, ...extra };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined)) as Record<string, string>;
}
