import { homedir } from "node:os";
import { join } from "node:path";
import { realPath } from "../system/real-path.ts";

/** The real path of Belay's data folder. */
export function belayHome(environment: NodeJS.ProcessEnv): string {
  return realPath(process.cwd(), environment.BELAY_HOME || join(homedir(), ".belay"));
}
