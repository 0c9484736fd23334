import { existsSync } from "node:fs";
import { tryRealPath } from "../approval/paths.ts";
import { decide } from "../approval/policy.ts";
import { outputLimits } from "../output/limits.ts";
import { messageOf } from "../protocol/errors.ts";
import { mentionsIn } from "../protocol/mentions.ts";
import type { UserPart } from "../protocol/messages.ts";
import type { Session } from "./session.ts";

const MOST_EXAMINED = 200;
/** Attaching ends once the files fill this many tool results. */
const RESULTS_A_MESSAGE = 3;
const LINES = /:\d+(?:[-+]\d*)?$/;

export interface Mentioned {
  parts: UserPart[];
  /** Why a file was left out. */
  problems: string[];
}

/** Reads what `text` mentions with the `read` tool, as far as the rules allow that without a question. */
export async function readMentions(text: string, session: Session): Promise<Mentioned> {
  const mentioned: Mentioned = { parts: [], problems: [] };
  const crowdedOut: string[] = [];
  let room = RESULTS_A_MESSAGE * outputLimits(session.scope.settings().tools).spillThreshold;
  for (const path of mentionedPaths(text, session.project)) {
    if (room <= 0) {
      crowdedOut.push(path);
      continue;
    }
    try {
      const { shown, images } = await read(path, session);
      mentioned.parts.push({ type: "attachment", kind: "mention", name: path, text: shown }, ...images);
      room -= Buffer.byteLength(shown);
    } catch (error) {
      mentioned.problems.push(`${path} was not attached. ${messageOf(error)}`);
    }
  }
  if (crowdedOut.length > 0) mentioned.problems.push(`The message had no room left for ${crowdedOut.join(", ")}.`);
  return mentioned;
}

/** A word that names nothing, as a decorator or a package does, is no mention. */
function mentionedPaths(text: string, project: string): Set<string> {
  const exists = (path: string) => existsSync(tryRealPath(project, path) ?? "");
  const namesFile = (path: string) => /[\p{L}\p{N}]/u.test(path) && (exists(path) || exists(path.replace(LINES, "")));
  const mentions = mentionsIn(text).slice(0, MOST_EXAMINED);
  return new Set(mentions.flatMap((readings) => readings.find(namesFile) ?? []));
}

async function read(path: string, session: Session) {
  const { signal } = new AbortController();
  const { takesImages } = await session.scope.model();
  const plan = await session.toolForUser("read").plan({ path }, { signal, takesImages });
  const { action, reason } = await decide(session.conversation.authority.policy(), "read", plan.effects);
  if (action === "deny") throw new Error(reason);
  if (action === "ask") throw new Error(`${reason} The agent can ask you for it.`);
  const { text, images = [] } = await plan.run({ callId: path, signal, rejectedHunks: [], show() {} });
  return {
    shown: session.keyFilter().hide(text),
    images: images.map(({ mediaType, bytes }) => session.transcript.images.save(mediaType, bytes)),
  };
}
