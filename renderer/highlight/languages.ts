/** Each language that has a grammar, with its other names in code fences and its file endings. */
const ALIASES = {
  c: "h",
  cpp: "c++ cc cxx hpp hh hxx",
  csharp: "c# cs",
  css: "",
  dart: "",
  diff: "patch",
  docker: "dockerfile containerfile",
  elixir: "ex exs",
  go: "golang",
  graphql: "gql",
  haskell: "hs",
  hcl: "terraform tf tfvars",
  html: "htm vue svelte",
  ini: "cfg conf env properties editorconfig gitconfig",
  java: "",
  javascript: "js jsx mjs cjs node",
  json: "jsonc json5 jsonl ipynb",
  julia: "jl",
  kotlin: "kt kts",
  lua: "",
  make: "makefile mk",
  markdown: "md mdx",
  php: "",
  powershell: "ps1 pwsh",
  proto: "protobuf",
  python: "py pyi python3",
  r: "",
  ruby: "rb rake gemfile rakefile gemspec",
  rust: "rs",
  scala: "sbt",
  scss: "less",
  shellscript: "sh bash zsh shell bashrc zshrc",
  sql: "",
  swift: "",
  toml: "",
  tsx: "",
  typescript: "ts mts cts",
  xml: "svg plist csproj",
  yaml: "yml",
  zig: "",
};

export type Language = keyof typeof ALIASES;

const byName = new Map(
  Object.entries(ALIASES).flatMap(([language, aliases]) =>
    `${language} ${aliases}`
      .trim()
      .split(" ")
      .map((name) => [name, language as Language] as const),
  ),
);

/** The language of a name such as "py" or a path such as "src/Makefile". */
export function languageOf(nameOrPath: string): Language | undefined {
  return byName.get(
    nameOrPath
      .split(/[./\\]/)
      .at(-1)
      ?.toLowerCase() ?? "",
  );
}
