import { endLine } from "../../output/cutter.ts";

export const CHANGED_KEY = /REMOTE HOST IDENTIFICATION HAS CHANGED/;

/** Why there was no login, from what ssh printed, and what can be done about it. */
export function explainFailure(printed: string, host: string, attended: boolean): string {
  if (CHANGED_KEY.test(printed)) {
    // ssh's own advice is a command that removes the old key, which a model would be quick to run.
    const place = /Offending \S+ key in (.+)/.exec(printed)?.[1] ?? "known_hosts";
    return `A host key on the way to ${host} has changed, so the connection was refused. Someone may be intercepting it. Only the user should remove the old key (${place}), after checking the new one.`;
  }
  return `Could not connect to ${host}.\n${endLine(printed)}${attended ? "" : adviceForNobodyThere(printed)}`.trim();
}

function adviceForNobodyThere(printed: string): string {
  if (printed.includes("Host key verification failed"))
    return "The host key is new, and nobody is here to confirm it. The user can accept it in the Belay window, or by running ssh once.";
  if (printed.includes("Permission denied"))
    return "Nobody is here to type a passphrase or password. The user can add the key to ssh-agent, or use the Belay window.";
  return "";
}
