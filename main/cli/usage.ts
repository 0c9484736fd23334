export const EXIT = { finished: 0, failed: 1, usage: 2, stopped: 130 } as const;

export const USAGE = `Usage:
  belay [FOLDER...]           Open the window
  belay --quick [FOLDER]      Open the quick prompt
  belay --quit                End the running app, and stop its work
  belay run [PROMPT]          Run one turn without it; standard input is added to the prompt
  belay undo, belay redo      Take back the last turn's file changes, or bring them back
  belay doctor [--cwd DIR]    Check the settings, providers, shell, interpreters, MCP servers and memory

Options for run:
  --cwd DIR                   The project folder (default: the current one)
  --model PROVIDER/ID         The model (default: modelRoles.default)
  --approval-mode MODE        prompt, custom or auto; a call that needs approval fails
  --continue                  Go on with the project's latest conversation
  --effort LEVEL              How hard the model thinks, such as low, medium or high
  --plan                      Only read, and answer with a plan
  --trust                     Let the folder run what it configures, such as its MCP servers
  --json                      Print JSON lines

Options for undo and redo:
  --cwd DIR                   The project folder (default: the current one)
  --yes                       Change the files; without it, only show what would change
  --force                     Also change files with an overlap or a change of uncertain origin

Exit status: 0 finished, 1 failed, 2 wrong usage or settings, 130 interrupted
`;
