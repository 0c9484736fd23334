import { readdirSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { isFolder } from "../approval/paths.ts";
import { isSecretPath } from "../approval/secrets.ts";
import { messageOf } from "../protocol/errors.ts";
import { headlineOf, parseDefinition } from "../storage/definitions.ts";
import { isInside, realPath } from "../system/real-path.ts";
import { readGuidance } from "./instructions.ts";

const LONGEST_DESCRIPTION = 300;
const MOST_LISTED = 100;
const SCHEME = "skill://";

const fields = z.object({ description: z.coerce.string().nullish() });

interface Skill {
  name: string;
  description: string;
  /** Real paths. */
  folder: string;
  file: string;
}

/** The `skills/NAME/SKILL.md` folders of the user and of one project. Of two with one name, the user's counts. */
export class Skills {
  #skills = new Map<string, Skill>();

  constructor(
    private readonly project: string,
    private readonly home: string,
  ) {}

  /** Looks at the folders afresh. Gives the section for the system prompt, if any, and why a skill was left out. */
  async load(): Promise<{ sections: string[]; problems: string[] }> {
    const { project, home } = this;
    const skills = new Map<string, Skill>();
    const problems: string[] = [];
    const noteFor = (path: string) => (error: unknown) =>
      void problems.push(`${path} was not loaded: ${messageOf(error)}`);
    for (const within of [undefined, { project, home }]) {
      const root = within ? join(project, ".belay", "skills") : join(home, "skills");
      const names = isFolder(root) ? await readdir(root).catch(noteFor(root)) : [];
      for (const name of names?.sort() ?? []) {
        const skill = await loadSkill(root, name, within).catch(noteFor(join(root, name)));
        if (skill && !skills.has(name.toLowerCase())) skills.set(name.toLowerCase(), skill);
      }
    }
    this.#skills = skills;
    if (skills.size > MOST_LISTED) problems.push(`Only ${MOST_LISTED} of ${skills.size} skills are offered.`);
    const lines = [...skills.values()].slice(0, MOST_LISTED).map((skill) => `- ${skill.name}: ${skill.description}`);
    const heading = `Skills. When one fits the task, first read ${SCHEME}NAME (its other files: ${SCHEME}NAME/PATH).`;
    return { sections: lines.length > 0 ? [[heading, ...lines].join("\n")] : [], problems };
  }

  /** The real path of a `skill://` address. Undefined for any other spelling. */
  resolve(address: string): string | undefined {
    if (!address.startsWith(SCHEME)) return undefined;
    const [name = "", ...steps] = address.slice(SCHEME.length).split("/");
    const skill = this.#skills.get(name.toLowerCase());
    if (!skill) throw new Error(`There is no skill "${name}".`);
    const path = steps.length === 0 ? skill.file : realPath(skill.folder, `./${steps.join("/")}`);
    if (!isInside(skill.folder, path)) throw new Error(`${address} leads out of the skill's folder.`);
    return path;
  }

  /** Whether a real path is a skill's own material, which may be read without an approval. */
  holds(path: string): boolean {
    const isOwn = [...this.#skills.values()].some(({ folder }) => isInside(folder, path));
    return isOwn && !isSecretPath(path, this.home);
  }
}

async function loadSkill(root: string, name: string, within?: { project: string; home: string }) {
  const spelled = join(root, name);
  const found = isFolder(spelled) && readdirSync(spelled).find((file) => file.toLowerCase() === "skill.md");
  if (!found) return undefined;
  const { description, body } = parseDefinition(name, await readGuidance(join(spelled, found), within), fields);
  const [folder, file] = [realPath(root, name), realPath(spelled, found)];
  if (dirname(file) !== folder) throw new Error(`${found} links out of its folder.`);
  const summary = description || headlineOf(body);
  return { name, folder, file, description: summary.replace(/\s+/g, " ").trim().slice(0, LONGEST_DESCRIPTION) };
}
