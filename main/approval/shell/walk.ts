import type { Node } from "web-tree-sitter";
import {
  checkBlank,
  checkStatementGaps,
  checkWordGaps,
  droppedDash,
  heredocBody,
  isCutAfterDollar,
} from "./agreement.ts";
import { AMBIGUOUS, type Command, type Step, Unreadable, type Word } from "./syntax.ts";
import { evaluation, interpolate, type WordContext, wordOf, wordsOf } from "./words.ts";

const MAX_NODES = 10_000;
const MAX_DEPTH = 200;

const GROUPS = new Set(
  "program list pipeline subshell do_group negated_command if_statement elif_clause else_clause".split(" "),
);

/** Flattens a syntax tree into steps. A kind of node that it does not know makes the line unreadable. */
export class Walk implements WordContext {
  readonly steps: Step[] = [];
  readonly values = new Map([
    ["HOME", "~"],
    ["PWD", "."],
    ["BELAY_HOME", "~/.belay"],
  ]);
  readonly source: string;
  #loops = 0;

  constructor(source: string) {
    this.source = source;
  }

  visitRoot(root: Node): void {
    if (root.hasError) throw new Unreadable("it does not parse as bash");
    if (root.descendantCount > MAX_NODES) throw new Unreadable("it has too many parts");
    if (isDeeperThan(root, MAX_DEPTH)) throw new Unreadable("it is nested too deeply");
    checkBlank(this.source.slice(0, root.firstChild?.startIndex));
    checkBlank(this.source.slice(root.lastChild?.endIndex));
    this.visit(root);

    const [first] = this.steps;
    if (first?.kind !== "command" || this.source.slice(0, first.start).trim() !== "") return;
    first.leads = /^[ \t]*(&&|;|\n|$)/.test(this.source.slice(first.end)) && !hasBackgroundJob(root);
  }

  visitChildren(node: Node): void {
    checkStatementGaps(this.source, node.children);
    for (const child of node.namedChildren) this.visit(child);
  }

  visit(node: Node): unknown {
    if (GROUPS.has(node.type)) return this.visitChildren(node);
    switch (node.type) {
      case "comment":
        return;
      case "command":
      case "declaration_command":
      case "unset_command":
        return this.#visitCommand(node, node.children);
      case "variable_assignment":
        return this.#visitCommand(node, [node]);
      case "variable_assignments":
        return this.#visitCommand(node, node.children);
      case "test_command":
        return this.#visitTest(node);
      case "redirected_statement":
        return this.#visitRedirected(node);
      case "file_redirect":
        return this.#visitRedirect(node, undefined);
      case "compound_statement":
        return node.firstChild?.type === "((" ? evaluation(this, node) : this.visitChildren(node);
      case "case_statement":
      case "case_item":
        return this.#visitClauses(node);
      case "for_statement":
      case "c_style_for_statement":
      case "while_statement":
      case "function_definition":
        return this.#visitRepeated(node);
      default:
        throw new Unreadable(AMBIGUOUS);
    }
  }

  #newCommand(node: Node): Command {
    const span = { start: node.startIndex, end: node.endIndex };
    return { kind: "command", ...span, words: [], variables: [], repeats: this.#loops > 0 };
  }

  #visitCommand(node: Node, children: Node[]): void {
    checkWordGaps(this.source, children);
    const command = this.#newCommand(node);
    for (const child of children) {
      if (child.type.endsWith("_redirect")) this.#visitRedirect(child, command);
      else if (child.type !== "variable_assignment") this.#addArguments(command, [child]);
      else (command.words.length > 0 ? command.words : command.variables).push(this.#assignment(child));
    }
    this.steps.push(command);
  }

  #assignment(node: Node): Word {
    const word = wordOf(this, node);
    const equals = word.text.indexOf("=");
    this.values.set(word.text.slice(0, equals), word.text.slice(equals + 1));
    return word;
  }

  #visitTest(node: Node): void {
    const tokens = tokensOf(node);
    // Within `[[`, these treat an operand as arithmetic or a subscript, or have a syntax of their own.
    if (tokens[0]?.type === "[[" && tokens.some(({ text }) => /^(-(eq|ne|[lg][te]|v)|=~|[()<>]|&&|\|\|)$/.test(text))) {
      evaluation(this, node);
    } else this.#visitCommand(node, tokens);
  }

  #visitRedirected(node: Node): void {
    const body = node.childForFieldName("body");
    const dash = body && droppedDash(this.source, body);
    checkWordGaps(this.source, node.children.slice(dash ? 1 : 0));
    if (body) this.visit(body);
    // The grammar hangs redirects on a whole list. To bash they belong to its last command.
    const owner = this.steps.findLast(
      (step): step is Command => step.kind === "command" && step.end === body?.endIndex,
    );
    if (dash) owner?.words.push(dash);
    for (const child of node.namedChildren.slice(body ? 1 : 0)) this.#visitRedirect(child, owner);
  }

  #visitRedirect(node: Node, owner: Command | undefined): void {
    if (node.type === "heredoc_redirect") {
      this.#visitHeredoc(node, owner);
      return;
    }
    checkWordGaps(this.source, node.children);
    const operator = node.children.find((child) => !child.isNamed)?.type ?? "";
    const operands = node.children.slice(node.firstChild?.type === "file_descriptor" ? 2 : 1);
    const target = operator.endsWith("-") ? undefined : operands.shift();
    // The grammar takes all later arguments for further targets.
    if (operands[0] && isCutAfterDollar(this.source, operands[0])) throw new Unreadable(AMBIGUOUS);
    this.#addArguments(owner, operands);
    if (!target) return;

    if (node.type === "herestring_redirect") {
      const input = wordOf(this, target);
      if (owner) owner.input = input;
      return;
    }
    for (const word of wordsOf(this, target)) {
      if (operator.endsWith("&") && word.known && /^(\d+|-)$/.test(word.text)) continue;
      const span = { start: node.startIndex, end: target.endIndex };
      this.steps.push({ kind: "redirect", ...span, writes: operator.includes(">"), target: word });
    }
  }

  #addArguments(owner: Command | undefined, nodes: Node[]): void {
    for (const node of nodes) {
      if (!owner) throw new Unreadable(AMBIGUOUS);
      const words = wordsOf(this, node);
      const cut = owner.words.at(-1);
      if (cut?.end === node.startIndex && isCutAfterDollar(this.source, node)) {
        Object.assign(cut, { end: node.endIndex, text: cut.text + node.text, known: false });
      } else owner.words.push(...words);
    }
  }

  #visitHeredoc(node: Node, owner: Command | undefined): void {
    const { start, end, expands } = heredocBody(this.source, node);
    const header = node.children.filter(({ type }) => type !== "heredoc_body" && type !== "heredoc_end");
    checkStatementGaps(this.source, header);
    const inner = node.children.find(({ type }) => type === "heredoc_body")?.namedChildren ?? [];
    const { text, known } = expands
      ? interpolate(this, start, end, inner)
      : { text: this.source.slice(start, end), known: true };
    if (owner) owner.input = { start, end, text, known };

    // The rest of the opening line hangs on the here-document too.
    this.#addArguments(owner, node.childrenForFieldName("argument"));
    for (const redirect of node.childrenForFieldName("redirect")) this.#visitRedirect(redirect, owner);
    const next = node.childForFieldName("right") ?? header.find(({ type }) => type === "pipeline");
    if (next) this.visit(next);
  }

  /** For statements that mix words, such as a loop's values or a case's patterns, with commands. */
  #visitClauses(node: Node): void {
    checkStatementGaps(this.source, node.children);
    for (const [index, child] of node.children.entries()) {
      const field = node.fieldNameForChild(index);
      if (field === "value") wordsOf(this, child);
      else if (field === "variable") this.#visitLoopVariable(node, child);
      else if (child.isNamed && field !== "name") this.visit(child);
    }
  }

  #visitLoopVariable(loop: Node, name: Node): void {
    const command = this.#newCommand(name);
    command.variables.push({ start: command.start, end: command.end, text: `${name.text}=`, known: false });
    this.values.set(name.text, loop.childForFieldName("value")?.text ?? "");
    this.steps.push(command);
  }

  #visitRepeated(node: Node): void {
    const firstInner = this.steps.length;
    this.#loops++;
    if (node.type === "c_style_for_statement") evaluation(this, node);
    const body = node.type === "c_style_for_statement" ? node.childForFieldName("body") : undefined;
    if (body) this.visit(body);
    else this.#visitClauses(node);
    this.#loops--;

    const name = node.childForFieldName("name");
    if (!name) return;
    const callsItself = this.steps
      .slice(firstInner)
      .some((step) => step.kind === "command" && step.words[0]?.text === name.text);
    const forks = callsItself && node.descendantsOfType(["&", "|"]).length > 0;
    this.steps.push({
      kind: forks ? "forkBomb" : "function",
      start: node.startIndex,
      end: forks ? node.endIndex : name.endIndex,
    });
  }
}

/** The words of a test, which the grammar arranges as an expression. */
function tokensOf(node: Node): Node[] {
  const isExpression = /^(test_command|(unary|binary|parenthesized)_expression)$/.test(node.type);
  return isExpression ? node.children.flatMap(tokensOf) : [node];
}

function hasBackgroundJob(root: Node): boolean {
  return root.children.some(({ type }) => type === "&");
}

function isDeeperThan(node: Node, depth: number): boolean {
  if (node.descendantCount <= depth) return false;
  return depth === 0 || node.children.some((child) => isDeeperThan(child, depth - 1));
}
