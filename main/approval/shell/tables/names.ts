const set = (names: string) => new Set(names.trim().split(/\s+/));

/** A program in one of these folders is the one that its name says. */
export const SYSTEM_FOLDER = /^(\/usr)?\/bin\/(?=[^/]+$)/;

/** `NAME=value` for variables that change how a program talks, not what it runs. */
export const HARMLESS_VARIABLE =
  /^(CI|NODE_ENV|LANG|LC_[A-Z]+|TZ|NO_COLOR|FORCE_COLOR|COLUMNS|RUST_(BACKTRACE|LOG)|PYTHON(UNBUFFERED|DONTWRITEBYTECODE))=[\w.,:+-]*$|^(GIT_)?PAGER=cat$/;

/** By custom a lower-case variable is the script's own. These are the ones that programs or zsh read. */
export const SCRIPT_VARIABLE = /^(?!\w*_proxy\b|npm_|(c?d?|f|man)path\b)[a-z][a-z\d_]*\+?=/;

export const RESERVED_WORDS = set("{ } ! if then elif else fi for while until do done case esac select function");

/** After these, a familiar name may run something else. */
export const SHELL_CHANGERS = set("export declare typeset readonly source . alias hash enable shopt");

/** Builtins that take a variable's name, and would run a command written in its subscript. */
export const NAME_TAKERS = set("printf read test [ [[ unset declare typeset local export readonly wait getopts");

/** They take code, or arrange for some to run later, in a way that Belay does not follow. */
export const HIDERS = set(
  "alias let coproc parallel script at batch enable hash bind complete compgen fc mapfile readarray",
);

/** A suggested rule for these names the whole command. */
export const EXACT_ONLY = set(`
  rm rmdir mv cp ln dd chmod chown kill pkill killall sudo doas su ssh scp rsync curl wget nc sed awk find xargs env
  sh bash zsh eval source . export cd pushd tar unzip tee truncate`);

/** A suggested rule for these takes any arguments. */
export const OPEN_ENDED = set(`
  pytest vitest jest mocha tsc eslint prettier mypy pyright rspec phpunit ctest mkdir touch
  echo printf ls cat head tail wc grep rg sort uniq cut tr`);

/** After these two words, the third says what runs. */
export const THREE_WORD_PREFIX =
  /^((npm|pnpm|yarn|bun|uv|poetry|pipenv|pdm|deno|go|bundle) (run|exec|dlx|x|task|tool|pip|mod)|python[\d.]* -m|docker compose|gh \w+|git (stash|remote|submodule|worktree)|npx (python.*|node|sh|bash))$/;
