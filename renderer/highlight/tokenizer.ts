import { createHighlighterCoreSync } from "shiki/core";
import { createJavaScriptRegexEngine } from "shiki/engine/javascript";
import { EncodedTokenMetadata, INITIAL, type StateStack } from "shiki/textmate";
import { GRAMMARS } from "./grammars.ts";
import type { Colour, ColourRequest, Span } from "./messages.ts";

/** Longer lines are minified code or data, on which grammars take seconds. */
const LONGEST_LINE = 1000;

const SCOPES: Record<Colour, string> = {
  plain: "keyword.operator, meta.template.expression, meta.embedded, storage.modifier.import",
  comment: "comment, markup.quote, meta.diff.header",
  keyword:
    "keyword, storage, variable.language, keyword.operator.new, keyword.operator.expression, keyword.operator.word, " +
    "keyword.operator.logical.python, punctuation.definition.template-expression, markup.heading",
  string: "string, markup.inline.raw, markup.raw",
  constant: "constant, support.constant, keyword.other.unit, entity.other.attribute-name, meta.diff.range",
  function:
    "entity.name.function, support.function, entity.name.command, meta.function-call.generic, entity.name.tag, " +
    "support.type.property-name",
  type: "entity.name.type, entity.name.class, entity.other.inherited-class, support.type, support.class",
  added: "markup.inserted",
  removed: "markup.deleted",
};

// The theme's colours are only labels. The style sheet has the real ones, so that light and dark need no second pass.
const labels = new Map(Object.keys(SCOPES).map((colour, index) => [`#00000${index}`, colour as Colour]));
const settings = [...labels].map(([foreground, colour]) => ({ scope: SCOPES[colour], settings: { foreground } }));

const highlighter = createHighlighterCoreSync({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [{ name: "labels", fg: "#000000", bg: "#ffffff", settings }],
  langs: [],
});
const { colorMap } = highlighter.setTheme("labels");

/** For each document, the grammar's state after each line. */
const documents = new Map<number, StateStack[]>();

export async function tokenize({ document, language, from, lines }: ColourRequest): Promise<Span[][]> {
  const states = documents.get(document)?.slice(0, from) ?? [];
  documents.set(document, states);
  if (!highlighter.getLoadedLanguages().includes(language)) await highlighter.loadLanguage(GRAMMARS[language]);
  const grammar = highlighter.getLanguage(language);
  return lines.map((line, index) => {
    const before = states[from + index - 1] ?? INITIAL;
    const result = line.length > LONGEST_LINE ? undefined : grammar.tokenizeLine2(line, before);
    states[from + index] = result?.ruleStack ?? before;
    return result ? toSpans(result.tokens, line.length) : [];
  });
}

export function forget(document: number): void {
  documents.delete(document);
}

/** `tokens` holds pairs of start offset and metadata. */
function toSpans(tokens: Uint32Array, length: number): Span[] {
  const spans: Span[] = [];
  for (let index = 0; index < tokens.length; index += 2) {
    const label = colorMap[EncodedTokenMetadata.getForeground(tokens[index + 1] ?? 0)];
    const colour = labels.get(label ?? "") ?? "plain";
    if (spans.at(-1)?.colour === colour) spans.pop();
    spans.push({ end: Math.min(tokens[index + 2] ?? length, length), colour });
  }
  return spans;
}
