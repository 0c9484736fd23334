import { parse } from "@babel/parser";
import type * as t from "@babel/types";

/** A cell as the body of an async function, whose top-level declarations have become assignments to `names`. */
export interface Rewritten {
  names: string[];
  /** Assignments to run first, as declared functions are hoisted. Each starts on its line of the cell. */
  functions: string[];
  body: string;
}

/** The global that holds the `Hooks`. */
export const HOOKS = "belayHooks";

export interface Hooks {
  /** Stands in for `import.meta`. */
  meta: object;
  /** Holds declarations such as `const process`, which as globals would break the runner and every library. */
  shadows: object;
  /** Returns the module, or throws when it lacks one of the names. */
  exporting(module: object, names: string[]): object;
  /** This and `items` keep an interrupted cell from going on when what it awaited arrives. */
  value(awaited: unknown): unknown;
  items(iterable: AsyncIterable<unknown>): AsyncIterable<unknown>;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

type Span = { start: number; end: number };

const spanOf = (node: t.Node) => node as Span;
const HAS_OWN_SCOPE = /Function|Method|StaticBlock/;

/** Every line keeps its number. Throws Babel's SyntaxError. */
export function rewrite(cell: string): Rewritten {
  const { source, program } = parseCell(cell);
  const rewriter = new Rewriter(source);
  if (program.interpreter) rewriter.replace(spanOf(program.interpreter), "");
  const last = program.body.findLast(({ type }) => type !== "EmptyStatement") ?? program.directives.at(-1);
  if (last?.type === "ExpressionStatement" || last?.type === "Directive") rewriter.prefix(last, ";return ");
  const functions = program.body.flatMap((statement) => rewriter.topLevel(statement));
  return { names: [...rewriter.names], functions, body: rewriter.text({ start: 0, end: source.length }) };
}

function parseCell(cell: string): { source: string; program: t.Program } {
  const attempt = (source: string) => {
    const allowances = { allowImportExportEverywhere: true, allowReturnOutsideFunction: true };
    return { source, program: parse(source, { ...allowances, allowAwaitOutsideFunction: true }).program };
  };
  try {
    // As in a console, `{ a: 1 }` is an object rather than a block.
    return attempt(/^\s*\{/.test(cell) && cell.trimEnd().endsWith("}") ? `(${cell})` : cell);
  } catch {
    return attempt(cell);
  }
}

class Rewriter {
  readonly names = new Set<string>();
  #edits: Edit[] = [];

  constructor(private readonly source: string) {}

  /** Returns the hoisted form of a function declaration. */
  topLevel(statement: t.Statement): string[] {
    if (statement.type === "ExportNamedDeclaration" && statement.declaration) {
      this.replace({ start: spanOf(statement).start, end: spanOf(statement.declaration).start }, "");
      return this.topLevel(statement.declaration);
    }
    if (statement.type === "FunctionDeclaration" && statement.id) return [this.#hoist(statement, statement.id.name)];
    if (statement.type === "ImportDeclaration") this.replace(spanOf(statement), this.#importOf(statement));
    else if (statement.type === "ClassDeclaration" && statement.id) {
      this.names.add(statement.id.name);
      this.#wrap(statement, `;${statement.id.name} = `, ";", true);
    } else if (statement.type === "VariableDeclaration" && !statement.kind.includes("using")) this.#assign(statement);
    else this.#visit(statement, false);
    return [];
  }

  replace({ start, end }: Span, text: string): void {
    const lineEnds = this.source.slice(start, end).replace(/[^\n]/g, "");
    this.#edits.push({ start, end, text: text + lineEnds });
  }

  prefix(node: t.Node, text: string): void {
    const { start } = spanOf(node);
    this.#edits.push({ start, end: start, text });
  }

  text({ start, end }: Span): string {
    let result = "";
    let position = start;
    for (const edit of this.#edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      result += this.source.slice(position, edit.start) + edit.text;
      position = edit.end;
    }
    return result + this.source.slice(position, end);
  }

  #append(node: t.Node, text: string): void {
    const { end } = spanOf(node);
    this.#edits.push({ start: end, end, text });
  }

  #wrap(node: t.Node, before: string, after: string, inFunction: boolean): void {
    this.prefix(node, before);
    this.#visit(node, inFunction);
    this.#append(node, after);
  }

  #hoist(declaration: t.FunctionDeclaration, name: string): string {
    const own = new Rewriter(this.source);
    own.#visit(declaration, true);
    this.names.add(name);
    this.replace(spanOf(declaration), ";");
    return `${"\n".repeat((declaration.loc?.start.line ?? 1) - 1)}${name} = ${own.text(spanOf(declaration))}`;
  }

  #visit(node: t.Node, inFunction: boolean, parent?: t.Node): void {
    if (node.type === "VariableDeclaration" && node.kind === "var" && !inFunction) {
      this.#assign(node, parent);
    } else if (node.type === "AwaitExpression") {
      this.#wrap(node.argument, ` ${guard("value")}((`, "))", inFunction);
    } else if (node.type === "MetaProperty" && node.meta.name === "import") {
      this.replace(spanOf(node), `${HOOKS}.meta`);
    } else {
      const inside = inFunction || HAS_OWN_SCOPE.test(node.type);
      for (const child of childrenOf(node)) {
        const isAwaited = node.type === "ForOfStatement" && node.await && child === node.right;
        if (isAwaited) this.#wrap(child, ` ${guard("items")}((`, "))", inside);
        else this.#visit(child, inside, node);
      }
    }
  }

  /** `const a = 1, { b } = c` becomes `!(a = 1, { b } = c)`. */
  #assign(declaration: t.VariableDeclaration, parent?: t.Node): void {
    const { start, end } = spanOf(declaration);
    const { kind, declarations } = declaration;
    const inLoopHead = parent?.type.startsWith("For") && (parent as t.For).body !== declaration;
    this.replace({ start, end: start + kind.length }, inLoopHead ? "" : "!(");
    for (const declarator of declarations) {
      for (const name of boundNames(declarator.id)) this.names.add(name);
      this.#visit(declarator, false);
      if (!declarator.init && kind !== "var") this.#append(declarator, " = undefined");
      if (!inLoopHead && declarator === declarations.at(-1))
        this.#append(declarator, declarator.end === end ? ");" : ")");
    }
  }

  #importOf({ source, specifiers, attributes }: t.ImportDeclaration): string {
    const textOf = (node: t.Node) => this.source.slice(spanOf(node).start, spanOf(node).end);
    const options = attributes?.length ? `, { with: { ${attributes.map(textOf).join(", ")} } }` : "";
    const wanted: string[] = [];
    const targets = specifiers.map((specifier) => {
      const { name } = specifier.local;
      this.names.add(name);
      if (specifier.type === "ImportNamespaceSpecifier") return `${name} = `;
      const imported = specifier.type === "ImportSpecifier" ? specifier.imported : { name: "default" };
      wanted.push(JSON.stringify("name" in imported ? imported.name : imported.value));
      return `{ ${wanted.at(-1)}: ${name} } = `;
    });
    return `!(${targets.join("")}${HOOKS}.exporting(await import(${textOf(source)}${options}), [${wanted}]));`;
  }
}

/** Works without the global too, since a function may be sent as text to a browser or a worker. */
function guard(name: "value" | "items"): string {
  return `(globalThis.${HOOKS}?.${name} ?? ((same) => same))`;
}

function childrenOf(node: t.Node): t.Node[] {
  const isNode = (value: unknown): value is t.Node => typeof (value as t.Node | null)?.type === "string";
  return Object.values(node).flat().filter(isNode);
}

function boundNames(pattern: t.Node | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ObjectPattern":
      return pattern.properties.flatMap(boundNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectProperty":
      return boundNames(pattern.value);
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}
