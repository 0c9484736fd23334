import { existsSync } from "node:fs";
import type { Place } from "../protocol/entries.ts";
import { UsageError } from "../protocol/errors.ts";
import type { relocationMethods } from "../protocol/methods/history.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { count } from "../protocol/text.ts";
import type { StoredConversation } from "../storage/conversations/catalog.ts";
import { followMoves, hasMovedTo, isAt, placeAt } from "../storage/places.ts";
import { ProjectStore, projectPath } from "../storage/projects.ts";
import { realPath } from "../system/real-path.ts";
import type { SlashCommand } from "./commands.ts";
import type { OpenSessions } from "./open-sessions.ts";
import type { SessionParts } from "./session.ts";

/** Keeps conversations with their project when its folder is moved or renamed. */
export function createRelocation({ context, store }: SessionParts, sessions: OpenSessions) {
  const projects = new ProjectStore(context.home);

  function placeFor(folder: string): Place {
    const project = projectPath(folder);
    return placeAt(project) ?? { project };
  }

  /** Their tools are bound to the old path. */
  async function closeMoved(): Promise<void> {
    const moves = store.moves();
    const moved = sessions.all().filter(({ origin, project }) => followMoves(origin, moves).project !== project);
    await Promise.all(moved.map(({ scope }) => sessions.evict(scope.conversationId)));
  }

  async function move(conversations: StoredConversation[], to: Place): Promise<void> {
    if (conversations.length === 0) return;
    const left = pathsOf(conversations);
    await store.move(conversations, to);
    await settle(left, to);
  }

  async function settle(left: Set<string>, to: Place): Promise<void> {
    await closeMoved();
    const listed = projects.list().filter(({ path }) => left.has(path));
    if (listed.length > 0) await projects.open(to.project);
    for (const { path } of listed) if (!existsSync(path)) await projects.close(path);
    context.announce({ type: "stale", method: "projects.list" });
  }

  /** Gives a folder the conversations that were held in it under another path. */
  async function recognise(folder: string): Promise<void> {
    const here = placeFor(folder);
    const elsewhere = (await store.list()).filter((each) => each.folder === here.folder && !isAt(each, here));
    await move(
      elsewhere.filter((each) => hasMovedTo(each, here)),
      here,
    );
  }

  /** Said a second time for one path, it corrects the first. */
  async function locate(from: string, here: Place): Promise<number> {
    const atOldPath = placeAt(from);
    const lost = (await store.list()).filter((each) => each.project === from && !isAt(each, atOldPath));
    if (lost.length > 0 || atOldPath) return move(lost, here).then(() => lost.length);
    const misplaced = await store.redirect(from, here);
    await settle(pathsOf(misplaced), here);
    return misplaced.length;
  }

  const methods: Handlers<keyof typeof relocationMethods> = {
    async "history.latest"({ project }) {
      const here = placeFor(project);
      for await (const conversation of store.catalog.newestFirst()) {
        if (conversation.archived) continue;
        const hasMoved = hasMovedTo(conversation, here);
        if (hasMoved) await move([conversation], here);
        if (hasMoved || conversation.project === here.project) return { id: conversation.id };
      }
      const left = store.moves().findLast(({ from }) => from.project === here.project)?.to.project;
      const hint =
        left && left !== here.project
          ? `The folder that was here has moved to ${left}, along with its conversations.`
          : 'If it was moved from another disk, send "/locate OLD_PATH".';
      throw new UsageError(`There is no conversation to continue in ${here.project}. ${hint}`);
    },
    async "history.locate"({ from, to }) {
      const here = placeFor(to);
      await locate(from, here);
      await projects.open(here.project);
      if (!existsSync(from)) await projects.close(from);
      context.announce({ type: "stale", method: "projects.list" });
      return here.project;
    },
  };

  const command: SlashCommand = {
    name: "locate",
    description: "Bring the conversations of a moved folder to this one",
    argumentHint: "old path",
    async run(argument, { project }) {
      if (!argument) throw new UsageError("Say where the folder used to be: /locate OLD_PATH.");
      const from = realPath(project, argument);
      const moved = await locate(from, placeFor(project));
      if (moved === 0) throw new UsageError(`No conversation has lost its folder at ${from}.`);
      return { show: `${count(moved, "conversation belongs", "conversations belong")} to this folder now.` };
    },
  };

  return { methods, command, recognise, closeMoved };
}

function pathsOf(conversations: StoredConversation[]): Set<string> {
  return new Set(conversations.map(({ project }) => project));
}
