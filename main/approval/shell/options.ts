import type { Word } from "./syntax.ts";

interface Option {
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
}

/** Whether `name` is in `list`, which is written as in the tables: "-o --output". Long options may be cut short. */
export function isListed(name: string, list = ""): boolean {
  const isLong = name.startsWith("--") && name.length > 2;
  return ` ${list} `.includes(isLong ? ` ${name}` : ` ${name} `);
}

export function hasOption({ options }: Arguments, list: string | undefined): boolean {
  return options.some(({ name }) => isListed(name, list));
}

export function valuesOf({ options }: Arguments, list: string | undefined): Word[] {
  return options.flatMap(({ name, value }) => (value && isListed(name, list) ? value : []));
}

/** Splits arguments as getopt does. `valued` lists the options that take a value. */
export function parseArguments(words: readonly Word[], valued = "", { stopAtOperand = false } = {}): Arguments {
  const options: Option[] = [];
  const operands: Word[] = [];
  const takesValue = (name: string) => ` ${valued} `.includes(` ${name} `);
  const rest = [...words];
  for (let word = rest.shift(); word && word.text !== "--"; word = rest.shift()) {
    if (!/^-./.test(word.text)) {
      operands.push(word);
      if (stopAtOperand) break;
      continue;
    }
    options.push(...splitOptions(word, takesValue));
    const last = options.at(-1);
    if (last && !last.value && takesValue(last.name)) last.value = rest.shift();
  }
  return { options, operands: [...operands, ...rest] };
}

function splitOptions(word: Word, takesValue: (name: string) => boolean): Option[] {
  const { text } = word;
  const valueFrom = (index: number) => ({ ...word, text: text.slice(index) });
  if (text.startsWith("--")) {
    const equals = text.indexOf("=");
    return [equals < 0 ? { name: text } : { name: text.slice(0, equals), value: valueFrom(equals + 1) }];
  }
  const names = new Set<string>();
  for (let index = 1; index < text.length; index++) {
    const name = `-${text[index]}`;
    if (takesValue(name)) {
      const value = index + 1 < text.length ? valueFrom(index + 1) : undefined;
      return [...[...names].map((flag) => ({ name: flag })), { name, value }];
    }
    names.add(name);
  }
  return [...names].map((name) => ({ name }));
}
