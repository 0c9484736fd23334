/**
 * Exported variables by name, each value as bash quotes it and with one character a byte, so that it goes back
 * unchanged whatever its encoding. Undefined stands for a variable that was removed.
 */
export type Exports = ReadonlyMap<string, string | undefined>;

export interface ShellState {
  cwd: string;
  exports: Exports;
}

// Only literal values match, so nothing that is read here can run as code when it is put back.
const DECLARATION =
  /^(?:declare -\w+|export) ([A-Za-z_]\w*)=("[^"\\$`]*(?:\\.[^"\\$`]*)*"|\$'[^'\\]*(?:\\.[^'\\]*)*')$/gms;
const NEVER_CARRIED = /^(_|PWD|SHLVL|SHELLOPTS|BASHOPTS|E?UID|PPID|__belay_.*)$/;

/** Reads the output of `pwd`, a NUL, and the output of `export -p`. */
export function parseState(saved: Buffer): ShellState | undefined {
  const divider = saved.indexOf(0);
  if (divider < 1) return undefined;
  const exports = new Map<string, string | undefined>();
  for (const [, name = "", value] of saved.toString("latin1", divider + 1).matchAll(DECLARATION)) {
    if (!NEVER_CARRIED.test(name)) exports.set(name, value);
  }
  return { cwd: saved.toString("utf8", 0, divider - 1), exports };
}

export function changesBetween(before: Exports, after: Exports): Exports {
  const names = [...before.keys(), ...after.keys()].filter((name) => before.get(name) !== after.get(name));
  return new Map(names.map((name) => [name, after.get(name)]));
}

export function restoreScript(changes: Exports): string {
  return [...changes]
    .map(([name, value]) => (value === undefined ? `unset ${name}\n` : `export ${name}=${value}\n`))
    .join("");
}

const STEERING_NAMES =
  /^(ENV|IFS|PS4|SHELL|CC|CXX|CPP|LD|AR|MAKE|MAKEFILES|VISUAL|BROWSER|POSIXLY_CORRECT|GLOBIGNORE|EXECIGNORE|VIRTUAL_ENV|ZDOTDIR)$/;
const STEERING_STARTS =
  /^(LD_|DYLD_|BASH|GIT_|XDG_|SSH_|SUDO_|LESS|PYTHON|PYTEST_|PIP_|UV_|NODE_(?!ENV$)|NPM_|YARN_|PNPM_|RUBY|GEM_|BUNDLE_|PERL|CARGO_|RUSTC|RUSTUP_|GO(ENV|ROOT|TOOLCHAIN)|DOCKER_|GLIBC_|OPENSSL_)/i;
const STEERING_ENDS = /(PATH|HOME|PAGER|EDITOR|OPTIONS|OPTS?|FLAGS|CONFIG|COMMAND|PROXY)$/i;

/** The changed variables that can make a familiar command run something else. */
export function steeringVariables(changes: Exports): string[] {
  return [...changes.keys()].filter((name) =>
    [STEERING_NAMES, STEERING_STARTS, STEERING_ENDS].some((pattern) => pattern.test(name)),
  );
}
