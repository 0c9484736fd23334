/** A program that runs the command in its arguments. Options are listed as "-o --output". */
export interface Wrapper {
  /** It needs an approval of its own, which then covers the inner command unless that is denied or critical. */
  answerable?: boolean;
  elevates?: boolean;
  /** With an option outside `flags` and `valued`, Belay cannot tell what runs. */
  flags?: string;
  valued?: string;
  /** Options whose value is the folder to run in. */
  folder?: string;
  /** How many operands come before the command. */
  skip?: number;
  /** It joins its operands and hands them to a shell. */
  joins?: boolean;
  /** Options whose value goes to a shell. */
  script?: string;
}

const sudo: Wrapper = {
  answerable: true,
  elevates: true,
  flags: "-A -b -E -H -i -k -n -P -S -s --preserve-env --login --shell --non-interactive",
  valued: "-u -g -p -D --user --group --prompt --chdir",
  folder: "-D --chdir",
};
const packageRunner: Wrapper = {
  answerable: true,
  flags: "-y -q --yes --no --no-install --quiet --frozen --locked --no-sync --all-extras",
  valued: "-p -c --package --call --with --python --extra --group",
  script: "-c --call",
};

export const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    env: { flags: "-i -v --ignore-environment", valued: "-u -C --unset --chdir", folder: "-C --chdir" },
    command: { flags: "-p" },
    builtin: {},
    time: { flags: "-p -v" },
    timeout: { flags: "-v --foreground --preserve-status", valued: "-k -s --kill-after --signal", skip: 1 },
    nice: { valued: "-n --adjustment" },
    stdbuf: { valued: "-i -o -e" },
    xargs: {
      flags: "-0 -r -t -x --null --no-run-if-empty --verbose",
      valued: "-I -n -L -P -d -s --max-args --max-procs --delimiter",
    },
    eval: { joins: true },
    exec: { answerable: true, flags: "-c -l", valued: "-a" },
    nohup: { answerable: true },
    setsid: { answerable: true, flags: "-f -w" },
    ionice: { answerable: true, valued: "-c -n" },
    busybox: { answerable: true },
    caffeinate: { answerable: true, flags: "-d -i -s" },
    strace: { answerable: true, flags: "-f -c", valued: "-e -s" },
    "xvfb-run": { answerable: true, flags: "-a", valued: "-s" },
    flock: { answerable: true, flags: "-n -s -x", valued: "-w", skip: 1 },
    taskset: { answerable: true, flags: "-c", skip: 1 },
    chroot: { answerable: true, elevates: true, skip: 1 },
    watch: { answerable: true, flags: "-d -t", valued: "-n --interval", joins: true },
    trap: { answerable: true, joins: true },
    sudo,
    doas: sudo,
    pkexec: sudo,
    su: { answerable: true, elevates: true, flags: "-l", valued: "-c --command", script: "-c --command" },
    ssh: {
      answerable: true,
      flags: "-4 -6 -A -a -C -f -N -n -q -T -t -v -X",
      valued: "-p -i -l -J -L -R -D -o",
      skip: 1,
      joins: true,
    },
    ...Object.fromEntries(
      ["npx", "bunx", "npm exec", "pnpm exec", "yarn exec", "uv run", "poetry run", "pipenv run", "bundle exec"].map(
        (name) => [name, packageRunner],
      ),
    ),
  } satisfies Record<string, Wrapper>),
);

export const SHELL = /^(sh|bash|dash|ash|zsh|ksh|mksh|fish|t?csh)$/;
/** The shells that read a line as bash does. */
export const BASH_LIKE = /^(sh|bash)$/;

/** Interpreters, each with the options that take code. */
export const INTERPRETERS: [RegExp, string][] = [
  [/^(python|pypy)[\d.]*$/, "-c"],
  [/^(node|nodejs|bun|tsx|ts-node)$/, "-e -p --eval --print"],
  [/^(perl|ruby|lua|julia|rscript|osascript)$/, "-e -E --eval"],
  [/^php$/, "-r"],
  [/^(pwsh|powershell)$/, "-c -C -e -E"],
];

/** Arguments with which an ordinary program runs a command of their choosing. Matched against the joined words. */
export const EMBEDDED_COMMAND = [
  /^[gmn]?awk .*(system|getline|\| *")/s,
  /^git (-\S+ ([^-\s]\S* )?)*(-c|--config-env|--exec-path)/,
  /^git .*\b(rebase .*(-x|--exec)|bisect run|submodule foreach|filter-branch|difftool|--(upload|receive)-pack)/s,
  /^(rg|sort|tar) .*--(pre|compress-program|to-command|checkpoint-action|use-compress-program)\b/s,
  /^(ssh|scp|rsync) .*(proxy|local)command/is,
  /^fd(find)? .*-(x|X|-exec)\b/s,
  /^deno eval /,
  /^g?sed .*([ \d$;{]|\/[gip]*)e[gip]*( |$)/s,
];

/** Programs whose output nobody has seen. */
export const FETCHERS = /^(curl|wget|fetch|https?|nc|ncat|aria2c|base64|base32|xxd|openssl)$/;
