/** How a program is used when it only reads. Options are listed as "-o --output". */
export interface Reader {
  /** What it shows of the files that it is given. A secret's name is no secret. */
  shows: "nothing" | "names" | "content";
  /** Options that write, run a program, follow links or take file names from elsewhere. */
  unsafe?: string;
  /** If given, every other option is unsafe. */
  only?: string;
  /** Options whose value is not a file. */
  valued?: string;
  /** All operands, joined by blanks, must match. */
  operands?: RegExp;
  /** The first operand is a pattern or script, which must match. */
  script?: RegExp;
  /** Options that give the script instead, or do without one. */
  scriptOptions?: string;
  /** It reads whole folders. */
  search?: Search;
}

export interface Search {
  /** Only with one of these options. */
  when?: string;
  /** With one of these options it shows only names. */
  exceptWith?: string;
  followsLinks?: boolean;
  /** It passes over hidden files, except with one of these options. */
  hiddenWith?: string;
  /** Options whose values are globs for the names to read. */
  include?: string;
  /** Options whose values are the kinds of file to read, such as `py`. */
  types?: string;
  /** Options whose values are names of folders to pass over. */
  excludeFolder?: string;
}

const ANYTHING = /^/;
const NONE = /^$/;
const AT_MOST_ONE = /^\S*$/;

const SED_ADDRESS = String.raw`(\d+|\$|/[^/\\\n[]*/)`;
const SED_SUBSTITUTE = String.raw`s/[^/\\\n[]*/[^/\\\n]*/[gip\d]*`;
const SED_STEP = String.raw`(${SED_ADDRESS}(,(${SED_ADDRESS}|\+\d+))?)?([pdq=]|${SED_SUBSTITUTE})`;

/** Short, with no pipe, no redirect of what it prints, and no way to other files, programs or the environment. */
const AWK_PROGRAM = /^(?=.{0,2000}$)(?!.*(system|getline|ENVIRON|ARG[CV]|SYMTAB|[@]|\\\n|(?<!\|)\|(?!\|)|print.*>))/s;

const GREP_VALUED = "-e -m -A -B -C --regexp --max-count --after-context --before-context --context";
const grep: Reader = {
  shows: "content",
  unsafe: "-f -R -S -d --file --exclude-from --dereference-recursive --directories",
  valued: `${GREP_VALUED} --include --exclude --exclude-dir`,
  script: ANYTHING,
  scriptOptions: "-e --regexp",
  search: { when: "-r --recursive", include: "--include", excludeFolder: "--exclude-dir" },
};

const checksum: Reader = { shows: "content", unsafe: "-c --check" };
const version: Reader = { shows: "nothing", only: "--version", operands: NONE };

const GIT_UNSAFE = "-O --output --ext-diff --textconv --filters --no-index --show-signature --help --stdin --submodule";
const gitNames: Reader = { shows: "names", unsafe: `${GIT_UNSAFE} -X --exclude-from --exclude-per-directory` };
const gitContent: Reader = {
  shows: "content",
  unsafe: `${GIT_UNSAFE} --remerge-diff --diff-merges --alternate-refs`,
  valued: "-n -S -G --grep --author --since --until",
};
/** Options that make git show the changed lines. */
export const GIT_PATCH = "-p -u -U -c --cc --dd --patch-with-raw --patch-with-stat --unified --binary";
const GIT_LISTING = "-l --list --contains --no-contains --merged --no-merged --points-at --sort --format";

/** By program, and for git by subcommand. */
export const READERS = new Map<string, Reader>(
  Object.entries({
    ...each("pwd true false : whoami id uname nproc echo basename dirname seq sleep tr which type", {
      shows: "nothing",
    }),
    printf: { shows: "nothing", unsafe: "-v" },
    date: { shows: "nothing", only: "-u -R -I --utc", operands: /^(\+.*)?$/ },
    hostname: { shows: "nothing", only: "-s", operands: NONE },
    set: { shows: "nothing", only: "-e -u -x -o", operands: /^(pipefail)?$/ },
    command: { shows: "nothing", only: "-v -V" },
    ...each("test [ [[", { shows: "names", unsafe: "-v -R" }),
    ...each("stat realpath readlink df", { shows: "names" }),
    ls: { shows: "names", unsafe: "-L --dereference" },
    tree: { shows: "names", unsafe: "-o -l -R -H --fromfile --fromtabfile --infofile --gitfile", valued: "-L -I -P" },
    du: { shows: "names", unsafe: "-L -X --dereference --files0-from --exclude-from" },
    wc: { shows: "names", unsafe: "--files0-from" },
    file: { shows: "names", only: "-b -i --brief --mime --mime-type --mime-encoding" },
    ...each("cat tac nl rev od cmp comm paste fold column", { shows: "content" }),
    ...each("head tail", { shows: "content", valued: "-n -c --lines --bytes" }),
    ...each("md5sum sha1sum sha256sum shasum", checksum),
    cut: { shows: "content", valued: "-d -f -c -b" },
    diff: {
      shows: "content",
      unsafe: "-r -l -X --recursive --paginate --exclude-from --from-file --to-file",
      search: { followsLinks: true },
    },
    sort: {
      shows: "content",
      unsafe: "-o -T --output --temporary-directory --compress-program --files0-from --random-source",
      valued: "-k -t",
    },
    // Its second operand is the file to write.
    uniq: { shows: "content", operands: AT_MOST_ONE, only: "-c -d -u -i --count" },
    sed: { shows: "content", only: "-n -E -r --quiet", script: new RegExp(`^${SED_STEP}(; ?${SED_STEP})*$`) },
    awk: { shows: "content", only: "-F", valued: "-F", script: AWK_PROGRAM },
    jq: {
      shows: "content",
      only: "-r -c -s -e -S -M -j --raw-output --compact-output --slurp --sort-keys",
      script: /^(?!.*(?<!\.)\b(env|ENV|import|include|modulemeta)\b)/s,
    },
    ...each("grep egrep fgrep", grep),
    rg: {
      shows: "content",
      unsafe: "-f -L -z --file --follow --pre --search-zip --hostname-bin --ignore-file --type-add",
      valued: `${GREP_VALUED} -g -t -T -r -M --glob --iglob --type --type-not --replace --max-depth --sort`,
      script: ANYTHING,
      scriptOptions: "-e --regexp --files",
      search: {
        exceptWith: "--files",
        hiddenWith: "-. -u -g -t --hidden --unrestricted --glob --iglob --type",
        include: "-g --glob --iglob",
        types: "-t --type",
      },
    },
    ...each("python python3 ruby gcc clang", version),
    ...each("node npm", { ...version, only: "-v --version" }),

    ...each("ls-files ls-tree rev-parse merge-base describe check-ignore show-ref", gitNames, "git "),
    ...each("diff log show shortlog rev-list cat-file", gitContent, "git "),
    "git status": { ...gitNames, unsafe: `${gitNames.unsafe} -v --verbose` },
    "git blame": { shows: "content", unsafe: `${GIT_UNSAFE} -S --contents --ignore-revs-file` },
    "git grep": {
      ...grep,
      unsafe: `${GIT_UNSAFE} -f --open-files-in-pager --recurse-submodules`,
      search: { when: "--untracked" },
    },
    "git branch": {
      shows: "nothing",
      only: `${GIT_LISTING} -a -r -v --all --remotes --verbose --show-current --no-color`,
      valued: GIT_LISTING,
      operands: NONE,
    },
    "git tag": { shows: "nothing", only: `${GIT_LISTING} -n`, valued: GIT_LISTING, operands: NONE },
    "git remote": { shows: "nothing", only: "-v --verbose", operands: /^(get-url \S+)?$/ },
    "git stash": { shows: "nothing", only: "", operands: /^list$/ },
    "git worktree": { shows: "nothing", only: "--porcelain", operands: /^list$/ },
    "git reflog": { ...gitContent, unsafe: `${gitContent.unsafe} ${GIT_PATCH}`, operands: /^(show( \S+)?)?$/ },
    "git config": { shows: "nothing", only: "--get", operands: /^(user\.(name|email)|remote\.\w+\.url)$/ },
  } satisfies Record<string, Reader>),
);

/** These do something else, such as list all variables or wait for input, when they are given no option. */
export const NEEDS_OPTION = /^(set|command|python3?|ruby|gcc|clang|node|npm)$/;

/** Parts of a `find` expression that write, follow links or take names from elsewhere. */
export const FIND_UNSAFE = /^-(delete|fls|fprint[0f]?|L|f|follow|files0-from)$/;

/** The settings of a repository that cannot make a read-only git command run a program or reach a server. */
export const INERT_GIT_SETTING = new RegExp(
  `^(${[
    "core\\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks)",
    "core\\.(autocrlf|safecrlf|eol|longpaths|quotepath|untrackedcache|sparsecheckout(cone)?|hookspath)",
    "remote\\.(url|pushurl|fetch|push|tagopt|prune|pushdefault|gh-resolved)",
    "extensions\\.(worktreeconfig|objectformat|refstorage)",
    "submodule\\.(url|active)",
    "(commit|tag)\\.gpgsign",
    "lfs\\.(repositoryformatversion|access|locksverify)",
    "(branch|user|pull|push|init|color|advice|rerere|rebase|gui|alias|http)\\.[\\w-]+",
    "gc\\.auto",
  ].join("|")})$`,
);

function each(names: string, reader: Reader, prefix = ""): Record<string, Reader> {
  return Object.fromEntries(names.split(" ").map((name) => [prefix + name, reader]));
}
