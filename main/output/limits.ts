import type { Settings } from "../protocol/settings/index.ts";

/** All in bytes of UTF-8. A limit that is switched off is `Infinity`. */
export interface OutputLimits {
  spillThreshold: number;
  headBytes: number;
  tailBytes: number;
  maxColumns: number;
  artifactMaxBytes: number;
}

const KIB = 1024;

export function outputLimits(tools: Settings["tools"]): OutputLimits {
  const headBytes = Math.floor(tools.artifactHeadBytes * KIB);
  const tailBytes = Math.floor(tools.artifactTailBytes * KIB);
  return {
    // While head and tail overlap there is no middle to elide.
    spillThreshold: Math.max(Math.floor(tools.artifactSpillThreshold * KIB), headBytes + tailBytes),
    headBytes,
    tailBytes,
    maxColumns: tools.outputMaxColumns || Infinity,
    artifactMaxBytes: Math.floor(tools.artifactMaxBytes * KIB * KIB) || Infinity,
  };
}
