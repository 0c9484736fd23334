import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";

type Range = readonly [number, number];

const MARK = "[redacted]";

/** The filter would let a line in the text switch the other rules off. */
const SCANNERS = rules.filter(({ meta }) => meta.type === "scanner" && !meta.id.endsWith("filter-comments"));

/** Shapes that secretlint leaves alone, or reports only in part. The secret is the first group. */
const PATTERNS = [
  /(-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$))/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /(?<![\w-])((?:sk-|[rs]k_(?:live|test)_|gh[opsur]_|github_pat_|glpat-|hf_|AIza)(?=[\w-]{0,40}[\dA-Z])[\w-]{16,})/dg,
  /\b(?:Bearer|Authorization: Basic) ((?=[\w.~+/-]{0,40}[\d=])[\w.~+/=-]{12,})/dgi,
  /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/dg,
];

/** What may be a secret by its name alone, which is also true of much ordinary code. */
const ASSIGNMENTS = [
  /(?:password|passwd|secret|token|(?:api|access|secret|private)[_ -]?key)["']?(?: ?(?:=>|[:=]) ?| is )["'`]?((?=[^\s"'`]{0,40}\d)[^\s"'`]{6,})/dgi,
  /(?:password|passwd|secret)["']? ?[:=] ?["']([^\n"']{4,200})["']/dgi,
  /(?:PASSWORD|PASSWD|SECRET|TOKEN|_KEY)=([^\s"'$]\S{3,})/dg,
];

/** `known` holds values that are secret whatever they look like. */
export async function redact(text: string, known: readonly string[]): Promise<string> {
  const ranges = [...(await keyRanges(text)), ...rangesOf(ASSIGNMENTS, text)];
  let redacted = "";
  let position = 0;
  for (const [start, end] of ranges.sort(([a], [b]) => a - b)) {
    if (start >= position) redacted += text.slice(position, start) + MARK;
    position = Math.max(position, end);
  }
  return known.reduce((rest, secret) => rest.replaceAll(secret, MARK), redacted + text.slice(position));
}

/** Where the text holds something with the shape of a key. */
export async function keyRanges(text: string): Promise<Range[]> {
  return [...(await scan(text)), ...rangesOf(PATTERNS, text)];
}

function rangesOf(patterns: RegExp[], text: string): Range[] {
  const matched = patterns.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.indices?.[1]));
  return matched.filter((range) => range !== undefined);
}

/** Runs the rules without secretlint's engine, whose profiler keeps a record of every run for good. */
async function scan(content: string): Promise<Range[]> {
  const ranges: Range[] = [];
  const context = {
    createTranslator: () => () => undefined,
    report: ({ range }: { range: Range }) => ranges.push(range),
  } as unknown as SecretLintRuleContext;
  for (const rule of SCANNERS) {
    await rule.create(context, { enableIDScanRule: true }).file?.({ content } as SecretLintSourceCode);
  }
  return ranges;
}
