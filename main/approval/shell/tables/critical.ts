/** A use of a program that always asks. Options are listed as "-f --force". */
export interface CriticalUse {
  /** For git, with the subcommand. */
  program: RegExp;
  /** One of these options must be given. */
  options?: string;
  /** All arguments, joined by blanks, must match. */
  arguments?: RegExp;
  /** With one of these options it is harmless. */
  except?: string;
  rule: string;
  reason: string;
}

const FORCE_PUSH = {
  program: /^git push$/,
  rule: "force-push",
  reason: "Overwrites or deletes history on the remote.",
};
const DISCARD = { rule: "git-discard", reason: "Throws away all uncommitted changes." };
const WHOLE_TREE = /(^| )(\.\/?|:\/|\*)( |$)/;
const DISK = { rule: "disk", reason: "Can destroy a disk's contents." };
const POWER = { rule: "power", reason: "Shuts down or restarts the machine." };
const REMOTE_SHELL = {
  rule: "remote-shell",
  reason: "Hands a program to whoever is on the other end of a connection.",
};
const GIT_SETTINGS = {
  program: /^git config$/,
  rule: "git-settings",
  except: "-l --list --get --get-all --get-regexp",
};

export const CRITICAL_USES: CriticalUse[] = [
  { ...FORCE_PUSH, options: "-f -d --force --force-with-lease --mirror --delete --prune" },
  { ...FORCE_PUSH, arguments: /(^| )[+:]\S/ },
  { ...DISCARD, program: /^git reset$/, options: "--hard" },
  { ...DISCARD, program: /^git (checkout|switch)$/, options: "-f --force --discard-changes" },
  { ...DISCARD, program: /^git (checkout|restore)$/, arguments: WHOLE_TREE, except: "-S --staged" },
  { ...DISCARD, program: /^git restore$/, arguments: WHOLE_TREE, options: "-W --worktree" },
  {
    program: /^git clean$/,
    arguments: /^(?!(-[dfxX]+ )*(-[dfxX]*n[dfxX]*|--dry-run)( -[dfxX]+)*( [^-\s]\S*)*$)/,
    rule: "git-clean",
    reason: "Deletes untracked files, which git cannot bring back.",
  },
  {
    ...GIT_SETTINGS,
    arguments: /(^| )(core|alias|filter|diff|merge|include|includeif|credential|gpg|pager|url)\.\S+ \S/i,
    reason: "Changes a git setting that can run programs.",
  },
  { ...GIT_SETTINGS, arguments: /--(global|system) .*\S \S/, reason: "Changes git's settings for every repository." },
  { ...DISK, program: /^(mkfs(\..*)?|mke2fs|mkswap|newfs.*|wipefs|blkdiscard|cryptsetup|(lv|vg|pv)remove)$/ },
  { ...DISK, program: /^([cs]?fdisk|s?gdisk|parted)$/, except: "-l --list" },
  { ...DISK, program: /^(diskutil|zpool|zfs)$/, arguments: /^(erase|zero|secure|partition|reformat|destroy)/i },
  { ...POWER, program: /^(shutdown|reboot|halt|poweroff|killall5)$/ },
  { ...POWER, program: /^(tel)?init$/, arguments: /^[016]$/ },
  { ...POWER, program: /^(systemctl|loginctl|launchctl)$/, arguments: /(^| )(poweroff|reboot|halt|kexec)\b/ },
  {
    program: /^kill$/,
    arguments: /(^| )0*1( |$)|\S -1( |$)/,
    except: "-l",
    rule: "kill-all",
    reason: "Ends the system's first process, or all processes.",
  },
  { ...REMOTE_SHELL, program: /^(nc|ncat|netcat)(\..*)?$/, options: "-e -c --exec --sh-exec --lua-exec" },
  { ...REMOTE_SHELL, program: /^socat$/, arguments: /\b(exec|system):/i },
  { program: /^crontab$/, except: "-l", rule: "crontab", reason: "Replaces or deletes the scheduled jobs." },
];

/** How a program changes the files that it is given. */
export interface Writer {
  /** `destination` is the last operand. `none` leaves only the files in `targetOptions`. */
  targets: "operands" | "destination" | "none";
  targetOptions?: string;
  /** Other options that take a value. */
  valued?: string;
  /** It writes only with one of these options. */
  when?: string;
  /** With one of these options it takes in whole folders. */
  sweepsWith?: string;
  /** Its sources end up in a destination folder under their own names. */
  copies?: boolean;
}

const operands: Writer = { targets: "operands" };
const owner: Writer = { targets: "operands", sweepsWith: "-R --recursive" };
const copier: Writer = { targets: "destination", targetOptions: "-t --target-directory", copies: true };

export const WRITERS = new Map<string, Writer>(
  Object.entries({
    rm: { targets: "operands", sweepsWith: "-r -R --recursive" },
    rmdir: operands,
    unlink: operands,
    shred: operands,
    tee: operands,
    sponge: operands,
    mkdir: operands,
    patch: { targets: "operands", targetOptions: "-o -d --output --directory" },
    touch: { targets: "operands", valued: "-r -d -t" },
    truncate: { targets: "operands", valued: "-s -r" },
    chmod: owner,
    chown: owner,
    chgrp: owner,
    cp: copier,
    install: { ...copier, valued: "-m -o -g" },
    mv: { ...copier, targets: "operands" },
    // A link to a file is a way to write it under another name.
    ln: { ...copier, targets: "operands" },
    rsync: {
      targets: "destination",
      copies: true,
      valued: "-e --exclude --include",
      sweepsWith: "--delete --delete-after --delete-before",
    },
    sed: { targets: "operands", when: "-i --in-place", valued: "-e -f --expression --file" },
    perl: { targets: "operands", when: "-i", valued: "-e -E" },
    sort: { targets: "none", targetOptions: "-o --output" },
    curl: { targets: "none", targetOptions: "-o --output --output-dir", valued: "-H -d -X -u" },
    wget: { targets: "none", targetOptions: "-O -P --output-document --directory-prefix" },
    tar: { targets: "none", targetOptions: "-C --directory", when: "-x --extract" },
    unzip: { targets: "none", targetOptions: "-d" },
    git: { targets: "none", targetOptions: "--output" },
  } satisfies Record<string, Writer>),
);
