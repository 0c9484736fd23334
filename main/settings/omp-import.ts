import { isToolName, RENAMED_TOOLS } from "../protocol/settings/approvals.ts";
import { fieldAt, isObject, valueAt } from "../protocol/settings/fields.ts";
import { settingsRoot } from "../protocol/settings/index.ts";
import { outputSettings } from "../protocol/settings/shell.ts";
import type { Change } from "./writer.ts";

type Written = Record<string, unknown>;

const SHARED_SECTIONS = ["memory", "memories", "hindsight", "modelRoles"];
const SHARED_KEYS = [...Object.keys(outputSettings).map((key) => ["tools", key]), ["read", "defaultLimit"]];
/** omp appends the effort to a model's name. */
const EFFORT = /:(off|minimal|low|medium|high|xhigh|max|auto)$/;

/** What omp's settings mean for Belay. No rule that allows anything is taken, since omp judges commands differently. */
export function importFromOmp(omp: Written): { taken: Change[]; refused: string[] } {
  const sections = SHARED_SECTIONS.flatMap((section) => entriesAt(omp, [section]));
  const limits = SHARED_KEYS.map((path): Change => [path, valueAt(omp, path)]);
  const candidates = [...sections, ...limits, ...toolRules(omp), commandRules(omp)];
  const taken: Change[] = [];
  const refused: string[] = [];
  for (const [path, written] of candidates) {
    const field = fieldAt(settingsRoot, path);
    if (!field || written === undefined) continue;
    const value = path[0] === "modelRoles" ? String(written).split(",")[0]?.trim().replace(EFFORT, "") : written;
    if (field.schema.safeParse(value).success) taken.push([path, value]);
    else refused.push(path.join("."));
  }
  return { taken, refused };
}

function entriesAt(omp: Written, path: string[]): Change[] {
  const section = valueAt(omp, path);
  return Object.entries(isObject(section) ? section : {}).map(([key, value]) => [[...path, key], value]);
}

function tightens(policy: unknown): boolean {
  return policy === "deny" || policy === "prompt";
}

function toolRules(omp: Written): Change[] {
  return entriesAt(omp, ["tools", "approval"]).flatMap(([[, , name = ""], policy]): Change[] => {
    const tool = RENAMED_TOOLS.get(name) ?? name;
    return isToolName(tool) && tightens(policy) ? [[["tools", "approval", tool], policy]] : [];
  });
}

function commandRules(omp: Written): Change {
  const path = ["tools", "commands"];
  const patterns = [valueAt(omp, ["bash", "patterns"]) ?? []].flat().map(Object);
  const rules = patterns
    .map(({ match, approval }) => ({ match, policy: String(approval).toLowerCase() }))
    .filter(({ match, policy }) => typeof match === "string" && match !== "" && tightens(policy));
  return [path, rules.length > 0 ? rules : undefined];
}
