import type { Finding } from "../finding.ts";

const EDGE = String.raw`\s;&|(){}<>=,'"\x60`;

/** What critical commands are made of. Far cruder than the tables, so it errs towards asking. */
const ALARMING = new RegExp(
  [
    `(?<![^${EDGE}/\\\\])(${[
      "rm|mv|dd|shred|rsync|chmod|chown|chgrp|-delete|crontab|kill|sudo|doas|su|eval|(ba|z|da|k)?sh",
      "curl|wget|base64|nc|ncat|netcat|socat|shutdown|reboot|halt|poweroff|init|systemctl",
      "mkfs[\\w.]{0,9}|wipefs|blkdiscard|cryptsetup|[cs]?fdisk|parted|diskutil",
    ].join("|")})(?![^${EDGE}])`,
    String.raw`\bgit\b.{0,200}?\b(push|reset|clean|checkout|restore|config)\b`,
    String.raw`(~|HOME\}?)/|/etc/|/dev/(?!null|zero|u?random|std|tty)|\.(git|belay|ssh|mcp)\b`,
    String.raw`\$'|\(\) ?\{.{0,99}&`,
  ].join("|"),
  "i",
);

/** For a line that cannot be taken apart. Its text is searched instead, since bash may still run some of it. */
export function unreadableLine(source: string, why: string): Finding[] {
  const reason = `Belay cannot check this line: ${why}.`;
  const whole: Finding = { level: "unreadable", rule: "unreadable", reason, unclear: true };
  const asWritten = ALARMING.exec(source);
  const alarm = asWritten ?? ALARMING.exec(source.replace(/\\\n|['"\\]/g, ""));
  const findings = [{ ...whole, span: { start: 0, end: source.length } }];
  if (!alarm) return findings;
  const start = asWritten?.index ?? 0;
  const span = { start, end: start + (asWritten ? (/^.{0,200}/.exec(source.slice(start))?.[0].length ?? 0) : 0) };
  return [...findings, { ...whole, level: "critical", reason: `${reason} It mentions ${alarm[0]}.`, span }];
}
